// The price table: what each step of the search takes, in seconds unless it says otherwise.
// Drawing has its prices in slimelab/prices.hpp.
//
// kCudaPrices is for one H100. kCpuPrices is for the core on which the CPU's drawing was priced, as
// a Layout adds the two before it applies BitmapPrices::lead.
#pragma once

namespace slimelab::density {

struct Prices {
  double bound;            ///< one plane of a bound, for each word of the window
  double screened;         ///< taking up a word that its bound lets pass, for a screen
  double screen;           ///< one plane of that, for each word of the window
  double candidate;        ///< taking up a word to score it
  double score;            ///< one plane of its 32 scores, for each word of the window
  double scored_together;  ///< not a time: the words that go on to be scored if one passes a screen

  double refined_cell;  ///< one cell of a hit, in all refinements
  double quarters;      ///< not a time: bounds for a block's quarters take so many times its own
  uint32_t
      quarter_planes;  ///< not a time: the most that they may have, for a small, positive stencil
  uint32_t large_quarter_planes;  ///< and for any other

  // A bound by tables, for a word of anchors. Only the CPU has it.
  double split = 0;   ///< splitting the word into nibbles
  double whole = 0;   ///< a block that is covered whole
  double lookup = 0;  ///< a nibble on the rim
};

inline constexpr Prices kCpuPrices{.bound = 3.5e-10,
                                   .screened = 4e-8,
                                   .screen = 2.5e-9,
                                   .candidate = 6.5e-8,
                                   .score = 3.5e-9,
                                   .scored_together = 0.4,  // as they come in clusters
                                   .refined_cell = 2e-9,
                                   .quarters = 4,
                                   .quarter_planes = 8,
                                   .large_quarter_planes = 8,
                                   .split = 5.5e-10,
                                   .whole = 2.7e-11,
                                   .lookup = 5.3e-11};

/// Where the CPU counts the bits of a vector by one instruction.
inline constexpr Prices kCpuCountingPrices = [] {
  Prices prices = kCpuPrices;
  prices.bound = 1.2e-10;
  return prices;
}();

/// On the tensor cores.
inline constexpr Prices kCudaPrices{.bound = 4.5e-14,
                                    .screened = 3.5e-11,
                                    .screen = 5e-13,
                                    .candidate = 3.5e-11,
                                    .score = 5e-13,
                                    .scored_together = 8,
                                    .refined_cell = 5e-12,
                                    .quarters = 5,
                                    .quarter_planes = 2,
                                    .large_quarter_planes = 0};

/// The same GPU with integer instructions, whose rate of bit counts sets the pace.
inline constexpr Prices kCudaIntegerPrices{.bound = 3.2e-13,
                                           .screened = 5e-11,
                                           .screen = 8e-12,
                                           .candidate = 5e-11,
                                           .score = 8e-12,
                                           .scored_together = 1,
                                           .refined_cell = 5e-12,
                                           .quarters = 4,
                                           .quarter_planes = 0,
                                           .large_quarter_planes = 0};

}  // namespace slimelab::density
