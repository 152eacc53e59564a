// The price table, in seconds. kCpuPrices is for one recent x86-64 core, and kCudaPrices for one
// H100.
#pragma once

#include "slimelab/prices.hpp"

namespace slimelab::arc {

struct Prices {
  CombPrices solving;
  double sieved_word;  ///< one cell in a word of a RootSieve
  double rich_cell;    ///< finding a hit among many, for each cell
  double part;         ///< how long one should last; it may be longer where few combs need a sweep
  double setup;        ///< preparing a query
};

inline constexpr Prices kCpuPrices{.solving = kCpuSdkPrices.comb,
                                   .sieved_word = 1.5e-9,
                                   .rich_cell = 4e-9,
                                   .part = 0.02,
                                   .setup = 0.01};
inline constexpr Prices kCudaPrices{.solving = kCudaSdkPrices.comb,
                                    .sieved_word = 1e-12,
                                    .rich_cell = 5e-12,
                                    .part = 0.04,
                                    .setup = 0.01};

}  // namespace slimelab::arc
