// Searches a tile's bitmap on the GPU. A warp walks down a strip, bounds each row and scores what
// passes. The tensor cores do all the counting, so a bound can follow the stencil's outline to the
// chunk and still cost less than reading the bitmap from memory.
#pragma once

#include <cstdint>

#include "density/cuda_bound.cuh"
#include "density/cuda_score.cuh"

namespace slimelab::density {

inline constexpr uint32_t kSearchThreads = 128;
inline constexpr uint32_t kStripRows = 32;
inline constexpr uint32_t kPrefetchRows = 4;

struct Search {
  MaskView bound, score;
  int32_t least_bound;
  Reporter reporter;
};

/// The grid's x, y and z are the strips' columns, rows and layers.
template <bool kRepeats, template <bool> class Bound>
__global__ void __launch_bounds__(kSearchThreads, 5)
    search_strips(const __grid_constant__ Tile tile, const __grid_constant__ Bitmap bitmap,
                  const __grid_constant__ Search search) {
  __shared__ Scratch scratch[kSearchThreads / kWarp];
  const uint32_t left = blockIdx.x * kSearchThreads + threadIdx.x - lane();
  if (left >= bitmap.row_step) return;
  const uint32_t top = blockIdx.y * kStripRows;
  const uint32_t bottom = min(top + kStripRows, tile.anchor_rows());

  const Strip<kRepeats> strip(tile, bitmap, left, blockIdx.z * kStripLayers<kRepeats>);
  const uint32_t end = bottom + tile.window.rows - 1;  // of the rows that it reads
  uint32_t fetched = top;
  while (fetched < min(top + tile.window.rows + kPrefetchRows, end)) strip.prefetch(fetched++);

  const uint32_t own = strip.own_sheets();
  Bound<kRepeats> bound(strip, search.bound, search.least_bound, top);
  Candidates<kRepeats> candidates(strip, search.score, search.reporter,
                                  scratch[threadIdx.x / kWarp]);
  for (uint32_t row = top; row < bottom; ++row) {
    if (fetched < end) strip.prefetch(fetched++);
    candidates.take(row, bound.passing(row) & own, row + 1 == bottom);
  }
  search.reporter.finish(candidates.counted());
}

}  // namespace slimelab::density
