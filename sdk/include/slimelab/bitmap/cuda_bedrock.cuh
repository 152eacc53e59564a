// Draws a tile's bitmap by Bedrock Edition's rule on the GPU. A thread owns a column of words, and
// reads a *stretch* of 256 rows of its four columns of chunks from the table.
#pragma once

#include <cstdint>

#include "slimelab/bedrock/table.hpp"
#include "slimelab/bitmap/cuda_draw.cuh"

namespace slimelab::bitmap {

inline constexpr uint32_t kStretch = 256;
inline constexpr uint32_t kStretchRows = kStretch / kWordHeight;  // of words

/// The stretch of a column that starts at `top`, and the 32 rows after it.
struct Stretch {
  uint32_t groups[kStretch / 32 + 1];

  __device__ void load(const uint32_t* table, int64_t x, int64_t top) {
    const uint32_t number = bedrock_key(x, 0);
#pragma unroll
    for (uint32_t first = 0; first < kStretch / 32; first += 4) {
      uint4 four =
          __ldg(reinterpret_cast<const uint4*>(table) + bedrock_key(x, top + 32 * first) / 128);
      if ((number & 32) != 0) four = {four.y, four.x, four.w, four.z};
      if ((number & 64) != 0) four = {four.z, four.w, four.x, four.y};
      groups[first] = four.x;
      groups[first + 1] = four.y;
      groups[first + 2] = four.z;
      groups[first + 3] = four.w;
    }
    groups[kStretch / 32] = __ldg(table + bedrock_key(x, top + kStretch) / 32);
#pragma unroll
    for (uint32_t& group : groups) bedrock::shuffle(group, number);
  }
};

/// The grid's x is columns of words, and its y is stretches. The first starts at or before the
/// tile.
template <class = void>
__global__ void __launch_bounds__(kDrawThreads)
    draw_bedrock(Tile tile, Source source, Bitmap bitmap) {
  const uint32_t column = blockIdx.x * kDrawThreads + threadIdx.x;
  if (column >= bitmap.columns) return;
  const uint32_t before = tile.z.start & (kStretch - 1);
  const int64_t top = tile.z.start - before + blockIdx.y * kStretch;
  Stretch stretches[kWordWidth];
#pragma unroll
  for (uint32_t dx = 0; dx < kWordWidth; ++dx)
    stretches[dx].load(source.bedrock_table, tile.x.at(0, tile.offset_of(column) + dx), top);

  const uint32_t rows = tile.rows();
  const uint32_t first_row = blockIdx.y * kStretchRows - before / kWordHeight;  // may wrap
#pragma unroll
  for (uint32_t i = 0; i < kStretchRows; ++i) {
    uint32_t word = 0;
#pragma unroll
    for (uint32_t dx = 0; dx < kWordWidth; ++dx) {
      const uint32_t* groups = stretches[dx].groups + i / 4;
      word |= column_bits(__funnelshift_r(groups[0], groups[1], before % 8 + i % 4 * 8)) << dx;
    }
    if (first_row + i < rows) bitmap.words[bitmap.index(column, first_row + i)] = word;
  }
}

}  // namespace slimelab::bitmap
