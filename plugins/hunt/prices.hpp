// The price table, in seconds. kCpuPrices is for one recent x86-64 core, and kCudaPrices for one
// H100.
#pragma once

#include "slimelab/prices.hpp"

namespace slimelab::hunt {

struct Prices {
  CombPrices solving;
  double counted_cell;         ///< one cell, for all roots of an anchor
  double anchor_cells = 16;    ///< not a time: starting an anchor takes as long as so many cells
  double weighed_cell;         ///< one cell, for one middle of a sample
  double comb_middles = 8;     ///< not a time: starting a comb takes as long as so many middles
  size_t most_runs = 1 << 18;  ///< not a time: the host keeps up with so many in a step
  double first_batch = 5e-4;   ///< how long a part's first batch of combs should last
  double setup = 0.05;         ///< preparing a query
};

inline constexpr Prices kCpuPrices{
    .solving = kCpuSdkPrices.comb, .counted_cell = 2.5e-7, .weighed_cell = 7.5e-11};
inline constexpr Prices kCudaPrices{
    .solving = kCudaSdkPrices.comb, .counted_cell = 1.55e-9, .weighed_cell = 3.5e-13};

}  // namespace slimelab::hunt
