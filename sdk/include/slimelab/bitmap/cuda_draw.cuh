// Draws a tile's bitmap on the GPU. A thread owns a *word*, the bits of 4 x 8 chunks, and a block
// owns a stretch of one row of words.
//
// Without repeats, a chunk takes about fifteen instructions. With them, five or fewer settle two.
// Chunks 2^17 apart are the *repeats* of one *class*, and their draws are even and odd in turn,
// like the squares of a checkerboard. Only an even draw can be slime. So in each *pair* of repeats
// along x, a class needs one draw, and one *layer* of words holds the results for both:
//
//                      pair 0        pair 1
//                    west  east    west  east
//                  +-------------+-------------+
//     repeat_z 0   |  a     b    |  a     b    |     a: classes whose draw is even in the first
//                  +-------------+-------------+        repeat are drawn here
//     repeat_z 1   |  b     a    |  b     a    |     b: the other classes are drawn here
//                  +-------------+-------------+
//     repeat_z 2   |  a     b    |  a     b    |     Each box is a layer. Its number is
//                  +-------------+-------------+     pair * tile.z.repeats + repeat_z.
//
// A thread keeps what its 32 classes have in common in registers, and draws its word of every
// layer. In each pair it takes the even repeat_z first and then the odd, so that its classes change
// sides only twice.
#pragma once

#include <cstdint>

#include "slimelab/bitmap/cuda_bitmap.cuh"
#include "slimelab/bitmap/draws.hpp"
#include "slimelab/bitmap/tiles.hpp"
#include "slimelab/cuda/word_builder.cuh"

namespace slimelab::bitmap {

inline constexpr uint32_t kDrawThreads = 128;
inline constexpr uint32_t kExactRowsPerBlock = 8;

/// The blocks of draw_repeats() that must fit on a multiprocessor. Five leave a thread 96
/// registers: 73 for its Classes, and the rest for the draws.
inline constexpr uint32_t kResidentDrawBlocks = 5;

/// What decides which chunks are slime. The pointers are to device memory.
struct Source {
  View<SeedRun> seeds;
  Salt salt;
  const uint32_t* bedrock_table = nullptr;  ///< of a bedrock::CudaTable, under that rule
};

/// seed + F(x) for the four columns of chunks in a word. Terms are *lifted*: shifted left by 16
/// bits, so that upper() gives the bits 16 to 47 that a draw needs (see draws.hpp).
struct ColumnTerms {
  uint64_t terms[kWordWidth];

  __device__ ColumnTerms(int64_t seed, uint32_t x) {
#pragma unroll
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) terms[dx] = lifted_column(seed, x + dx);
  }
};

/// For the rare word in which Java draws again. It is kept out of the loop that calls it.
__attribute__((noinline)) __device__ inline uint32_t redrawn_word(ColumnTerms columns,
                                                                  const uint64_t* rows, Salt salt) {
  return careful_word(columns.terms, rows, salt);
}

/// A word by the exact rule, from the lifted terms of its columns and its eight rows.
__device__ inline uint32_t exact_word(const ColumnTerms& columns, const uint64_t* rows, Salt salt) {
  cuda::WordBuilder word;
  uint32_t largest = 0;
#pragma unroll
  for (uint32_t bit = 0; bit < kWordBits; ++bit) {
    const uint32_t draw = long_draw(columns.terms[bit % kWordWidth] + rows[bit / kWordWidth], salt);
    word.set_if(is_slime_draw(draw), bit);
    largest = max(largest, draw);
  }
  return largest < kFirstRedrawnDoubled ? word.word() : redrawn_word(columns, rows, salt);
}

/// Draws a tile without repeats, by the exact rule. The grid's x and y are columns and rows of
/// words. It is a template so that several files of a plugin may include it.
template <class = void>
__global__ void __launch_bounds__(kDrawThreads)
    draw_exact(Tile tile, Source source, Bitmap bitmap) {
  __shared__ uint64_t rows[kExactRowsPerBlock * kWordHeight];
  const uint32_t top = blockIdx.y * kExactRowsPerBlock;
  if (threadIdx.x < kExactRowsPerBlock * kWordHeight) {
    rows[threadIdx.x] = lifted_row(tile.z.at(0, top * kWordHeight + threadIdx.x));
  }
  __syncthreads();

  const uint32_t column = blockIdx.x * kDrawThreads + threadIdx.x;
  if (column >= bitmap.columns) return;
  const ColumnTerms columns(seed_at(source.seeds, tile.seed_index(column)),
                            tile.x.at(0, tile.offset_of(column)));
  const uint32_t count = min(kExactRowsPerBlock, tile.rows() - top);
#pragma unroll 1
  for (uint32_t row = 0; row < count; ++row) {
    bitmap.words[bitmap.index(column, top + row)] =
        exact_word(columns, rows + row * kWordHeight, source.salt);
  }
}

/// Compares two rough fifths at once. Each fills its half of the result if it means slime.
template <Leaning kLeaning>
__device__ uint32_t rough_masks(uint32_t low_fifth, uint32_t high_fifth) {
  constexpr uint32_t kUpperHalves = 0x7632;
  uint32_t masks = 0;
  asm("set.ge.u32.f16x2 %0, %1, %2;"
      : "=r"(masks)
      : "r"(__byte_perm(low_fifth, high_fifth, kUpperHalves)),
        "r"(least_rough_fifth(kLeaning) * 0x10001));
  return masks;
}

