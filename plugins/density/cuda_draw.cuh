// Draws a tile's bitmap on the GPU. A thread owns a word, and a block a stretch of one row.
//
// With repeats, a thread keeps what its 32 classes have in common in registers and runs through
// the layers. A draw then takes five instructions and settles two chunks. Two of the five are
// floating-point ones, as the integer units could take only half of what an SM issues.
#pragma once

#include <cstdint>

#include "density/cuda_bitmap.cuh"
#include "density/draws.hpp"
#include "density/tiles.hpp"

namespace slimelab::density {

inline constexpr uint32_t kDrawThreads = 128;
inline constexpr uint32_t kExactRowsPerBlock = 8;
inline constexpr uint32_t kPairsPerBlock = 5;

/// The lifted terms of the four columns of chunks in a word.
struct ColumnTerms {
  uint64_t terms[kWordWidth];

  __device__ ColumnTerms(int64_t seed, uint32_t x) {
#pragma unroll
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) terms[dx] = lifted_column(seed, x + dx);
  }
};

__device__ __noinline__ inline uint32_t redrawn_word(ColumnTerms columns, const uint64_t* rows) {
  return careful_word(columns.terms, rows);
}

__device__ inline uint32_t exact_word(const ColumnTerms& columns, const uint64_t* rows) {
  uint32_t word = 0;
  uint32_t largest = 0;
#pragma unroll
  for (uint32_t bit = 0; bit < kWordBits; ++bit) {
    const uint32_t doubled = doubled_draw(columns.terms[bit % kWordWidth] + rows[bit / kWordWidth]);
    if (is_slime_draw(doubled)) word |= 1U << bit;
    largest = max(largest, doubled);
  }
  return largest < kFirstRedrawnDoubled ? word : redrawn_word(columns, rows);
}

/// Draws a tile without repeats, by the exact rule. The grid's x and y are columns and rows.
__global__ void __launch_bounds__(kDrawThreads)
    draw_exact(Tile tile, View<SeedRun> seeds, Bitmap bitmap) {
  __shared__ uint64_t rows[kExactRowsPerBlock * kWordHeight];
  const uint32_t top = blockIdx.y * kExactRowsPerBlock;
  if (threadIdx.x < kExactRowsPerBlock * kWordHeight) {
    rows[threadIdx.x] = lifted_row(tile.z.at(0, top * kWordHeight + threadIdx.x));
  }
  __syncthreads();

  const uint32_t column = blockIdx.x * kDrawThreads + threadIdx.x;
  if (column >= bitmap.row_step) return;
  const ColumnTerms columns(seed_at(seeds, tile.seed_index(column)),
                            tile.x.at(0, tile.offset_of(column)));
  const uint32_t count = min(kExactRowsPerBlock, tile.rows() - top);
#pragma unroll 1
  for (uint32_t row = 0; row < count; ++row) {
    bitmap.words[(top + row) * bitmap.row_step + column] =
        exact_word(columns, rows + row * kWordHeight);
  }
}

/// The 32 classes of a word.
class Classes {
 public:
  __device__ Classes(const ColumnTerms& columns, const uint64_t* rows) {
#pragma unroll
    for (uint32_t bit = 0; bit < kWordBits; ++bit) {
      const Class one = class_of(columns.terms[bit % kWordWidth], rows[bit / kWordWidth]);
      offsets_[bit] = one.offset + kBias;
      columns_[bit] = one.carry;
      odd_ |= one.parity << bit;
    }
  }

  /// The classes whose draw is odd in the first repeat of the next move.
  __device__ uint32_t odd() const {
    return odd_;
  }

