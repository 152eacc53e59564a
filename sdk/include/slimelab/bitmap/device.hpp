// What a Layout needs to know about the device that draws the bitmap.
#pragma once

#include <algorithm>
#include <cstdint>

#include "slimelab/bedrock/cpu_pages.hpp"
#include "slimelab/bitmap/tiles.hpp"
#include "slimelab/prices.hpp"

namespace slimelab::bitmap {

/// The bands of Bedrock's pages that a CPU thread keeps, in 4 MB.
inline constexpr uint32_t kCachedBands = 8;

struct Device {
  BitmapPrices prices;
  double tile_words;        ///< the most that a tile may take in memory
  uint32_t usual_columns;   ///< of words in a tile of a large region
  uint32_t most_columns;    ///< of words in any tile
  uint32_t repeats_across;  ///< the most in a tile; even

  /// The same device, as it draws a region by Bedrock Edition's rule. A CPU reuses its pages from
  /// west to east. So its tiles are no higher than a band, and its parts are long unless it can
  /// keep all pages of the region.
  Device for_bedrock(const Region& region) const {
    Device other = *this;
    other.prices.exact_word = prices.bedrock_word;
    other.prices.exact_setup = prices.bedrock_setup;
    if (prices.bedrock_page == 0) return other;

    other.tile_words = 1.0 * most_columns * bedrock::kCpuBand / kWordHeight;
    constexpr int64_t kKept = kCachedBands * bedrock::kCpuBand;
    if (std::max(region.width, region.height) > kKept) other.prices.part *= 8;
    const double pages = std::min(region.height, kKept) / double{bedrock::kPageBits} + 2;
    other.prices.exact_setup += bedrock::PageCache::kShelves * pages * prices.bedrock_page;
    return other;
  }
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