/// The 32 classes of a word, each on the side of a pair where its draw is even.
///
/// Between calls of move(), for the class at `bit` in column dx of the word,
///
///   columns_[bit] = a constant + (its bit in goes_east_ ? west_[dx] : east_[dx]).
///
/// That is, a class stands on the side that it will leave next. So a move needs no copy of the
/// constants, which would take 32 more registers: it adds the new side's part less the old side's.
template <Leaning kLeaning>
class Classes {
 public:
  __device__ Classes(int64_t seed, uint32_t x, const uint64_t* rows, Salt salt) {
    const ColumnTerms columns(seed, x);
#pragma unroll
    for (uint32_t bit = 0; bit < kWordBits; ++bit) {
      const uint32_t dx = bit % kWordWidth;
      const Class one = class_of(columns.terms[dx], rows[bit / kWordWidth], salt);
      offsets_[bit] = one.offset + (kIsRough ? kRoughShift : 0);
      columns_[bit] = one.carry + upper(columns.terms[dx]);
      goes_east_ |= one.parity << bit;
      west_[dx] = east_[dx] = changing_part(x + dx);
    }
  }

  /// The classes that the next move puts in the east repeat, as their draw is odd in the west.
  __device__ uint32_t goes_east() const {
    return goes_east_;
  }

  /// Puts each class on its side of the pair that starts at x. All classes change sides each time,
  /// so calls must be for the even and the odd repeat_z in turn, the even first.
  __device__ void move(uint32_t x) {
#pragma unroll
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) {
      const uint32_t west = changing_part(x + dx);
      const uint32_t east = changing_part(x + dx + kPeriod);
      const uint32_t east_to_west = west - east_[dx];
      const uint32_t west_to_east = east - west_[dx];
      west_[dx] = west;
      east_[dx] = east;
#pragma unroll
      for (uint32_t bit = dx; bit < kWordBits; bit += kWordWidth) {
        columns_[bit] += (goes_east_ >> bit & 1) != 0 ? west_to_east : east_to_west;
      }
    }
    goes_east_ = ~goes_east_;
  }

  /// A layer's word, from the upper halves of its rows' terms.
  __device__ uint32_t layer(const uint32_t* rows, Salt salt) const {
    const auto fifth = [&](uint32_t bit) {
      return fifth_of_draw(columns_[bit] + rows[bit / kWordWidth], offsets_[bit], salt);
    };
    if constexpr (kIsRough) {
      uint32_t sum = 0;  // of masks, and so 0xFFFF times the word
#pragma unroll
      for (uint32_t bit = 0; bit < 16; ++bit)
        sum += rough_masks<kLeaning>(fifth(bit), fifth(bit + 16)) << bit;
      constexpr auto kInverse = static_cast<uint32_t>(inverse_of(0xFFFF));
      return sum * kInverse;
    } else {
      cuda::WordBuilder word;
#pragma unroll
      for (uint32_t bit = 0; bit < kWordBits; ++bit) word.set_if(fifth(bit) <= kLargestFifth, bit);
      return word.word();
    }
  }

 private:
  static constexpr bool kIsRough = kLeaning != Leaning::kNeither;

  uint32_t offsets_[kWordBits];  ///< Class::offset
  uint32_t columns_[kWordBits];  ///< the upper half of the column's term, plus Class::carry
  uint32_t west_[kWordWidth], east_[kWordWidth];  ///< the last move's changing parts
  uint32_t goes_east_ = 0;
};

/// Draws a tile's layers by first draws alone. The grid's x and y are columns and rows of words.
/// The usual salt has a kernel of its own, in which it is a constant and takes no register.
template <Leaning kLeaning, bool kIsSalted>
__global__ void __launch_bounds__(kDrawThreads, kResidentDrawBlocks)
    draw_repeats(Tile tile, Source source, Bitmap bitmap) {
  const Salt salt = kIsSalted ? source.salt : Salt{};
  __shared__ uint64_t first_rows[kWordHeight];
  alignas(16) __shared__ uint32_t upper_rows[kMostRepeats][kWordHeight];
  for (uint32_t i = threadIdx.x; i < tile.z.repeats * kWordHeight; i += kDrawThreads) {
    const uint64_t term =
        lifted_row(tile.z.at(i / kWordHeight, blockIdx.y * kWordHeight + i % kWordHeight));
    if (i < kWordHeight) first_rows[i] = term;
    upper_rows[i / kWordHeight][i % kWordHeight] = upper(term);
  }
  __syncthreads();

  const uint32_t column = blockIdx.x * kDrawThreads + threadIdx.x;
  if (column >= bitmap.columns) return;
  const auto x = static_cast<uint32_t>(tile.x.at(0, tile.offset_of(column)));
  const uint32_t word = bitmap.index(column, blockIdx.y);
  Classes<kLeaning> classes(seed_at(source.seeds, tile.seed_index(column)), x, first_rows, salt);
  bitmap.words[bitmap.parities + word] = classes.goes_east();

  for (uint32_t pair = 0; pair < tile.pairs(); ++pair) {
#pragma unroll 1
    for (uint32_t first_z = 0; first_z < 2; ++first_z) {
      classes.move(x + 2 * pair * kPeriod);
      uint32_t out = word + (pair * tile.z.repeats + first_z) * bitmap.layer_words;
#pragma unroll 1
      for (uint32_t repeat_z = first_z; repeat_z < tile.z.repeats; repeat_z += 2) {
        bitmap.words[out] = classes.layer(upper_rows[repeat_z], salt);
        out += 2 * bitmap.layer_words;
      }
    }
  }
}

}  // namespace slimelab::bitmap
