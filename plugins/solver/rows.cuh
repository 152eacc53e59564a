// The kernels that work along a row of classes: finding roots, and the redraw pass.
//
// Both have the same shape. A block tests some states in one column, whose offsets are the same all
// along the row, and lists the few that fit. Then it tests each of those against the strips: a warp
// sweeps a long row, and a thread takes 64 classes of a short one.
#pragma once

#include <algorithm>

#include "slimelab/cuda/thread_sink.cuh"
#include "solver/piece.hpp"
#include "solver/sweep.cuh"

namespace slimelab::solver {

constexpr uint32_t kRowThreads = 128;
constexpr uint32_t kStatesPerBlock = 4096;
constexpr uint32_t kFewestRepeatsToShare = 8;  ///< among the lanes of a warp

inline uint32_t blocks_for(const Slice& slice) {
  return ceil_div(slice.end - slice.first, kStatesPerBlock);
}

/// A piece's work for one of these kernels, as units for a pacer: its rows, or its runs of
/// `states`, whichever are more.
struct RowWork {
  using States = Slice Piece::*;

  Piece whole;
  States states;

  bool is_by_row() const { return whole.z.classes >= blocks_for(whole.*states); }
  uint32_t units() const { return std::max(whole.z.classes, blocks_for(whole.*states)); }
  uint32_t blocks_per_unit() const { return std::min(whole.z.classes, blocks_for(whole.*states)); }

  Piece slice(uint32_t first, uint32_t end) const {
    Piece piece = whole;
    const Slice all = whole.*states;
    if (is_by_row()) {
      piece.z = whole.z.only(first, end);
    } else {
      piece.*states = {all.first + first * kStatesPerBlock,
                       std::min(all.first + end * kStatesPerBlock, all.end)};
    }
    return piece;
  }
};

/// Tests two cells at a time, as a warp seldom ends with one.
template <class Column, class State>
__device__ bool allows_all(const Column& column, State state) {
  bool allows = true;
#pragma unroll 1
  for (uint32_t i = 0; i < column.count && allows; i += 2) {
    allows = column.allows(i, state);
    allows &= column.allows(i + 1, state);
  }
  return allows;
}

/// Those of a block's states that fit a column. The list lives in shared memory, and the whole
/// block calls each function.
class Shortlist {
 public:
  /// Lists this block's indices of the slice whose state, state_at(index), the column allows.
  /// Thread 0 may have set the column just before.
  template <class Column, class StateAt>
  __device__ void fill(const Slice& slice, const Column& column, StateAt state_at) {
    const uint32_t first = slice.first + blockIdx.y * kStatesPerBlock;
    if (threadIdx.x == 0) {
      first_ = first;
      count_ = 0;
    }
    __syncthreads();
    const uint32_t size = min(kStatesPerBlock, slice.end - first);
    for (uint32_t i = threadIdx.x; i < size; i += kRowThreads) {
      if (allows_all(column, state_at(first + i))) indices_[atomicAdd(&count_, 1)] = i;
    }
    __syncthreads();
  }

  __device__ bool empty() const { return count_ == 0; }

  /// Gives the cell `held` each listed state, state_at(index), and calls visit(passes, state,
  /// class) for each class where the other cells pass the strips. In a sweep the whole warp makes
  /// each call, with one state.
  template <bool kSweeps, class StateAt, class Visit>
  __device__ void cross(const Strips& strips, const Pattern& pattern, uint32_t held,
                        const Span<kPeriodX>& x, int64_t z, StateAt state_at, Visit visit) {
    if (threadIdx.x < kWarpSize) line_up(strips, pattern, held, x.first, z);
    __syncthreads();
    const View<CellStrip> lined_up{lined_up_, lined_up_count_};
    if constexpr (kSweeps) {
      const uint32_t stretches = Sweep::stretches(x.classes);
      for (uint32_t i = threadIdx.x / kWarpSize; i < count_ * stretches;
           i += kRowThreads / kWarpSize) {
        const auto state = state_at(first_ + indices_[i / stretches]);
        Sweep sweep(x.classes, i % stretches, static_cast<uint32_t>(state));
        sweep.keep(strips.words, lined_up);
        sweep.for_each([&](bool passes, uint32_t index) { visit(passes, state, index); });
      }
    } else {
      const uint32_t words = ceil_div(x.classes, 64U);
      for (uint32_t i = threadIdx.x; i < count_ * words; i += kRowThreads) {
        const auto state = state_at(first_ + indices_[i / words]);
        const uint32_t first = i % words * 64;
        uint64_t left = strips.fits(lined_up, static_cast<uint32_t>(state), first, x.classes);
        while (left != 0) visit(true, state, first + take_bit(left));
      }
    }
    __syncthreads();
  }

