#include "query/floors.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "query/mask.hpp"

namespace slimelab::host {

std::vector<int32_t> Floors::usual(GameVersion version) {
  const int32_t first = version.lowest_floor() + 5;
  return {first, first + 4, first + 8, first + 12};
}

Floors Floors::with_any_stand(std::vector<int32_t> levels) {
  const int32_t lowest = levels.front();
  const int32_t highest = levels.back() + kNearest + 1;
  return {std::move(levels), lowest, highest};
}

const Mask& floor_mask(int32_t dy) {
  static std::mutex mutex;
  static std::map<int32_t, Mask> masks;
  const std::lock_guard lock(mutex);
  const auto [found, is_new] = masks.try_emplace(std::min(std::abs(dy), Floors::kFarthest + 1));
  Mask& mask = found->second;
  if (!is_new) return mask;
  mask = block_mask({Floors::kNearest, Floors::kFarthest, found->first});
  auto weight = mask.weights.begin();
  for (int32_t cell = 0; cell < mask.width * mask.height; ++cell) {
    const Point chunk{cell % mask.width - mask.player_dx(), cell / mask.width - mask.player_dz()};
    for (int32_t block = 0; block < mask.blocks; ++block, ++weight) {
      if (!is_chunk_active(chunk, {block / 16, block % 16})) *weight = 0;
    }
  }
  return mask;
}

Mask floors_mask(const Floors& floors, int32_t stand) {
  Mask sum = floor_mask(stand - floors.levels[0]);
  for (const int32_t level : std::span(floors.levels).subspan(1))
    std::ranges::transform(sum.weights, floor_mask(stand - level).weights, sum.weights.begin(),
                           std::plus<int16_t>());
  return sum;
}

Mask spawn_mask(const Floors& floors) {
  Mask mask = floors_mask(floors, floors.lowest_stand);
  for (int32_t stand = floors.lowest_stand + 1; stand <= floors.highest_stand; ++stand)
    std::ranges::transform(mask.weights, floors_mask(floors, stand).weights, mask.weights.begin(),
                           std::ranges::max);
  mask.name = fmt::format("spawn on floors at y {}", fmt::join(floors.levels, ", "));
  if (floors.stands() == 1) mask.name += fmt::format(", from y {}", floors.lowest_stand);
  mask.floors = floors;
  return mask;
}

}  // namespace slimelab::host
