// The questions of one entry of an experiment: its goals, in its world, over its regions.
#include <fmt/format.h>

#include "base/numbers.hpp"
#include "experiment/keys.hpp"
#include "experiment/readers.hpp"
#include "reference/spawning.hpp"

namespace slimelab::host {
namespace {

DraftQuestion read_shapes(const Value& settings) {
  const Value* shape = settings.find("largest");
  const Value* min_side = settings.find("min-side");
  if (shape == nullptr) min_side->fail("min-side belongs to a search for the largest rectangle");
  Value others = settings;
  std::erase_if(others.items, [](const Value& item) { return item.key == "best"; });
  for (const Group group : {Group::kPattern, Group::kMatching, Group::kFarm, Group::kCounting}) {
    if (const Value* stray = find_in_group(others, group))
      stray->refuse("{} does not go with a search for the largest shapes", stray->key);
  }

  const Value* best = settings.find("best");
  const ShapeGoal goal{
      .is_group = shape->choice({"rectangle", "group"}) == "group",
      .min_side = min_side ? static_cast<int32_t>(min_side->integer(1, kLargestDrawing)) : 1,
      .best = best ? best->integer(1, kMostKept) : kDefaultBest};
  if (goal.is_group && min_side != nullptr)
    min_side->refuse("{} is for rectangles; a group has no sides", min_side->name());
  return {{goal}};
}

std::vector<DraftQuestion> read_goals(const Value& settings, const Game& game, Reading reading) {
  if (find_in_group(settings, Group::kShapes) != nullptr) return {read_shapes(settings)};
  // `run` has no flag for the farm itself: with no pattern, any of a farm's keys asks for one.
  const bool implies_farm = reading.inputs.command == "run" &&
                            !find_in_group(settings, Group::kPattern) &&
                            find_in_group(settings, Group::kFarm);
  if (settings.find("farm") == nullptr && !implies_farm) {
    if (const Value* stray = find_in_group(settings, Group::kFarm))
      stray->refuse("{} belongs to a farm search, under 'farm:', and not to a pattern", stray->key);
    return read_patterns(settings, reading);
  }
  Value others = settings;
  std::erase_if(others.items, [](const Value& item) { return item.key == "farm"; });
  for (const Group group : {Group::kPattern, Group::kMatching}) {
    if (const Value* stray = find_in_group(others, group))
      stray->refuse("{} belongs to a pattern search, not to a farm", stray->key);
  }
  return {read_farm(settings, game, reading)};
}

void place_in_game(Question& question, const Seeds& seeds, const Game& game, Reading reading) {
  question.seeds = seeds;
  question.rule = game.rule;
  question.spawning = game.spawning;
  question.terrain = game.terrain;
  if (game.spawning.is_all_slime)
    reading.notes.emplace_back(
        warning("this server has no chunk without slimes, so any place will do."));
  if (const auto cause = why_no_slimes(game.spawning, game.terrain))
    reading.notes.push_back(
        warning(fmt::format("no slime can spawn anywhere in this world: {}.", *cause)));
  auto* farm = std::get_if<FarmGoal>(&question.goal);
  if (farm == nullptr || !game.terrain || question.why_moot()) return;
  const std::string obstacle =
      question.spans_all_worlds() ? "they take all 64 bits of a seed, and this search is of 48"
      : farm->fewest              ? "they lower scores, so the fewest could be anywhere"
      : !farm->mask.floors ? "they change with height, and only " + the_mask_spawn() + " has floors"
                           : "";
  if (!obstacle.empty())
    reading.notes.push_back(
        warning(fmt::format("biomes do not count in the scores: {}.", obstacle)));
  if (obstacle.empty()) farm->biomes = game.terrain;
}

void read_count_by(const Value& value, Question& question) {
  question.count_by = parse_count_by(value.location, value.key, value.text());
  if (question.count_by == CountBy::kStencil && question.farm() && question.farm()->mask.floors)
    value.fail("the mask spawn is counted by seed or by score");
  if (most_keys(question) <= kMostKeys) return;
  value.refuse(
      "that could give {} counts, and the limit is {}; take fewer seeds, or a rarer pattern",
      roughly(most_keys(question)), grouped(kMostKeys));
}

void read_per_seed(const Value& value, Question& question) {
  question.per_seed = value.boolean();
  if (!question.per_seed) return;
  if (question.is_frontier())
    value.refuse("give either {} or {}, not both", value.name(), key_word("frontier"));
  if (question.keep() == 0) {
    value.fail("this search has every seed's rows already",
               "To keep a few of each, give " + key_ref(question.farm() ? "best" : "nearest", "K"));
  }
  if (question.seeds.size() <= kMostRowsPerSeed / question.keep()) return;
  value.refuse("{} for each of {} are too many; the limit is {} in all",
               counted(question.keep(), "row"), counted(question.seeds.size(), "seed"),
               grouped(kMostRowsPerSeed));
}

}  // namespace

void read_questions(const Value& settings, const std::vector<Value>& regions, Reading reading,
                    const TakeDraft& take) {
  const Game game = read_game(settings, reading);
  const Seeds seeds = read_seeds(settings, game, reading);
  for (DraftQuestion& draft : read_goals(settings, game, reading)) {
    Question& question = draft.question;
    place_in_game(question, seeds, game, reading);
    for (const Value& region : regions) {
      read_region(region, game, draft);
      if (const Value* by = settings.find("count-by")) read_count_by(*by, question);
      if (const Value* each = settings.find("per-seed")) read_per_seed(*each, question);
      if (const auto cause = question.count_only() ? question.why_moot() : std::nullopt)
        settings.fail("there is nothing to count. " + *cause);
      take(draft);
    }
  }
}

}  // namespace slimelab::host
