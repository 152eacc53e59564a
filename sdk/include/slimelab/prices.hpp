// The price table of the SDK's building blocks: what each step of their work takes. A plugin adds
// the prices of its own steps, and so plans a query without running it.
//
// Prices are in seconds, unless they say otherwise. kCpuSdkPrices is for one recent x86-64 core,
// and kCudaSdkPrices for one H100: the machines for which abi.h asks a plan.
#pragma once

#include <cstdint>

namespace slimelab {

/// For slimelab/bitmap/.
struct BitmapPrices {
  /// Not a time. The CPU's prices from here to `part` were fitted on a Skylake Xeon at 2 GHz,
  /// between its times with AVX2 and with AVX-512. The plan's machine is so many times as fast.
  double lead;

  double tile;          ///< starting one
  double exact_word;    ///< drawing a word without repeats
  double class_word;    ///< finding what the repeats of a word have in common
  double layer_word;    ///< drawing a word for two repeats
  double bedrock_word;  ///< drawing a word by Bedrock Edition's rule
  double judge;         ///< one cell of a hit that the redraw pass might own
  double redraw_cell;   ///< one cell of an anchor next to an overturned chunk
  double redraw_row;    ///< looking for such chunks
  double hit;           ///< listing one
  double part;          ///< how long a part should last

  double scan;           ///< starting one
  double exact_setup;    ///< preparing a query without repeats
  double repeats_setup;  ///< and with them
  double bedrock_setup;  ///< and by Bedrock Edition's rule, for which a GPU fills its whole table
  double bedrock_page;   ///< filling a page of that table, on a CPU
};

/// For slimelab/comb/.
struct CombPrices {
  uint32_t team_size;   ///< not a time: the threads that solve one comb
  uint32_t teams;       ///< not a time: the combs that are solved at once
  double comb;          ///< beginning one
  double state;         ///< loading a cell
  double test;          ///< testing a cell by the exact rule
  double counted_word;  ///< counting an even cell in 64 steps
  double place;         ///< placing an even cell in a square
  double square;        ///< a square, beside its cells
  double bound;         ///< a bound, for each even cell
  double unshared;      ///< not a time: `place` is so many times as long if the salt has no squares
};

/// For cuda::HitBuffer.
struct TransferPrices {
  double part = 0;  ///< starting one
  double hit = 0;   ///< bringing one to the host
};

struct SdkPrices {
  BitmapPrices bitmap;
  CombPrices comb;
  TransferPrices transfer;
  double group;  ///< a peeling::Finder takes the traces of one hit, on the CPU
};

inline constexpr SdkPrices kCpuSdkPrices{.bitmap = {.lead = 2.5,
                                                    .tile = 2e-5,
                                                    .exact_word = 1.5e-8,
                                                    .class_word = 3e-8,
                                                    .layer_word = 6.5e-9,
                                                    .bedrock_word = 5e-9,
                                                    .judge = 9e-9,
                                                    .redraw_cell = 9e-9,
                                                    .redraw_row = 1.2e-7,
                                                    .hit = 1.3e-8,
                                                    .part = 0.06,
                                                    .scan = 0,
                                                    .exact_setup = 2e-4,
                                                    .repeats_setup = 5e-3,
                                                    .bedrock_setup = 2e-3,
                                                    .bedrock_page = 6e-6},
                                         .comb = {.team_size = 1,
                                                  .teams = 1,
                                                  .comb = 2e-8,
                                                  .state = 4e-9,
                                                  .test = 2e-9,
                                                  .counted_word = 1.8e-9,
                                                  .place = 9e-9,
                                                  .square = 2e-7,
                                                  .bound = 1.2e-9,
                                                  .unshared = 35},
                                         .transfer = {},
                                         .group = 2e-6};

inline constexpr SdkPrices kCudaSdkPrices{.bitmap = {.lead = 1,
                                                     .tile = 1e-5,
                                                     .exact_word = 1.7e-11,
                                                     .class_word = 3.2e-11,
                                                     .layer_word = 6e-12,
                                                     .bedrock_word = 4e-12,
                                                     .judge = 1.5e-12,
                                                     .redraw_cell = 7e-9,
                                                     .redraw_row = 4e-11,
                                                     .hit = 2e-8,
                                                     .part = 0.04,
                                                     .scan = 3e-5,
                                                     .exact_setup = 0.003,
                                                     .repeats_setup = 0.01,
                                                     .bedrock_setup = 0.25,
                                                     .bedrock_page = 0},
                                          .comb = {.team_size = 32,
                                                   .teams = 2640,
                                                   .comb = 3e-10,
                                                   .state = 4e-12,
                                                   .test = 2e-12,
                                                   .counted_word = 2e-12,
                                                   .place = 8e-12,
                                                   .square = 2e-10,
                                                   .bound = 1.2e-12,
                                                   .unshared = 35},
                                          .transfer = {.part = 3e-5, .hit = 7e-9},
                                          .group = 2e-6};

}  // namespace slimelab
