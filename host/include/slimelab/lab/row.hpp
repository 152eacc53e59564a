#pragma once

#include <cstdint>

namespace slimelab {

/// A line of an answer: an anchor where a pattern matches, a position for a farm, or a shape.
struct Row {
  int64_t seed = 0;
  int32_t x = 0, z = 0;  ///< the pattern's north-west chunk, or the chunk where the player stands
  int32_t score = 0;
  uint16_t stencil = 0;  ///< which pattern or orientation, from 0
  uint16_t block = 0;    ///< the block within the chunk, as 16 x + z
  /// The height to stand at. A farm with floors chooses it; for any other row it is that of the
  /// usual lowest floor. A Result sets it, and it takes no part in comparisons.
  int32_t block_y = 0;

  int64_t block_x() const { return int64_t{x} * 16 + block / 16; }
  int64_t block_z() const { return int64_t{z} * 16 + block % 16; }

  /// For a largest rectangle or group, `stencil` holds the size of its bounding box, in chunks.
  int32_t width() const { return stencil / 256 + 1; }
  int32_t height() const { return stencil % 256 + 1; }
  bool operator==(const Row& other) const {
    return seed == other.seed && x == other.x && z == other.z && score == other.score &&
           stencil == other.stencil && block == other.block;
  }
};

}  // namespace slimelab
