#include "query/floors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "query/mask.hpp"

namespace slimelab::host {
namespace {

/// For each weight of the mask: -1 if its chunk is active from its block, or else 0.
std::vector<int16_t> activity_in(const Mask& mask, const SpawnRanges& ranges) {
  std::vector<int16_t> active;
  for (int32_t cell = 0; cell < mask.width * mask.height; ++cell) {
    const Point chunk{cell % mask.width - mask.player_dx(), cell / mask.width - mask.player_dz()};
    for (int32_t block = 0; block < mask.blocks; ++block)
      active.push_back(is_chunk_active(chunk, {block / 16, block % 16}, ranges) ? -1 : 0);
  }
  return active;
}

std::shared_ptr<const Mask::FloorMasks> masks_of_single_floors(const Floors& floors) {
  const auto masks = std::make_shared<Mask::FloorMasks>();
  for (const int32_t level : floors.levels) {
    for (int32_t stand = floors.lowest_stand; stand <= floors.highest_stand; ++stand)
      masks->try_emplace(std::abs(stand - level));
  }
  std::vector<int16_t> active;
  for (auto& [dy, mask] : *masks) {
    mask = block_mask(SpawnRing::of(floors.ranges, dy));
    if (active.empty()) active = activity_in(mask, floors.ranges);
    std::ranges::transform(mask.weights, active, mask.weights.begin(), std::bit_and<int16_t>());
  }
  return masks;
}

}  // namespace

int32_t Floors::lowest_usual(const SpawnRules& rules) {
  return std::min(rules.lowest_floor() + 5, rules.highest_floor);
}

std::vector<int32_t> Floors::usual(const SpawnRules& rules) {
  const int32_t first = lowest_usual(rules);
  std::vector<int32_t> levels = {first, first + 4, first + 8, first + 12};
  std::erase_if(levels, [&](int32_t y) { return y > rules.highest_floor; });
  return levels;
}

Floors Floors::with_any_stand(std::vector<int32_t> levels, SpawnRanges ranges) {
  const int32_t lowest = levels.front();
  const int32_t highest = levels.back() + SpawnRanges::kNearest + 1;
  return {std::move(levels), lowest, highest, ranges};
}

Mask floors_mask(const Mask& spawn, int32_t stand) {
  const std::vector<int32_t>& levels = spawn.floors.value().levels;
  Mask sum = spawn.floor_at(stand - levels[0]);
  for (const int32_t level : std::span(levels).subspan(1))
    std::ranges::transform(sum.weights, spawn.floor_at(stand - level).weights, sum.weights.begin(),
                           std::plus<int16_t>());
  return sum;
}

Mask spawn_mask(const Floors& floors) {
  const auto singles = masks_of_single_floors(floors);
  Mask mask = singles->begin()->second;
  mask.floors = floors;
  mask.floor_masks = singles;
  mask.ring.reset();
  int32_t most_blocks = 0;
  for (int32_t stand = floors.lowest_stand; stand <= floors.highest_stand; ++stand) {
    const Mask from_there = floors_mask(mask, stand);
    if (stand == floors.lowest_stand) mask.weights = from_there.weights;
    std::ranges::transform(mask.weights, from_there.weights, mask.weights.begin(),
                           std::ranges::max);
    const int32_t blocks = from_there.stencil_at(0).highest_score();
    if (blocks > most_blocks) mask.roomiest_stand = stand - floors.lowest_stand;
    most_blocks = std::max(most_blocks, blocks);
  }
  mask.name = fmt::format("spawn on floors at y {}", fmt::join(floors.levels, ", "));
  if (floors.stands() == 1) mask.name += fmt::format(", from y {}", floors.lowest_stand);
  if (floors.ranges != SpawnRanges()) mask.name += ", with " + floors.ranges.text();
  return mask;
}

}  // namespace slimelab::host
