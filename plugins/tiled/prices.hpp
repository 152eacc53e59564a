// The price table: what each step takes, in seconds unless it says otherwise. kCpuPrices is for one
// recent x86-64 core, and kCudaPrices for one H100.
#pragma once

namespace slimelab::tiled {

struct Prices {
  double cell;            ///< testing one for an anchor, in a strip
  double first_cell = 0;  ///< on the GPU, the same for an anchor's first
  double strip;           ///< starting one
  double block = 0;       ///< on the GPU, the least that a block takes
  double part;            ///< how long one should last
  double setup = 0;       ///< preparing a query

  // Only the CPU has these.
  double bitmap_test = 0;  ///< drawing a vector of chunks
  double bitmap_step = 0;  ///< testing a cell for a vector of strips
  double bitmap_band = 0;  ///< starting a row of strips
  double report = 0;       ///< a hit, or a word of them that are counted
};

inline constexpr Prices kCpuPrices{.cell = 2.5e-9,
                                   .strip = 6e-9,
                                   .part = 0.01,
                                   .bitmap_test = 4e-9,
                                   .bitmap_step = 3e-9,
                                   .bitmap_band = 30e-9,
                                   .report = 8e-9};

inline constexpr Prices kCudaPrices{.cell = 2.2e-12,
                                    .first_cell = 0.8e-12,
                                    .strip = 8e-12,
                                    .block = 1.7e-9,
                                    .part = 0.1,
                                    .setup = 1e-3};

}  // namespace slimelab::tiled
