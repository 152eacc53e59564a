// The tensor cores' product of bit matrices: 16 rows and 8 masks of 256 bits each give 16 x 8
// counts of the bits that a row and a mask share.
//
// A warp is 8 *quads* of 4 lanes. Quad g holds rows g and g + 8 and mask g, two words of each in a
// lane. Lane t of the quad receives the counts of its quad's rows under masks 2t and 2t + 1.
#pragma once

#include <cstdint>

#include "density/bitmap.hpp"
#include "slimelab/bitmap/cuda_strip.cuh"
#include "slimelab/cuda/warp.cuh"

namespace slimelab::density {

using cuda::kWarpSize;
using cuda::kWholeWarp;
using cuda::lane;

inline constexpr uint32_t kProductWords = 8;  // in a row or a mask
inline constexpr uint32_t kProductMasks = 8;
inline constexpr uint32_t kProductRows = 16;

/// A lane's share of a product, by row and by mask.
struct Counts {
  int32_t of[2][2];

  __device__ static Counts all(int32_t value) { return {{{value, value}, {value, value}}}; }

  __device__ void scale(int32_t factor, int32_t addend) {
#pragma unroll
    for (uint32_t i = 0; i < 4; ++i) of[i / 2][i % 2] = of[i / 2][i % 2] * factor + addend;
  }

  __device__ int32_t largest() const {
    return max(max(of[0][0], of[0][1]), max(of[1][0], of[1][1]));
  }

  __device__ void add(const Counts& other, int32_t weight) {
#pragma unroll
    for (uint32_t i = 0; i < 4; ++i) of[i / 2][i % 2] += weight * other.of[i / 2][i % 2];
  }
};

#if __CUDA_ARCH__ >= 800

/// Adds a product to `counts`.
__device__ inline Counts product(uint2 row, uint2 later_row, uint2 mask, Counts counts) {
  asm volatile(
      "mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc"
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(counts.of[0][0]), "+r"(counts.of[0][1]), "+r"(counts.of[1][0]), "+r"(counts.of[1][1])
      : "r"(row.x), "r"(later_row.x), "r"(row.y), "r"(later_row.y), "r"(mask.x), "r"(mask.y));
  return counts;
}

#else  // Turing multiplies a quarter as much at once, and counts the bits that differ.

__device__ inline void add_differences(int32_t (&counts)[2], uint32_t row, uint32_t mask) {
  asm volatile(
      "mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.xor.popc {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+r"(counts[0]), "+r"(counts[1])
      : "r"(row), "r"(mask));
}

/// Over 128 bits, 2 |a and b| = |a| + |b| + |a xor not b| - 128.
__device__ inline void add_shared(int32_t (&counts)[2], uint32_t row, uint32_t mask) {
  int32_t doubled[2] = {-128, -128};
  add_differences(doubled, 0, mask);
  add_differences(doubled, row, 0);
  add_differences(doubled, row, ~mask);
  counts[0] += doubled[0] >> 1;
  counts[1] += doubled[1] >> 1;
}

__device__ inline Counts product(uint2 row, uint2 later_row, uint2 mask, Counts counts) {
  add_shared(counts.of[0], row.x, mask.x);
  add_shared(counts.of[0], row.y, mask.y);
  add_shared(counts.of[1], later_row.x, mask.x);
  add_shared(counts.of[1], later_row.y, mask.y);
  return counts;
}

#endif

}  // namespace slimelab::density
