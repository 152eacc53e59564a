// A farm in three dimensions, under the game's own rules: the mask `spawn`.
#pragma once

#include <vector>

#include "game/version.hpp"
#include "query/regions.hpp"

namespace slimelab::host {

struct Mask;

/// Each height is that of feet, a slime's or the player's.
struct Floors {
  static constexpr size_t kMost = 32;
  static constexpr int32_t kNearest = 24, kFarthest = 128;  ///< blocks from the player

  /// Four, just above the bedrock, and as close as the largest slimes allow.
  static std::vector<int32_t> usual(GameVersion version);

  /// With each height from the lowest floor to the first that has all floors out of kNearest.
  /// Anything higher only shrinks the rings.
  static Floors with_any_stand(std::vector<int32_t> levels);

  std::vector<int32_t> levels;          ///< ascending
  int32_t lowest_stand, highest_stand;  ///< the player's heights to choose from

  int32_t stands() const { return highest_stand - lowest_stand + 1; }
};

/// Whether the game tries to spawn anything in a chunk: its centre is near enough to the player.
inline bool is_chunk_active(Point chunk, Point player) {
  const int64_t dx = 2 * (chunk.x * kBlocksPerChunk + 8 - player.x) - 1;  // in half blocks
  const int64_t dz = 2 * (chunk.z * kBlocksPerChunk + 8 - player.z) - 1;
  return dx * dx + dz * dz < int64_t{4} * Floors::kFarthest * Floors::kFarthest;
}

/// The blocks in range on one floor, which lies `dy` above or below the player.
const Mask& floor_mask(int32_t dy);

/// Those of all floors, from one height.
Mask floors_mask(const Floors& floors, int32_t stand);

/// Each weight is that from the best height for it.
Mask spawn_mask(const Floors& floors);

}  // namespace slimelab::host
