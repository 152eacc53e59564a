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

  int64_t block_x() const { return int64_t{x} * 16 + block / 16; }
  int64_t block_z() const { return int64_t{z} * 16 + block % 16; }

  /// For a largest rectangle or group, `stencil` holds the size of its bounding box, in chunks.
  int32_t width() const { return stencil / 256 + 1; }
  int32_t height() const { return stencil % 256 + 1; }
  bool operator==(const Row&) const = default;
};

}  // namespace slimelab
