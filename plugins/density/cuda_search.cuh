// Searches a tile's bitmap on the GPU. A warp walks down a strip, bounds each band and scores what
// passes. `Bounder` and `Scorer` do the counting, on the tensor cores or by integer instructions.
#pragma once

#include <cstdint>

#include "density/cuda_bound.cuh"
#include "density/cuda_report.cuh"

namespace slimelab::density {

inline constexpr uint32_t kSearchThreads = kSearchWarps * kWarpSize;

inline constexpr uint32_t kStripRows = 16 * kBandRows;

/// The words past a bitmap's end that a search may read. They never decide anything.
inline size_t search_overrun(const Tile& tile) {
  return (2 * tile.rows() + kBandRows + kPanelRows) * kStripColumns;
}

struct Search {
  Bounds bounds;
  ScoreStages stages;
  Reporter reporter;
};

/// Along the grid's x, warps go by column and then by layer, so that those of a block share their
/// parities in the cache. The grid's y is rows.
template <bool kRepeats, class Bounder, template <bool> class Scorer>
__global__ void __launch_bounds__(kSearchThreads, Bounder::kResidentBlocks)
    search_strips(const __grid_constant__ Tile tile, const __grid_constant__ Bitmap bitmap,
                  const __grid_constant__ Search search,
                  const __grid_constant__ cuda::HitWriter out) {
  const uint32_t warp = threadIdx.x / kWarpSize;
  const uint32_t index = blockIdx.x * kSearchWarps + warp;
  const uint32_t left = index / tile.layers() * kStripColumns;
  if (left >= bitmap.columns) return;

  const Strip<kRepeats> strip(tile, bitmap, left, index % tile.layers());
  cuda::ThreadSink sink(out);
  Scorer<kRepeats> scorer(strip, search.stages, search.reporter, sink);
  constexpr uint32_t kSheets = kRepeats ? ~0U : 0x55555555;  // both parities, or the even one
  const uint32_t own = tile.has_anchors(left + lane()) ? kSheets : 0;
  const uint32_t bottom = min((blockIdx.y + 1) * kStripRows, tile.anchor_rows());
  for (uint32_t top = blockIdx.y * kStripRows; top < bottom; top += kBandRows) {
    const uint32_t inside = (1U << 2 * min(bottom - top, kBandRows)) - 1;
    const uint32_t passed = Bounder::passing(strip, search.bounds, top);
    scorer.take(top, passed & own & inside, top + kBandRows >= bottom);
  }
  sink.finish();
}

}  // namespace slimelab::density
