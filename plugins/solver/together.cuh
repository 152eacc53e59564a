// The kernel that solves a root at all its repeats along x (see boxes.hpp).
//
// A warp takes one root in one row of anchors, and shares out each stage in its own way:
//   1. Each lane counts through bits 4 to 7 for one value of the other bits, and finds where
//      boxes start.
//   2. Those wait in a queue until each lane can measure one.
//   3. For each box that suits the lead, each lane tests two repeats.
//   4. For the rare repeat that is left, each lane finishes some of the box's rough middles.
#pragma once

#include "solver/boxes.hpp"
#include "solver/solve.cuh"

namespace slimelab::solver {

constexpr uint32_t kRowsPerTask = 8;      ///< repeats along z that share their RepeatOffsets
constexpr uint32_t kCellsBeforeLook = 4;  ///< fewer hardly ever rule out all repeats
static_assert(kMostRepeats == 2 * kWarpSize);

/// The RepeatOffsets of a warp, in its shared memory. A lane reads only what it wrote: its own two
/// repeats, one in each half. That leaves registers for as many warps as a block can have.
struct SharedOffsets {
  static constexpr uint32_t kMostWarps = 32;
  using Stored = RepeatOffsets;

  RepeatOffsets& stored;

  __device__ SharedOffsets(Stored& place, const Pattern& pattern, int64_t x) : stored(place) {
    stored.set(pattern, x, lane());
    stored.set(pattern, x, lane() + kWarpSize);
  }

  __device__ CircleCell moved(const CircleCell& cell, uint32_t i, uint32_t half) const {
    return stored.moved(cell, i, lane() + half * kWarpSize);
  }
};

/// The same in registers. A warp then needs a third of the shared memory, which is what limits the
/// warps on a card with 64 KB or 100 KB.
struct RegisterOffsets {
  static constexpr uint32_t kMostWarps = 20;  // leaves a thread 96 registers
  struct Stored {};

  uint32_t added[RepeatOffsets::kMostCells][2] = {};

  __device__ RegisterOffsets(Stored& /*place*/, const Pattern& pattern, int64_t x) {
#pragma unroll
    for (uint32_t i = 0; i < RepeatOffsets::kMostCells; ++i) {
      if (i >= RepeatOffsets::cells(pattern)) continue;
      added[i][0] = RepeatOffsets::added_by(pattern, x, lane(), i);
      added[i][1] = RepeatOffsets::added_by(pattern, x, lane() + kWarpSize, i);
    }
  }

  __device__ CircleCell moved(const CircleCell& cell, uint32_t i, uint32_t half) const {
    return {cell.offset + added[i][half], cell.base};
  }
};

/// One warp's shared memory.
template <class Offsets>
struct Workspace {
  typename Offsets::Stored offsets;
  CircleCell first_cells[kMostCircleCells];  ///< at repeat 0
  CircleCell cells[kMostCircleCells];
  Box boxes[kWarpSize];
  uint32_t queue[2 * kWarpSize];
};

/// One root at `repeats` repeats, from the anchor (x, z) on. The whole warp calls each function.
template <class Offsets>
struct Together {
  const Search& search;
  Workspace<Offsets>& space;
  const Offsets& offsets;
  cuda::ThreadSink& sink;
  uint32_t root, repeats;
  int64_t x, z;

  __device__ View<CircleCell> lead() const { return {space.first_cells, search.pattern.lead}; }

  __device__ void solve(const NearTable& table) const {
    put_on_circle(space.first_cells, search, root, x, z);
    uint32_t queued = 0;
    for (uint32_t count = 0; __any_sync(kWholeWarp, count < kCounts);) {
      const uint32_t bits0to8 = join_bits0to8(lane(), count);
      const uint64_t starts = count < kCounts ? box_starts(table, lead(), bits0to8) : 0;
      count += room_in<Bits<4, 7>>(lead(), bits0to8);
      queued = enqueue(queued, bits0to8, starts);
    }
    if (queued != 0) measure(0, queued);
  }

  /// Queues the boxes that start in a mask, measures them when there is one for each lane, and
  /// returns the new length of the queue.
  __device__ uint32_t enqueue(uint32_t queued, uint32_t bits0to8, uint64_t starts) const {
    while (true) {
      const cuda::Vote vote(starts != 0);
      if (!vote.any()) return queued;
      const uint32_t slot = queued + vote.rank();
      if (starts != 0) space.queue[slot] = take_rough(starts, bits0to8);
      queued += vote.count();
      if (queued >= kWarpSize) measure(queued -= kWarpSize, kWarpSize);
    }
  }

  __device__ void measure(uint32_t first, uint32_t boxes) const {
    __syncwarp();
    const Box own(lead(), space.queue[first + min(lane(), boxes - 1)]);
    space.boxes[lane()] = own;
    __syncwarp();
    uint32_t suited = __ballot_sync(kWholeWarp, lane() < boxes && own.suits_lead());
    for (; suited != 0; suited &= suited - 1) try_repeats(space.boxes[__ffs(suited) - 1]);
  }

  __device__ void try_repeats(const Box box) const {
    bool low = lane() < repeats;
    bool high = lane() + kWarpSize < repeats;
#pragma unroll
    for (uint32_t i = 0; i < RepeatOffsets::kMostCells; ++i) {
      if (i == RepeatOffsets::cells(search.pattern)) break;
      const CircleCell cell = space.first_cells[search.pattern.lead + i];
      low &= box.may_suit(offsets.moved(cell, i, 0));
      high &= box.may_suit(offsets.moved(cell, i, 1));
      if (i + 1 >= kCellsBeforeLook && !__any_sync(kWholeWarp, low || high)) return;
    }
    uint64_t left = uint64_t{__ballot_sync(kWholeWarp, high)} << kWarpSize;
    left |= __ballot_sync(kWholeWarp, low);
    while (left != 0)
      finish_box(search, root, box, x + take_bit(left) * kPeriodX, z, space.cells, sink);
  }
};

/// Needs a Workspace of dynamic shared memory for each warp.
template <class Offsets>
__global__ void __launch_bounds__(Offsets::kMostWarps* kWarpSize, 1)
    solve_together(Search search, NearTable in_global_memory, View<PackedRoot> roots, Piece piece,
                   cuda::HitWriter out) {
  extern __shared__ __align__(16) char spaces[];
  auto& space = reinterpret_cast<Workspace<Offsets>*>(spaces)[warp()];
  const NearTable table = in_shared_memory(in_global_memory);
  const uint32_t tasks = ceil_div(piece.z.repeats, kRowsPerTask);
  const auto solve = [&](const Root& root, uint32_t task) {
    const int64_t x = piece.x.at(root.x);
    const uint32_t repeats = piece.x.repeats_of(root.x);
    const Offsets offsets(space.offsets, search.pattern, x);
    for (uint32_t k = task; k < piece.z.repeats_of(root.z); k += tasks) {
      cuda::ThreadSink sink(out);
      const int64_t z = piece.z.at(root.z, k);
      Together<Offsets>{search, space, offsets, sink, root.low, repeats, x, z}.solve(table);
      sink.finish();
    }
  };
  const uint32_t warps = blockDim.x / kWarpSize;
  share_out(roots, tasks, blockIdx.x * warps + warp(), gridDim.x * warps, solve);
}

}  // namespace slimelab::solver
