// The price table: what each step of the search takes, in seconds. Drawing has its prices in
// slimelab/prices.hpp.
//
// kCudaPrices is for one H100. kCpuPrices is for the core on which the CPU's drawing was priced, as
// a Layout adds the two before it applies BitmapPrices::lead.
#pragma once

#include "slimelab/prices.hpp"

namespace slimelab::groups {

struct Prices {
  double round;       ///< one round of peeling, for a word
  double trace;       ///< the small fill from one
  double hit;         ///< confirming one
  double redraw_row;  ///< a row of the redraw pass, which a GPU leaves to its host
};

inline constexpr Prices kCpuPrices{.round = 8e-10,
                                   .trace = 1.2e-7,
                                   .hit = kCpuSdkPrices.group,
                                   .redraw_row = kCpuSdkPrices.bitmap.redraw_row};

inline constexpr Prices kCudaPrices{
    .round = 7e-13, .trace = 5e-11, .hit = kCudaSdkPrices.group, .redraw_row = 3e-8};

}  // namespace slimelab::groups
