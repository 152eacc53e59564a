// Peels a tile's bitmap on the GPU. A warp walks down a strip of 32 columns of words, with each
// round's last row in registers. Words with traces wait in a queue until each lane can fill one.
#pragma once

#include <cstdint>

#include "groups/groups.hpp"
#include "slimelab/bitmap/cuda_strip.cuh"
#include "slimelab/cuda/hits.cuh"
#include "slimelab/cuda/warp.cuh"

namespace slimelab::groups {

using cuda::kWarpSize;
using cuda::kWholeWarp;
using cuda::lane;

constexpr uint32_t kPeelWarps = 4, kPeelThreads = kPeelWarps * kWarpSize;
constexpr uint32_t kOwnColumns = kWarpSize - 2;  ///< the outer lanes only lend their words
constexpr uint32_t kRowsAtOnce = 4;
constexpr uint32_t kPeelRows = 96 * kRowsAtOnce - 1;  ///< of anchors, for a warp

/// The words past a bitmap's end that a warp may read. They never decide anything.
inline size_t peel_overrun(const Tile& tile) {
  return (tile.rows() + kRowsAtOnce) * bitmap::kStripColumns;
}

struct Peeling {
  TraceOffset offset;
  View<SeedRun> seeds;
  Salt salt;
  int32_t threshold;
};

/// One sheet of a strip.
class Peeler {
 public:
  /// Takes a lane's word of the next row, and returns its traces.
  __device__ uint32_t next(uint32_t word, uint32_t rounds) {
#pragma unroll
    for (uint32_t round = 0; round < kMostRounds; ++round) {
      if (round >= rounds) break;
      const uint32_t own = raised(above_[round], word, 1);
      const uint32_t left = peeled_word(above_[round], word, __shfl_up_sync(kWholeWarp, own, 1),
                                        __shfl_down_sync(kWholeWarp, own, 1));
      above_[round] = word;
      word = left;
    }
    return word;
  }

 private:
  uint32_t above_[kMostRounds] = {};
};

struct alignas(8) TracedWord {
  bitmap::StripWord place;
  uint32_t traces;
};

/// It is kept out of the loop that calls it.
__attribute__((noinline)) __device__ inline void fill(Anchors anchors, uint32_t traces,
                                                      const Peeling& peeling,
                                                      const cuda::HitWriter& out) {
  const int64_t seed = seed_at(peeling.seeds, anchors.seed_index);
  flood_word(traces & anchors.bits, seed, anchors.x + TraceOffset::x(),
             anchors.z + peeling.offset.z(), peeling.salt, peeling.threshold,
             [&](int32_t x, int32_t z) { out.push(seed, x, z, 0); });
}

/// Along the grid's x, warps go by column and then by layer. The grid's y is rows. A world takes
/// all rounds, and has a kernel in which their number is a constant.
template <bool kRepeats, bool kAllRounds>
__global__ void __launch_bounds__(kPeelThreads)
    peel_strips(const __grid_constant__ Tile tile, const __grid_constant__ bitmap::Bitmap bitmap,
                const __grid_constant__ Peeling peeling,
                const __grid_constant__ cuda::HitWriter out) {
  __shared__ TracedWord queues[kPeelWarps][(2 * kRowsAtOnce + 1) * kWarpSize];
  TracedWord* queue = queues[threadIdx.x / kWarpSize];
  const uint32_t index = blockIdx.x * kPeelWarps + threadIdx.x / kWarpSize;
  const uint32_t left = index / tile.layers() * kOwnColumns;
  if (left >= tile.columns()) return;
  const bitmap::Strip<kRepeats> strip(tile, bitmap, left, index % tile.layers());
  const bool is_own = lane() - 1 < kOwnColumns && tile.has_anchors(left + lane() - 1);
  const uint32_t top = blockIdx.y * kPeelRows;
  const uint32_t bottom = min(top + kPeelRows, tile.anchor_rows());

  Peeler peelers[2];
  uint32_t queued = 0;
  for (uint32_t first = top; first <= bottom; first += kRowsAtOnce) {
    uint32_t words[2][kRowsAtOnce];
    strip.load_column(first, 0, words[0], words[1]);
#pragma unroll
    for (uint32_t i = 0; i < kRowsAtOnce; ++i) {
#pragma unroll
      for (uint32_t parity = 0; parity < (kRepeats ? 2 : 1); ++parity) {
        const uint32_t traces = peelers[parity].next(
            words[parity][i], kAllRounds ? kMostRounds : peeling.offset.rounds);
        const cuda::Vote vote(is_own && traces != 0);
        if (!vote.any() || first + i == top) continue;
        if (is_own && traces != 0)
          queue[queued + vote.rank()] = {
              {static_cast<uint16_t>(first + i - 1), static_cast<uint8_t>(lane() - 1),
               static_cast<uint8_t>(parity)},
              traces};
        queued += vote.count();
      }
    }
    while (queued >= (first + kRowsAtOnce > bottom ? 1 : kWarpSize)) {
      const uint32_t count = min(queued, kWarpSize);
      queued -= count;
      __syncwarp();
      if (lane() < count)
        fill(strip.anchors(queue[queued + lane()].place), queue[queued + lane()].traces, peeling,
             out);
      __syncwarp();
    }
  }
}

}  // namespace slimelab::groups
