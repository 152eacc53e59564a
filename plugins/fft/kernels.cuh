// The passes between cuFFT's transforms. Each reads or writes a batch of tiles once, with a warp on
// neighbouring columns, so memory sets their speed. The transforms work in place, which keeps a
// tile in the second-level cache from its fill to its peaks.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fft/tile.hpp"
#include "slimelab/cuda/thread_sink.cuh"
#include "slimelab/cuda/warp.cuh"
#include "slimelab/rule.hpp"

namespace slimelab::fft {

using cuda::kWarpSize;
using cuda::kWholeWarp;

inline constexpr uint32_t kThreads = 256;
inline constexpr uint32_t kRowsPerThread = 16;

/// What one thread takes of a batch: a few rows of one column of one tile.
struct Segment {
  uint32_t slot, column, row, rows;
  size_t offset;  ///< of its first value in the batch's memory
};

/// Tiles that lie one after another in memory. A query's last batch may have empty slots.
struct Batch {
  Shape shape;
  TileList tiles;
  uint64_t first_tile;
  uint32_t filled, slots;

  SLIMELAB_HD uint32_t rows_per_thread() const {
    return shape.height < kRowsPerThread ? shape.height : kRowsPerThread;
  }

  uint32_t blocks() const {
    return ceil_div<size_t>(slots * shape.chunks() / rows_per_thread(), kThreads);
  }

  __device__ Segment segment(uint32_t block) const {
    const uint32_t thread = block * kThreads + threadIdx.x;
    const uint32_t column = thread % shape.width;
    const uint32_t line = thread / shape.width * rows_per_thread();
    return {line / shape.height, column, line % shape.height, rows_per_thread(),
            size_t{line} * shape.pitch() + column};
  }
};

template <class Real>
__global__ void __launch_bounds__(kThreads) draw_cells(View<Cell> cells, Shape shape, Real* image) {
  for (uint32_t i = threadIdx.x; i < cells.size; i += kThreads) draw(cells[i], shape, image);
}

/// Writes the bitmaps. Empty slots get the last tile again, as they are transformed too.
template <class Real>
__global__ void __launch_bounds__(kThreads) fill(Batch batch, Salt salt, Real* images) {
  const Segment segment = batch.segment(blockIdx.x);
  if (segment.slot >= batch.slots) return;
  const Tile tile = batch.tiles[batch.first_tile + std::min(segment.slot, batch.filled - 1)];
  const uint64_t base = static_cast<uint64_t>(tile.seed) + x_term(tile.anchors.x0 + segment.column);
  for (uint32_t i = 0; i < segment.rows; ++i) {
    images[segment.offset + i * batch.shape.pitch()] =
        is_slime(base + z_term(tile.anchors.z0 + segment.row + i), salt);
  }
}

/// Multiplies `count` values of the tiles' spectra by the stencil's, which repeats for each tile.
template <class Real>
__global__ void __launch_bounds__(kThreads)
    multiply(const Complex<Real>* tiles, uint32_t count, View<Complex<Real>> stencil,
             Complex<Real>* products) {
  const uint32_t i = blockIdx.x * kThreads + threadIdx.x;
  if (i < count) products[i] = tiles[i] * stencil[i % stencil.size];
}

/// Raises `*largest` to the largest value of the warp. Floats from 0 up are ordered as their bits.
/// Reading it first spares nearly all warps the atomic operation.
__device__ inline void gather_largest(float value, float* largest) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value = fmaxf(value, __shfl_xor_sync(kWholeWarp, value, distance));
  }
  if (cuda::lane() == 0 && value > *static_cast<volatile float*>(largest)) {
    atomicMax(reinterpret_cast<int*>(largest), __float_as_int(value));
  }
}

/// The exact score of this lane's anchor, if it is `wanted`. Few lanes have a peak, so the whole
/// warp shares out the cells of each in turn.
__device__ inline int32_t score_together(View<Cell> cells, Salt salt, bool wanted, int64_t seed,
                                         int32_t x, int32_t z) {
  const uint32_t lane = cuda::lane();
  int32_t own_score = 0;
  for (uint32_t lanes = __ballot_sync(kWholeWarp, wanted); lanes != 0; lanes &= lanes - 1) {
    const int owner = __ffs(static_cast<int>(lanes)) - 1;
    const int64_t peak_seed = __shfl_sync(kWholeWarp, seed, owner);
    const int32_t peak_x = __shfl_sync(kWholeWarp, x, owner);
    const int32_t peak_z = __shfl_sync(kWholeWarp, z, owner);
    int32_t score = 0;
    for (uint32_t i = lane; i < cells.size; i += kWarpSize) {
      score += score_at({&cells[i], 1}, peak_seed, peak_x, peak_z, salt);
    }
    for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
      score += __shfl_xor_sync(kWholeWarp, score, distance);
    if (static_cast<int>(lane) == owner) own_score = score;
  }
  return own_score;
}

template <class Real>
__global__ void __launch_bounds__(kThreads)
    find_peaks(Batch batch, uint32_t first_block, const Real* __restrict__ scores, PeakCheck check,
               float* largest_error, cuda::HitWriter out) {
  const Segment segment = batch.segment(first_block + blockIdx.x);
  const Tile tile = batch.tiles[batch.first_tile + std::min(segment.slot, batch.filled - 1)];
  const bool has_anchors = segment.slot < batch.filled && segment.column < tile.anchors.width;
  const int32_t rows =
      has_anchors ? std::min<int64_t>(segment.rows, tile.anchors.height - segment.row) : 0;
  const auto value_at = [&](int32_t i) { return scores[segment.offset + i * batch.shape.pitch()]; };

  // Peaks are rare, and a first loop without branches lets all its loads overlap.
  float error = 0;
  bool has_peak = false;
#pragma unroll
  for (int32_t i = 0; i < static_cast<int32_t>(kRowsPerThread); ++i) {
    const Real value = i < rows ? value_at(i) : 0;
    error = fmaxf(error, rounding_error(value));
    has_peak |= check.is_peak(value);
  }
  gather_largest(error, largest_error);

  if (!__any_sync(kWholeWarp, has_peak)) return;

  cuda::ThreadSink sink(out);
  const int64_t x = tile.anchors.x0 + segment.column;
  for (int32_t i = 0; i < static_cast<int32_t>(segment.rows); ++i) {
    const int64_t z = tile.anchors.z0 + segment.row + i;
    const bool is_peak = i < rows && check.is_peak(value_at(i));
    const int32_t score = score_together(check.cells, check.salt, is_peak, tile.seed, x, z);
    if (is_peak && score >= check.threshold) sink.hit(tile.seed, x, z, score, check.stencil);
  }
  sink.finish();
}

}  // namespace slimelab::fft
