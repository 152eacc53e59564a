// The price table, in seconds. kCpuPrices is for one recent x86-64 core, and kCudaPrices for one
// H100.
#pragma once

#include "slimelab/prices.hpp"

namespace slimelab::arc {

struct Prices {
  CombPrices solving;
  double part;   ///< how long one should last; it may be longer where few combs need a sweep
  double setup;  ///< preparing a query
};

inline constexpr Prices kCpuPrices{.solving = kCpuSdkPrices.comb, .part = 0.02, .setup = 0.01};
inline constexpr Prices kCudaPrices{.solving = kCudaSdkPrices.comb, .part = 0.04, .setup = 0.01};

}  // namespace slimelab::arc
