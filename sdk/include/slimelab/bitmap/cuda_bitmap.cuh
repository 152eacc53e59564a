// A tile's bitmap in device memory.
//
// It is the tile's layers, one after the other. With repeats they are followed by the *parities*:
// the classes whose draw is odd in the first repeat. These say to which of its two repeats each bit
// of a layer belongs. Leaving the two merged halves the traffic to memory.
//
// Each layer is stored in *strips* of 32 columns, so that a warp reads on from row to row.
#pragma once

#include <cstdint>

#include "slimelab/bitmap/tiles.hpp"

namespace slimelab::bitmap {

inline constexpr uint32_t kStripColumns = kColumnGrain;

/// Kernels take the sizes from here, as they would work out the tile's again in every loop.
struct Bitmap {
  uint32_t* words;
  uint32_t columns, strip_words, layer_words;
  uint32_t parities;  ///< the index of their first word

  Bitmap(const Tile& tile, uint32_t* memory)
      : words(memory),
        columns(tile.pitch()),
        strip_words(tile.rows() * kStripColumns),
        layer_words(tile.sheet_words()),
        parities(tile.layers() * layer_words) {}

  /// Of a word in the first layer.
  __device__ uint32_t index(uint32_t column, uint32_t row) const {
    return column / kStripColumns * strip_words + row * kStripColumns + column % kStripColumns;
  }
};

}  // namespace slimelab::bitmap
