// A tile's bitmap in device memory.
//
// It is the tile's layers, one after the other. With repeats they are followed by the *parities*:
// the classes whose draw is odd in the first repeat. These say to which of its two repeats each bit
// of a layer belongs. Leaving the two merged halves the traffic to memory.
#pragma once

#include <cstdint>

#include "density/tiles.hpp"

namespace slimelab::density {

/// Kernels take the steps from here, as they would work out the tile's again in every loop.
struct Bitmap {
  uint32_t* words;
  uint32_t row_step, layer_step;
  uint32_t parities;  ///< the index of their first word

  Bitmap(const Tile& tile, uint32_t* memory)
      : words(memory),
        row_step(tile.pitch()),
        layer_step(tile.sheet_words()),
        parities(tile.layers() * layer_step) {}
};

}  // namespace slimelab::density