 private:
  /// As Strips::line_up(), by one warp.
  __device__ void line_up(const Strips& strips, const Pattern& pattern, uint32_t held, int64_t x,
                          int64_t z) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < pattern.slime && count < kMostStrips; first += kWarpSize) {
      const uint32_t cell = first + lane();
      const bool has_strip = cell < pattern.slime && Strips::has_strip(pattern, cell, held);
      const cuda::Vote vote(has_strip);
      const uint32_t place = count + vote.rank();
      if (has_strip && place < kMostStrips)
        lined_up_[place] = strips.of_cell(pattern, cell, held, x, z);
      count = min(count + vote.count(), kMostStrips);
    }
    __syncwarp();
    const uint32_t padded = ceil_div(count, kStripsPerLook) * kStripsPerLook;
    if (lane() >= count && lane() < padded) lined_up_[lane()] = lined_up_[0];
    lined_up_count_ = padded;
  }

  CellStrip lined_up_[kMostStrips];
  uint32_t lined_up_count_, first_, count_;
  uint16_t indices_[kStatesPerBlock];
};

/// Roots in device memory. A full list still counts.
struct RootWriter {
  PackedRoot* roots;
  uint32_t capacity;
  unsigned long long* count;
  uint32_t first_row;  ///< of the launch, among those of the piece that the list is for
  bool tests_again;    ///< since some slime cell has no strip

  /// Takes a low state that has passed the lead and the strips, in the block's row.
  __device__ void offer(const Pattern& pattern, const Piece& piece, uint32_t low,
                        uint32_t index) const {
    if (tests_again && !is_root(pattern, low, piece.x.at(index), piece.z.at(blockIdx.x))) return;
    const uint64_t slot = atomicAdd(count, 1ULL);
    if (slot < capacity) roots[slot] = PackedRoot({low, index, first_row + blockIdx.x});
  }
};

/// The grid's x and y are rows of classes and runs of low states.
template <bool kSweeps>
__global__ void __launch_bounds__(kRowThreads)
    find_roots(Pattern pattern, const __grid_constant__ Strips even, Piece piece, RootWriter out) {
  __shared__ LeadColumn lead;
  __shared__ Shortlist list;
  const int64_t z = piece.z.at(blockIdx.x);
  const auto low_at = [](uint32_t index) { return low_state(index); };

  if (threadIdx.x == 0) lead.set(pattern, z);
  list.fill(piece.lows, lead, low_at);
  if (list.empty()) return;
  list.cross<kSweeps>(even, pattern, 0, piece.x, z, low_at,
                      [&](bool passes, uint32_t low, uint32_t index) {
                        if (passes) out.offer(pattern, piece, low, index);
                      });
}

/// The grid's x, y and z are rows of anchors, runs of gained states, and families.
template <bool kSweeps>
__global__ void __launch_bounds__(kRowThreads)
    redraw_pass(Search search, const __grid_constant__ Tables tables, const Family* families,
                const uint32_t* members, Piece piece, cuda::HitWriter out) {
  __shared__ FamilyColumn column;
  __shared__ Shortlist list;
  const uint32_t row = blockIdx.x / piece.z.repeats;
  const uint32_t repeat = blockIdx.x % piece.z.repeats;
  if (repeat >= piece.z.repeats_of(row)) return;
  const int64_t z = piece.z.at(row, repeat);
  const Family& family = families[blockIdx.z];
  const auto gained = [&](uint32_t index) { return tables.gained.states[index]; };

  if (threadIdx.x == 0) column.set(family, z);
  list.fill(piece.gained, column, gained);
  if (list.empty()) return;

  cuda::ThreadSink sink(out);
  for (uint32_t i = family.first_member; i < family.end_member; ++i) {
    const uint32_t cell = members[i];
    const auto try_class = [&](bool passes, uint64_t state, uint32_t index) {
      if (!kSweeps || piece.x.repeats < kFewestRepeatsToShare) {
        if (passes) try_gained(search, cell, state, piece.x, index, z, sink);
        return;
      }
      passes = passes &&
               may_fit_a_repeat(search.pattern, tables.gained, cell, state, piece.x.at(index), z);
      for (uint32_t lanes = __ballot_sync(kWholeWarp, passes); lanes != 0; lanes &= lanes - 1) {
        const uint32_t chosen = __shfl_sync(kWholeWarp, index, __ffs(lanes) - 1);
        try_gained(search, cell, state, piece.x, chosen, z, sink, {lane(), kWarpSize});
      }
    };
    list.cross<kSweeps>(tables.even_or_gained, search.pattern, cell, piece.x, z, gained, try_class);
  }
  sink.finish();
}

}  // namespace slimelab::solver
