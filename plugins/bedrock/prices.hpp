// The price table: what each step takes, in seconds unless it says otherwise. kCpuPrices is for one
// recent x86-64 core, and kCudaPrices for one H100.
#pragma once

#include "slimelab/prices.hpp"

namespace slimelab::bedrock {

struct Prices {
  double together;       ///< not a time: the anchors that leave an exact pattern together
  double word;           ///< drawing one
  double term;           ///< reading one, for a word
  double page;           ///< filling one, where each part does so
  double scored_cell;    ///< of a hit
  double hit_cells = 4;  ///< not a time: taking up a hit is as long as scoring so many cells
  double peeling;        ///< a word, with its floods
  double group = 3e-5;   ///< a Finder confirms one, on the CPU
  double part;           ///< how long one should last
  double setup;          ///< preparing a query; a GPU fills its whole table
};

inline constexpr Prices kCpuPrices{.together = 512,
                                   .word = 8e-10,
                                   .term = 3.5e-10,
                                   .page = 1.2e-5,
                                   .scored_cell = 1.5e-9,
                                   .peeling = 1e-8,
                                   .part = 0.4,
                                   .setup = 5e-4};

inline constexpr Prices kCudaPrices{.together = 1024,
                                    .word = 4e-12,
                                    .term = 8e-13,
                                    .page = 0,
                                    .scored_cell = 1e-11,
                                    .peeling = 2e-11,
                                    .part = 0.04,
                                    .setup = kCudaSdkPrices.bitmap.bedrock_setup};

}  // namespace slimelab::bedrock