  /// Puts each class on the one of two repeats in which its draw is even. Calls must alternate
  /// between the even and the odd rows of repeats, so that all classes change sides each time.
  __device__ void move(const ColumnTerms& first, const ColumnTerms& second) {
#pragma unroll
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) {
      const uint32_t to_first = upper(first.terms[dx]) - second_[dx];
      const uint32_t to_second = upper(second.terms[dx]) - first_[dx];
      first_[dx] = upper(first.terms[dx]);
      second_[dx] = upper(second.terms[dx]);
#pragma unroll
      for (uint32_t bit = dx; bit < kWordBits; bit += kWordWidth) {
        columns_[bit] += (odd_ >> bit & 1) != 0 ? to_second : to_first;
      }
    }
    odd_ = ~odd_;
  }

  /// A layer's word, from the upper halves of its rows' terms. Each half of the word is summed in
  /// the low bits of a float.
  __device__ uint32_t layer(const uint32_t* rows) const {
    constexpr uint32_t kHalf = kWordBits / 2;
    float halves[2] = {0x1p23F, 0x1p23F};
#pragma unroll
    for (uint32_t bit = 0; bit < kWordBits; ++bit) {
      const uint32_t biased = fifth_of_draw(columns_[bit] + rows[bit / kWordWidth], offsets_[bit]);
      const float slime = __saturatef(__uint_as_float(biased) - __uint_as_float(kBias - 1));
      halves[bit / kHalf] = fmaf(slime, 1U << bit % kHalf, halves[bit / kHalf]);
    }
    return __byte_perm(__float_as_uint(halves[0]), __float_as_uint(halves[1]), 0x5410);
  }

 private:
  /// Moves the fifths that mean slime onto the floats from 53,687,092 to infinity. Less the float
  /// just below, these saturate to 1. All others are smaller or NaN, and saturate to 0.
  static constexpr uint32_t kBias = 0x7F800000 - kLargestFifth;

  uint32_t offsets_[kWordBits];
  uint32_t columns_[kWordBits];  // the upper half of the term, plus the carry
  uint32_t first_[kWordWidth] = {}, second_[kWordWidth] = {};  // the terms of the last move
  uint32_t odd_ = 0;
};

/// Draws a tile's layers by first draws alone. The grid's x, y and z are columns, rows and pairs.
__global__ void __launch_bounds__(kDrawThreads, 5)
    draw_repeats(Tile tile, View<SeedRun> seeds, Bitmap bitmap) {
  __shared__ uint64_t first_rows[kWordHeight];
  __shared__ __align__(16) uint32_t upper_rows[kMostRepeats * kWordHeight];
  for (uint32_t i = threadIdx.x; i < tile.z.repeats * kWordHeight; i += kDrawThreads) {
    const uint64_t term =
        lifted_row(tile.z.at(i / kWordHeight, blockIdx.y * kWordHeight + i % kWordHeight));
    if (i < kWordHeight) first_rows[i] = term;
    upper_rows[i] = upper(term);
  }
  __syncthreads();

  const uint32_t column = blockIdx.x * kDrawThreads + threadIdx.x;
  if (column >= bitmap.row_step) return;
  const int64_t seed = seed_at(seeds, tile.seed_index(column));
  const auto x = static_cast<uint32_t>(tile.x.at(0, tile.offset_of(column)));
  const uint32_t word = blockIdx.y * bitmap.row_step + column;
  Classes classes(ColumnTerms(seed, x), first_rows);
  if (blockIdx.z == 0) bitmap.words[bitmap.parities + word] = classes.odd();

  const uint32_t end_pair = min((blockIdx.z + 1) * kPairsPerBlock, tile.pairs());
  for (uint32_t pair = blockIdx.z * kPairsPerBlock; pair < end_pair; ++pair) {
    const ColumnTerms first(seed, x + 2 * pair * kPeriod);
    const ColumnTerms second(seed, x + (2 * pair + 1) * kPeriod);
#pragma unroll 1
    for (uint32_t start = 0; start < 2; ++start) {
      classes.move(first, second);
      uint32_t out = (pair * tile.z.repeats + start) * bitmap.layer_step + word;
#pragma unroll 1
      for (uint32_t j = start; j < tile.z.repeats; j += 2, out += 2 * bitmap.layer_step) {
        bitmap.words[out] = classes.layer(upper_rows + j * kWordHeight);
      }
    }
  }
}

}  // namespace slimelab::density
