// What a Layout needs to know about the device that draws the bitmap.
#pragma once

#include <cstdint>

#include "slimelab/bitmap/tiles.hpp"
#include "slimelab/prices.hpp"

namespace slimelab::bitmap {

struct Device {
  BitmapPrices prices;
  double tile_words;        ///< the most that a tile may take in memory
  uint32_t usual_columns;   ///< of words in a tile of a large region
  uint32_t most_columns;    ///< of words in any tile
  uint32_t repeats_across;  ///< the most in a tile; even
};

/// For cpu_exact.hpp and cpu_repeats.hpp.
inline constexpr Device kCpuDevice{.prices = kCpuSdkPrices.bitmap,
                                   .tile_words = 2e6,
                                   .usual_columns = kPitch,
                                   .most_columns = kPitch,
                                   .repeats_across = 2};

/// For cuda_pipeline.cuh.
inline constexpr Device kCudaDevice{.prices = kCudaSdkPrices.bitmap,
                                    .tile_words = 0x1p26,
                                    .usual_columns = 512,
                                    .most_columns = 1 << 20,
                                    .repeats_across = kMostRepeats};

}  // namespace slimelab::bitmap
