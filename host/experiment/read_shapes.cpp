#include <fmt/format.h>

#include "experiment/keys.hpp"
#include "experiment/readers.hpp"

namespace slimelab::host {

DraftQuestion read_shapes(const Value& settings) {
  const Value* shape = settings.find("largest");
  const Value* min_side = settings.find("min-side");
  if (shape == nullptr) min_side->fail("min-side belongs to a search for the largest rectangle");
  Value others = settings;
  std::erase_if(others.items, [](const Value& item) { return item.key == "best"; });
  for (const Group group : {Group::kPattern, Group::kMatching, Group::kFarm, Group::kCounting}) {
    if (const Value* stray = find_in_group(others, group))
      stray->fail(fmt::format("{} does not go with a search for the largest shapes", stray->key));
  }

  const Value* best = settings.find("best");
  const ShapeGoal goal{
      .is_group = shape->choice({"rectangle", "group"}) == "group",
      .min_side = min_side ? static_cast<int32_t>(min_side->integer(1, kLargestDrawing)) : 1,
      .best = best ? best->integer(1, kMostKept) : kDefaultBest};
  if (goal.is_group && min_side != nullptr)
    min_side->fail("min-side is for rectangles; a group has no sides");
  return {{goal}};
}

}  // namespace slimelab::host
