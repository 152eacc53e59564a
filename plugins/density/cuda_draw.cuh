// Draws a tile's bitmap on the GPU. A thread owns a word, and a block a stretch of one row.
//
// With repeats, a thread keeps what its 32 classes have in common in registers and runs through
// the layers. A draw then takes five instructions and settles two chunks. Without
// repeats it takes about fifteen for one.
#pragma once

#include <cstdint>

#include "density/cuda_bitmap.cuh"
#include "density/draws.hpp"
#include "density/tiles.hpp"

namespace slimelab::density {

inline constexpr uint32_t kDrawThreads = 128;
inline constexpr uint32_t kExactRowsPerBlock = 8;

/// The lifted terms of the four columns of chunks in a word.
struct ColumnTerms {
  uint64_t terms[kWordWidth];

  __device__ ColumnTerms(int64_t seed, uint32_t x) {
#pragma unroll
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) terms[dx] = lifted_column(seed, x + dx);
  }
};

/// A word that is put together from its bits. Each half is summed in the low bits of a float, which
/// gives the work to units that would be idle: integer logic can take only half of what an SM
/// issues.
class WordBuilder {
 public:
  __device__ void set_if(bool condition, uint32_t bit) {
    asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p add.f32 %0, %0, %2; }"
        : "+f"(halves_[bit / 16])
        : "r"(uint32_t{condition}), "f"(static_cast<float>(1U << bit % 16)));
  }

  __device__ uint32_t word() const {
    return __byte_perm(__float_as_uint(halves_[0]), __float_as_uint(halves_[1]), 0x5410);
  }

 private:
  float halves_[2] = {0x1p23F, 0x1p23F};
};

__attribute__((noinline)) __device__ inline uint32_t redrawn_word(ColumnTerms columns,
                                                                  const uint64_t* rows) {
  return careful_word(columns.terms, rows);
}

__device__ inline uint32_t exact_word(const ColumnTerms& columns, const uint64_t* rows) {
  WordBuilder word;
  uint32_t largest = 0;
#pragma unroll
  for (uint32_t bit = 0; bit < kWordBits; ++bit) {
    const uint32_t draw = long_draw(columns.terms[bit % kWordWidth] + rows[bit / kWordWidth]);
    word.set_if(is_slime_draw(draw), bit);
    largest = max(largest, draw);
  }
  return largest < kFirstRedrawnDoubled ? word.word() : redrawn_word(columns, rows);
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
  if (column >= bitmap.columns) return;
  const ColumnTerms columns(seed_at(seeds, tile.seed_index(column)),
                            tile.x.at(0, tile.offset_of(column)));
  const uint32_t count = min(kExactRowsPerBlock, tile.rows() - top);
#pragma unroll 1
  for (uint32_t row = 0; row < count; ++row) {
    bitmap.words[bitmap.index(column, top + row)] = exact_word(columns, rows + row * kWordHeight);
  }
}

/// The 32 classes of a word.
class Classes {
 public:
  __device__ Classes(const ColumnTerms& columns, const uint64_t* rows) {
#pragma unroll
    for (uint32_t bit = 0; bit < kWordBits; ++bit) {
      const Class one = class_of(columns.terms[bit % kWordWidth], rows[bit / kWordWidth]);
      offsets_[bit] = one.offset;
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

  /// A layer's word, from the upper halves of its rows' terms.
  __device__ uint32_t layer(const uint32_t* rows) const {
    WordBuilder word;
#pragma unroll
    for (uint32_t bit = 0; bit < kWordBits; ++bit) {
      const uint32_t fifth = fifth_of_draw(columns_[bit] + rows[bit / kWordWidth], offsets_[bit]);
      word.set_if(fifth <= kLargestFifth, bit);
    }
    return word.word();
  }

 private:
  uint32_t offsets_[kWordBits];
  uint32_t columns_[kWordBits];  // the upper half of the term, plus the carry
  uint32_t first_[kWordWidth] = {}, second_[kWordWidth] = {};  // the terms of the last move
  uint32_t odd_ = 0;
};

/// Draws a tile's layers by first draws alone. The grid's x and y are columns and rows.
__global__ void __launch_bounds__(kDrawThreads, 5)
    draw_repeats(Tile tile, View<SeedRun> seeds, Bitmap bitmap) {
  __shared__ uint64_t first_rows[kWordHeight];
  alignas(16) __shared__ uint32_t upper_rows[kMostRepeats * kWordHeight];
  for (uint32_t i = threadIdx.x; i < tile.z.repeats * kWordHeight; i += kDrawThreads) {
    const uint64_t term =
        lifted_row(tile.z.at(i / kWordHeight, blockIdx.y * kWordHeight + i % kWordHeight));
    if (i < kWordHeight) first_rows[i] = term;
    upper_rows[i] = upper(term);
  }
  __syncthreads();

  const uint32_t column = blockIdx.x * kDrawThreads + threadIdx.x;
  if (column >= bitmap.columns) return;
  const int64_t seed = seed_at(seeds, tile.seed_index(column));
  const auto x = static_cast<uint32_t>(tile.x.at(0, tile.offset_of(column)));
  const uint32_t word = bitmap.index(column, blockIdx.y);
  Classes classes(ColumnTerms(seed, x), first_rows);
  bitmap.words[bitmap.parities + word] = classes.odd();

  for (uint32_t pair = 0; pair < tile.pairs(); ++pair) {
    const ColumnTerms first(seed, x + 2 * pair * kPeriod);
    const ColumnTerms second(seed, x + (2 * pair + 1) * kPeriod);
#pragma unroll 1
    for (uint32_t start = 0; start < 2; ++start) {
      classes.move(first, second);
      uint32_t out = (pair * tile.z.repeats + start) * bitmap.layer_words + word;
#pragma unroll 2
      for (uint32_t j = start; j < tile.z.repeats; j += 2, out += 2 * bitmap.layer_words) {
        bitmap.words[out] = classes.layer(upper_rows + j * kWordHeight);
      }
    }
  }
}

}  // namespace slimelab::density
