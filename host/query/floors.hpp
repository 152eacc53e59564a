// A farm in three dimensions, under the game's own rules: the mask `spawn`.
#pragma once

#include <cstdlib>
#include <vector>

#include "game/regions.hpp"
#include "game/spawn_rules.hpp"

namespace slimelab::host {

struct Mask;

/// Each height is that of feet, a slime's or the player's.
struct Floors {
  static constexpr size_t kMost = 32;

  /// Four, just above the bedrock, and as close as the largest slimes allow. Fewer where a server
  /// has lowered the highest floor.
  static std::vector<int32_t> usual(const SpawnRules& rules);
  static int32_t lowest_usual(const SpawnRules& rules);

  /// With each height from the lowest floor to the first that is too far from all floors to keep
  /// slimes from spawning. Anything higher only shrinks the rings.
  static Floors with_any_stand(std::vector<int32_t> levels, SpawnRanges ranges);

  std::vector<int32_t> levels;          ///< ascending
  int32_t lowest_stand, highest_stand;  ///< the player's heights to choose from
  SpawnRanges ranges{};

  int32_t stands() const { return highest_stand - lowest_stand + 1; }
};

/// Whether the game tries to spawn anything in a chunk, with the player at that block.
inline bool is_chunk_active(Point chunk, Point player, const SpawnRanges& ranges) {
  const int64_t dx = 2 * (chunk.x * kBlocksPerChunk + 8 - player.x) - 1;  // in half blocks
  const int64_t dz = 2 * (chunk.z * kBlocksPerChunk + 8 - player.z) - 1;
  const int64_t range = 2 * kBlocksPerChunk * ranges.spawn_range;
  return dx * dx + dz * dz < range * range &&
         std::abs(chunk.x - chunk_of(player.x)) <= ranges.simulation_distance &&
         std::abs(chunk.z - chunk_of(player.z)) <= ranges.simulation_distance;
}

/// Each weight is that from the best height for it.
Mask spawn_mask(const Floors& floors);

/// The blocks in range on all floors of such a mask, from one height.
Mask floors_mask(const Mask& spawn, int32_t stand);

}  // namespace slimelab::host
