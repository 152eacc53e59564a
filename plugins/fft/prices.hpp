// The price table: what each step takes, in seconds unless it says otherwise. kCpuPrices is for one
// recent x86-64 core, and kCudaPrices for one H100.
#pragma once

namespace slimelab::fft {

struct Prices {
  double chunk;  ///< one transform in single precision, with the pass that goes with it
  double
      slow_side;  ///< not a time: the side of a tile that outgrows the cache and takes twice that
  double in_double = 1.7;  ///< not a time: double precision takes so many times as long
  double batch;            ///< a transform and its pass, however small
  double cell;             ///< in the exact check of a peak
  double hit;              ///< that is listed
  double part;             ///< how long one should last
  double setup;            ///< planning the transforms
};

inline constexpr Prices kCpuPrices{.chunk = 2.2e-9,
                                   .slow_side = 1000,
                                   .batch = 3e-8,
                                   .cell = 5e-9,
                                   .hit = 1e-8,
                                   .part = 0.02,
                                   .setup = 1e-3};

inline constexpr Prices kCudaPrices{.chunk = 8e-12,
                                    .slow_side = 16000,
                                    .batch = 1.2e-5,
                                    .cell = 3e-12,
                                    .hit = 8e-9,
                                    .part = 0.1,
                                    .setup = 0.25};

}  // namespace slimelab::fft
