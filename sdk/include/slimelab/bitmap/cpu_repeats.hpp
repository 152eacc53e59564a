// Draws a tile with repeats on the CPU, a row of words at a time. Link slimelab::bitmap for it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "slimelab/bitmap/tiles.hpp"

namespace slimelab::bitmap {

/// The lifted terms of a tile's columns of chunks, by their column in the word and by word.
struct alignas(64) RepeatColumns {
  uint32_t lower[kWordWidth][kPitch];
  uint32_t upper[2][kWordWidth][kPitch];  ///< for each of a pair of repeats
  uint32_t count;                         ///< of words, padding included
  Salt salt;

  RepeatColumns(const Tile& tile, const Seeds& seeds);
};

/// Draws a row of each sheet of a tile that is two repeats wide, by first draws alone. The sheet of
/// repeat (i, j) starts `(2 j + i) * sheet_step` words after the first. Each row starts at a
/// multiple of 64 bytes.
void draw_repeats(const RepeatColumns& columns, int64_t z, uint32_t repeats_down, uint32_t* words,
                  size_t sheet_step);

}  // namespace slimelab::bitmap
