// The kernels that take a list of roots to hits.
//
// A warp solves one root at a time, with the NearTable in shared memory and one value of the other
// bits (see near_table.hpp) in each lane. Roots cluster in a few classes, which is why they come
// from a list: it spreads them over all warps.
#pragma once

#include "slimelab/cuda/thread_sink.cuh"
#include "slimelab/cuda/warp.cuh"

#include "solver/doubling.hpp"
#include "solver/piece.hpp"

namespace slimelab::solver {

using cuda::kWarpSize;
using cuda::kWholeWarp;
using cuda::lane;

constexpr uint32_t kSolveThreads = 512;
static_assert(kOtherValues == kWarpSize && kMostCircleCells <= kWarpSize);

__device__ inline uint32_t warp() {
  return threadIdx.x / kWarpSize;
}

/// Shares out the roots, each `copies` times, and calls visit(root, copy) for this worker's share.
template <class Visit>
__device__ void share_out(View<PackedRoot> roots, uint32_t copies, uint32_t worker,
                          uint32_t workers, Visit visit) {
  for (uint32_t item = 0, copy = worker;; copy += workers) {
    item += copy / copies;
    copy %= copies;
    if (item >= roots.size) return;
    visit(roots[item].unpacked(), copy);
  }
}

/// Calls visit(root's low bits, x, z) for this worker's share of the roots at all their repeats.
template <class Visit>
__device__ void for_each_anchor(View<PackedRoot> roots, const Piece& piece, uint32_t worker,
                                uint32_t workers, Visit visit) {
  const uint32_t repeats = piece.x.repeats * piece.z.repeats;
  if (repeats == 1) {
    for (uint32_t item = worker; item < roots.size; item += workers) {
      const Root root = roots[item].unpacked();
      if (piece.x.repeats_of(root.x) != 0 && piece.z.repeats_of(root.z) != 0)
        visit(root.low, piece.x.at(root.x), piece.z.at(root.z));
    }
    return;
  }
  share_out(roots, repeats, worker, workers, [&](const Root& root, uint32_t repeat) {
    const int64_t x = piece.x.at(root.x, repeat % piece.x.repeats);
    const int64_t z = piece.z.at(root.z, repeat / piece.x.repeats);
    if (x < piece.x.end && z < piece.z.end) visit(root.low, x, z);
  });
}

/// Copies the table into shared memory.
__device__ inline NearTable in_shared_memory(const NearTable& table) {
  __shared__ uint64_t masks[NearTable::kSize];
  for (uint32_t i = threadIdx.x; i < NearTable::kSize; i += blockDim.x) masks[i] = table.masks[i];
  __syncthreads();
  return {masks};
}

/// Each lane works out one cell.
__device__ inline View<CircleCell> put_on_circle(CircleCell* cells, const Search& search,
                                                 uint32_t root, int64_t x, int64_t z) {
  __syncwarp();
  if (lane() < search.circle_cells()) {
    cells[lane()] = circle_cell(root, search.pattern.offset(lane(), x, z));
  }
  __syncwarp();
  return {cells, search.circle_cells()};
}

/// Finishes a rough middle from each lane that has one. The few that lead to hits lead to very
/// many, so the warp shares out those.
__device__ inline void finish_by_warp(const Search& search, uint32_t root, bool has_rough,
                                      uint32_t rough, View<CircleCell> cells, int64_t x, int64_t z,
                                      cuda::ThreadSink& sink) {
  const bool suits = has_rough && suits_all(cells, rough);
  if (!search.method.many_tops) {
    if (suits) search.finish(root, rough, cells, x, z, sink);
    return;
  }
  for (uint32_t lanes = __ballot_sync(kWholeWarp, suits); lanes != 0; lanes &= lanes - 1) {
    const uint32_t chosen = __shfl_sync(kWholeWarp, rough, __ffs(lanes) - 1);
    search.finish(root, chosen, cells, x, z, sink, {lane(), kWarpSize});
  }
}

/// Finishes each rough middle of a box at one anchor. `cells` is room for the circle.
template <class AnyBox>
__device__ void finish_box(const Search& search, uint32_t root, const AnyBox& box, int64_t x,
                           int64_t z, CircleCell* cells, cuda::ThreadSink& sink) {
  const View<CircleCell> circle = put_on_circle(cells, search, root, x, z);
  for (uint32_t first = 0; first < box.size(); first += kWarpSize) {
    const uint32_t i = first + lane();
    finish_by_warp(search, root, i < box.size(), box[i], circle, x, z, sink);
  }
}

/// With few seeds in the ranges, a thread tries all that end in a root.
__global__ void __launch_bounds__(kSolveThreads)
    walk_roots(Search search, NearTable /*table*/, View<PackedRoot> roots, Piece piece,
               cuda::HitWriter out) {
  cuda::ThreadSink sink(out);
  for_each_anchor(roots, piece, blockIdx.x * kSolveThreads + threadIdx.x, gridDim.x * kSolveThreads,
                  [&](uint32_t root, int64_t x, int64_t z) { search.walk(root, x, z, sink); });
  sink.finish();
}

/// A mask of the values of bits 9 to 14 that keep all cells near the pivot. It looks up four cells
/// between tests for an empty mask.
__device__ inline uint64_t near_all(const NearTable& table, View<CircleCell> cells,
                                    uint32_t bits0to8) {
  const CircleCell pivot = cells[0];
  uint64_t mask = ~uint64_t{0};
  uint32_t i = 1;
  for (; i + 4 <= cells.size && mask != 0; i += 4) {
    for (uint32_t j = 0; j < 4; ++j) mask &= table.near(pivot, cells[i + j], bits0to8);
  }
#pragma unroll 1
  for (; i < cells.size && mask != 0; ++i) mask &= table.near(pivot, cells[i], bits0to8);
  return mask;
}

/// How many of the warp's first `count` lanes have a higher key, or the same and come earlier.
template <uint32_t kBits>
__device__ uint32_t rank_among(uint32_t key, uint32_t count) {
  uint32_t higher = 0;
  uint32_t same = kWholeWarp >> (kWarpSize - count);
#pragma unroll
  for (uint32_t bit = 1U << (kBits - 1); bit != 0; bit /= 2) {
    const uint32_t ones = __ballot_sync(kWholeWarp, (key & bit) != 0);
    const uint32_t own = (key & bit) != 0 ? kWholeWarp : 0;
    higher |= same & ones & ~own;
    same &= ~(ones ^ own);
  }
  return __popc(higher | (same & ((1U << lane()) - 1)));
}

/// As passes_doubled(), with a nibble in each lane. One half of the warp goes forwards through the
/// cells and the other backwards, until they meet. `sorted` is room for the cells.
__device__ inline bool passes_doubled_by_warp(const Search& search, uint32_t root, int64_t x,
                                              int64_t z, DoubledCell* sorted) {
  const uint32_t cells = search.circle_cells();
  const DoubledCell own =
      DoubledCell::of(circle_cell(root, search.pattern.offset(min(lane(), cells - 1), x, z)));
  const uint32_t place = rank_among<11>(own.carry_order(), cells);
  if (lane() < cells) sorted[place] = own;
  __syncwarp();

  const bool goes_forwards = lane() < kNibbles;
  const DoubledCell* next = goes_forwards ? sorted : sorted + cells - 1;
  ArcStarts starts;
#pragma unroll
  for (uint32_t i = 0; i < kMostCircleCells / 2; ++i, next += goes_forwards ? 1 : -1) {
    if (2 * i >= kFewestCellsToDouble && 2 * i >= cells) break;
    starts.add(*next, lane() % kNibbles, goes_forwards ? 1 : 0);
  }
  return __any_sync(kWholeWarp,
                    (starts.same & __shfl_xor_sync(kWholeWarp, starts.either(), kNibbles)) != 0);
}

/// Solves each root at each anchor on its own. A multiprocessor runs 1024 threads of it: in two
/// blocks, or in one if it has no room for two tables.
template <uint32_t kBlocks>
__global__ void __launch_bounds__(2 * kSolveThreads / kBlocks, kBlocks)
    solve_apart(Search search, NearTable in_global_memory, View<PackedRoot> roots, Piece piece,
                cuda::HitWriter out) {
  constexpr uint32_t kSolveWarps = 2 * kSolveThreads / kBlocks / kWarpSize;
  __shared__ CircleCell all_cells[kSolveWarps][kMostCircleCells];
  __shared__ DoubledCell all_doubled[kSolveWarps][kMostCircleCells];
  const NearTable table = in_shared_memory(in_global_memory);
  const auto solve = [&](uint32_t root, int64_t x, int64_t z) {
    if (search.circle_cells() >= kFewestCellsToDouble &&
        !passes_doubled_by_warp(search, root, x, z, all_doubled[warp()]))
      return;
    cuda::ThreadSink sink(out);
    const View<CircleCell> cells = put_on_circle(all_cells[warp()], search, root, x, z);
#pragma unroll 1
    for (uint32_t count = 0; count < kCounts; ++count) {
      const uint32_t bits0to8 = join_bits0to8(lane(), count);
      for (uint64_t left = near_all(table, cells, bits0to8); __any_sync(kWholeWarp, left != 0);) {
        const bool has_rough = left != 0;
        const uint32_t rough = has_rough ? take_rough(left, bits0to8) : 0;
        finish_by_warp(search, root, has_rough, rough, cells, x, z, sink);
      }
    }
    sink.finish();
  };
  for_each_anchor(roots, piece, warp() * gridDim.x + blockIdx.x, gridDim.x * kSolveWarps, solve);
}

}  // namespace slimelab::solver
