// The price table: what each step takes, in seconds unless it says otherwise. kCpuPrices is for one
// recent x86-64 core, and kCudaPrices for one H100.
#pragma once

namespace slimelab::sieve {

struct Prices {
  double patch;             ///< starting one
  double word;              ///< making a word of parities
  double compare;           ///< testing one cell in it
  double count;             ///< or counting it, for a quorum
  double class_start;       ///< the quick test of a class
  double repeat_row;        ///< and of each row of its repeats
  double parity;            ///< finding whether a cell of a class is even, for a quorum
  double cell_start;        ///< testing such a cell
  double cell_row;          ///< and each row of its repeats
  double exact_cell;        ///< in the exact test of a repeat
  double redraw_row;        ///< of the redraw pass, if all cells must be slime
  double both_signs = 2.2;  ///< not a time: such a row takes so many times as long if some must not
  double part;              ///< how long one should last
  double redraw_table = 0.006;  ///< building one, which is nearly all of preparing a query
};

inline constexpr Prices kCpuPrices{.patch = 3e-8,
                                   .word = 3e-10,
                                   .compare = 3.5e-11,
                                   .count = 3e-11,
                                   .class_start = 7e-8,
                                   .repeat_row = 3e-9,
                                   .parity = 1e-9,
                                   .cell_start = 3e-8,
                                   .cell_row = 6e-10,
                                   .exact_cell = 8e-9,
                                   .redraw_row = 7e-8,
                                   .part = 0.01};

inline constexpr Prices kCudaPrices{.patch = 5e-10,
                                    .word = 1e-12,
                                    .compare = 1.5e-13,
                                    .count = 1.5e-13,
                                    .class_start = 3.2e-10,
                                    .repeat_row = 3e-12,
                                    .parity = 2e-12,
                                    .cell_start = 1.1e-10,
                                    .cell_row = 0,
                                    .exact_cell = 1.6e-11,
                                    .redraw_row = 4e-11,
                                    .part = 0.15};

}  // namespace slimelab::sieve
