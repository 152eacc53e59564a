// The kernels that solve a batch of roots by their crosses (see cross.hpp). A search of the whole
// world spends most of its time here.
//
// Roots with the same low bits and the same class along an axis have the same arm, and in a world
// about 17 do. So there are three steps:
//   1. claim_arms() lists each arm once.
//   2. list_boxes() gives each arm a warp, and each repeat a lane.
//   3. join_arms() gives each root a warp.
#pragma once

#include <cstdint>

#include "slimelab/cuda/word_builder.cuh"
#include "solver/cross.hpp"
#include "solver/solve.cuh"

namespace slimelab::solver {

constexpr uint32_t kCrossWarps = 4, kCrossThreads = kCrossWarps * kWarpSize;

/// Tells the compiler that all lanes have this value, so that it need not fear that they part.
__device__ inline uint32_t same_in_warp(uint32_t value) {
  return __shfl_sync(kWholeWarp, value, 0);
}

/// One arm of some roots, at all its repeats.
struct Arm {
  Root root;
  uint32_t axis;                                           ///< Cross::kRow or Cross::kColumn
  uint32_t starts[kSlots + 1];                             ///< of each slot's boxes in the store
  uint32_t added[Cross::Others::kCapacity][kMostRepeats];  ///< to the offset of each other cell

  __device__ uint32_t boxes() const { return starts[kSlots] - starts[0]; }
};

/// What a batch has asked for, which may be more than there is room for.
struct BatchSizes {
  unsigned long long boxes;
  uint32_t roots, arms;
};

/// The roots with some low states, and their arms, in device memory.
struct Batch {
  Slice lows;
  uint32_t* arm_numbers;  ///< by low state, axis and class: 1 more than the arm's index, or 0
  BatchSizes* sizes;
  BatchSizes room;
  PackedRoot* roots;
  Arm* arms;
  PackedBox* boxes;
  uint16_t* tags;           ///< of each box: its slot, and then its repeat
  uint32_t likely_room[2];  ///< for the boxes of an arm, by axis

  __device__ uint32_t& arm_number(const Piece& piece, const Root& root, uint32_t axis) const {
    const uint32_t first =
        (index_of_low(root.low) - lows.first) * (piece.x.classes + piece.z.classes);
    return arm_numbers[first + (axis == Cross::kRow ? root.x : piece.x.classes + root.z)];
  }
};

/// A thread takes one of `all`.
__global__ void __launch_bounds__(kCrossThreads)
    claim_arms(View<PackedRoot> all, Piece piece, const __grid_constant__ Batch batch) {
  const uint32_t item = blockIdx.x * kCrossThreads + threadIdx.x;
  if (item >= all.size) return;
  const Root root = all[item].unpacked();
  if (index_of_low(root.low) < batch.lows.first || index_of_low(root.low) >= batch.lows.end) return;
  if (const uint32_t place = atomicAdd(&batch.sizes->roots, 1U); place < batch.room.roots)
    batch.roots[place] = all[item];

  for (uint32_t axis = 0; axis < 2; ++axis) {
    uint32_t& number = batch.arm_number(piece, root, axis);
    if (atomicCAS(&number, 0U, ~0U) != 0) continue;
    const uint32_t index = atomicAdd(&batch.sizes->arms, 1U);
    const uint64_t first_box = atomicAdd(&batch.sizes->boxes, 1ULL * batch.likely_room[axis]);
    atomicExch(&number, index + 1);
    if (index >= batch.room.arms) continue;
    Arm& arm = batch.arms[index];
    arm.root = root;
    arm.axis = axis;
    arm.starts[0] = static_cast<uint32_t>(first_box);
  }
}

/// The whole warp calls each function.
struct BoxLister {
  const Pattern& pattern;
  const Cross& cross;
  const Piece& piece;
  const Batch& batch;
  Arm& arm;
  Root root;
  bool is_row;

  __device__ const Cross::Arm& cells() const {
    return cross.arms[is_row ? Cross::kRow : Cross::kColumn];
  }
  __device__ int64_t x_at(uint32_t repeat) const { return piece.x.at(root.x, is_row ? repeat : 0); }
  __device__ int64_t z_at(uint32_t repeat) const { return piece.z.at(root.z, is_row ? 0 : repeat); }

  __device__ void set_added() const {
    for (uint32_t repeat = lane(); repeat < kMostRepeats; repeat += kWarpSize) {
      for (uint32_t i = 0; i < Cross::Others::kCapacity; ++i) {
        const uint32_t cell = cross.others.cells[i];
        const uint64_t added = pattern.offset(cell, x_at(repeat), z_at(repeat)) -
                               pattern.offset(cell, x_at(0), z_at(0));
        arm.added[i][repeat] = static_cast<uint32_t>(added >> kLowBits);
      }
    }
  }

  /// Stores the boxes from `first` on, as far as they have room, and returns their number.
  template <uint32_t kCells>
  __device__ uint32_t list(uint32_t first, uint32_t room) const {
    const uint32_t repeats = is_row ? piece.x.repeats_of(root.x) : piece.z.repeats_of(root.z);
    const auto at_repeat = [&](uint32_t repeat) {
      return ArmBoxes<kCells>(pattern, cells(), root.low, x_at(repeat), z_at(repeat));
    };
    const ArmBoxes low = at_repeat(lane());
    const ArmBoxes high = at_repeat(lane() + kWarpSize);
    PackedBox* boxes = batch.boxes + first;
    uint16_t* tags = batch.tags + first;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < kSlots; ++slot) {
      const auto append = [&](const ArmBoxes<kCells>& at, uint32_t repeat) {
        at.in_slot(slot, [&](bool suits, auto make_box) {
          suits &= repeat < repeats;
          const cuda::Vote vote(suits);
          if (const uint32_t place = count + vote.rank(); suits && place < room) {
            boxes[place] = make_box();
            tags[place] = slot * kMostRepeats + repeat;
          }
          count += vote.count();
        });
      };
      if (lane() == 0) arm.starts[slot] = first + count;
      append(low, lane());
      if (repeats > kWarpSize) append(high, lane() + kWarpSize);
    }
    if (lane() == 0) arm.starts[kSlots] = first + count;
    return count;
  }
};

/// An arm with more boxes than is likely takes new room, and lists them again.
__global__ void __launch_bounds__(kCrossThreads)
    list_boxes(const __grid_constant__ Pattern pattern, const __grid_constant__ Cross cross,
               const __grid_constant__ Piece piece, const __grid_constant__ Batch batch,
               uint32_t arms) {
  const uint32_t index = same_in_warp(blockIdx.x * kCrossWarps + warp());
  if (index >= arms) return;
  Arm& arm = batch.arms[index];
  const BoxLister lister{pattern, cross, piece, batch, arm, arm.root, arm.axis == Cross::kRow};
  uint64_t first = arm.starts[0];
  __syncwarp();
  lister.set_added();
  for (uint32_t room = batch.likely_room[arm.axis]; first + room <= batch.room.boxes;) {
    uint32_t count = 0;
    with_size_of(lister.cells(),
                 [&](auto size) { count = lister.list<decltype(size)::value>(first, room); });
    if (count <= room) return;
    room = count;
    first =
        __shfl_sync(kWholeWarp, lane() == 0 ? atomicAdd(&batch.sizes->boxes, 1ULL * room) : 0, 0);
  }
}

__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L1 [%0];" : : "l"(address));
}

/// One warp's shared memory.
struct JoinSpace {
  CircleCell others[Cross::Others::kCapacity];  ///< at the first repeat
  CircleCell cells[kMostCircleCells];
  uint32_t many_starts[kSlots + 1];
  uint2 queue[2 * kWarpSize];  ///< pairs of boxes that meet, by their places in the store
};

/// One root. Each lane takes a box of the arm that has fewer, and goes through those of the other
/// in its slot. The whole warp calls each function.
struct Join {
  const Search& search;
  const Cross& cross;
  const Piece& piece;
  const Batch& batch;
  JoinSpace& space;
  cuda::ThreadSink& sink;
  Root root;
  CircleCell pivot;
  const Arm& few;
  const Arm& many;

  __device__ void solve() const {
    __syncwarp();
    if (lane() < Cross::Others::kCapacity) {
      space.others[lane()] =
          circle_cell(root.low, search.pattern.offset(cross.others.cells[lane()],
                                                      piece.x.at(root.x), piece.z.at(root.z)));
    }
    for (uint32_t slot = lane(); slot <= kSlots; slot += kWarpSize)
      space.many_starts[slot] = many.starts[slot];
    uint32_t fetched = same_in_warp(many.starts[0]);
    __syncwarp();

    uint32_t queued = 0;
    const uint32_t end = same_in_warp(few.starts[kSlots]);
    uint32_t first = same_in_warp(few.starts[0]);
    PackedBox next_box = batch.boxes[first + lane()];
    uint32_t next_tag = batch.tags[first + lane()];
    for (; first < end; first += kWarpSize) {
      const uint32_t own = first + lane();
      const PackedBox box = next_box;
      const uint32_t slot = next_tag / kMostRepeats % kSlots;
      next_box = batch.boxes[own + kWarpSize];
      next_tag = batch.tags[own + kWarpSize];
      const uint32_t start = space.many_starts[slot];
      fetched = fetch(fetched, space.many_starts[min(same_in_warp(slot) + kSlotsAhead, kSlots)]);
      uint32_t other = start / kPerLoad * kPerLoad;
      int32_t left = own < end ? static_cast<int32_t>(space.many_starts[slot + 1] - other) : 0;
      for (uint32_t wanted = ~0U << start % kPerLoad; __any_sync(kWholeWarp, left > 0);
           wanted = ~0U) {
        queued = enqueue(queued, own, other, meeting(box, batch.boxes + other, left) & wanted);
        left -= 32;
        other += left > 0 ? 32 : 0;
      }
    }
    if (queued != 0) try_pairs(0, queued);
  }

  /// Has the boxes from `first` up to `end` on their way to the cache. Returns `end`.
  __device__ uint32_t fetch(uint32_t first, uint32_t end) const {
    constexpr uint32_t kPerSector = 8;
    for (; first < end; first += kPerSector * kWarpSize) {
      const uint32_t box = min(first + kPerSector * lane(), end - 1);
      prefetch(batch.boxes + box);
      prefetch(batch.tags + box);
    }
    return end;
  }

  static constexpr uint32_t kSlotsAhead = 16;
  static constexpr int32_t kPerLoad = 4;

  struct alignas(16) Load {
    PackedBox boxes[kPerLoad];
  };

  /// A bit for each of the first 32 others, or the first `count`. It may read all 32.
  __device__ static uint32_t meeting(PackedBox box, const PackedBox* others, int32_t count) {
    const auto* loads = reinterpret_cast<const Load*>(others);
    Load next = loads[0];
    cuda::WordBuilder bits;
#pragma unroll
    for (int32_t first = 0; first < 32; first += kPerLoad) {
      if (first != 0 && first % (2 * kPerLoad) == 0 && !__any_sync(kWholeWarp, first < count))
        break;
      const Load load = next;
      if (first + kPerLoad < 32) next = loads[first / kPerLoad + 1];
#pragma unroll
      for (int32_t i = 0; i < kPerLoad; ++i) bits.set_if(box.meets(load.boxes[i]), first + i);
    }
    return bits.word() & __funnelshift_lc(~0U, 0, max(count, 0));
  }

  /// Queues the pairs in a mask, tries them when there is one for each lane, and returns the new
  /// length of the queue.
  __device__ uint32_t enqueue(uint32_t queued, uint32_t own, uint32_t first_other,
                              uint32_t bits) const {
    while (true) {
      const cuda::Vote vote(bits != 0);
      if (!vote.any()) return queued;
      const uint32_t highest = 31 - __clz(bits);
      const uint32_t place = queued + vote.rank();
      if (bits != 0) space.queue[place] = {own, first_other + highest};
      bits &= ~(1U << highest % 32);
      queued += vote.count();
      if (queued >= kWarpSize) try_pairs(queued -= kWarpSize, kWarpSize);
    }
  }

  __device__ SmallBox box_of(uint2 pair) const {
    return batch.boxes[pair.x].shared_with(batch.boxes[pair.y], batch.tags[pair.x] / kMostRepeats,
                                           pivot);
  }

  __device__ uint32_t repeat_of(uint32_t box) const {
    return batch.tags[box] % kMostRepeats;
  }

  __device__ void try_pairs(uint32_t first, uint32_t count) const {
    constexpr uint32_t kCellsBeforeLook = 4;
    __syncwarp();
    const uint2 pair = space.queue[first + min(lane(), count - 1)];
    const SmallBox box = box_of(pair);
    const uint32_t own_repeat = repeat_of(pair.x);
    const uint32_t other_repeat = repeat_of(pair.y);
    bool suits = lane() < count;
#pragma unroll
    for (uint32_t i = 0; i < Cross::Others::kCapacity; ++i) {
      const CircleCell cell = space.others[i];
      suits &= box.may_suit(
          {cell.offset + few.added[i][own_repeat] + many.added[i][other_repeat], cell.base});
      if (i + 1 >= kCellsBeforeLook && !__any_sync(kWholeWarp, suits)) return;
    }
    for (uint32_t lanes = __ballot_sync(kWholeWarp, suits); lanes != 0; lanes &= lanes - 1)
      finish(space.queue[first + __ffs(lanes) - 1]);
    __syncwarp();
  }

  __device__ void finish(uint2 pair) const {
    const bool is_row = few.axis == Cross::kRow;
    finish_box(search, root.low, box_of(pair),
               piece.x.at(root.x, repeat_of(is_row ? pair.x : pair.y)),
               piece.z.at(root.z, repeat_of(is_row ? pair.y : pair.x)), space.cells, sink);
  }
};

/// Roots differ in cost, and a larger block would wait for its slowest.
constexpr uint32_t kJoinWarps = 2, kJoinThreads = kJoinWarps * kWarpSize;
constexpr uint32_t kResidentJoinBlocks = 24;  // leaves a thread 40 registers

__global__ void __launch_bounds__(kJoinThreads, kResidentJoinBlocks)
    join_arms(const __grid_constant__ Search search, const __grid_constant__ Cross cross,
              const __grid_constant__ Piece piece, const __grid_constant__ Batch batch,
              View<PackedRoot> roots, const __grid_constant__ cuda::HitWriter out) {
  __shared__ JoinSpace join_spaces[kJoinWarps];
  const uint32_t item = same_in_warp(blockIdx.x * kJoinWarps + warp());
  if (item >= roots.size) return;
  const Root root = roots[item].unpacked();
  const Arm& row = batch.arms[batch.arm_number(piece, root, Cross::kRow) - 1];
  const Arm& column = batch.arms[batch.arm_number(piece, root, Cross::kColumn) - 1];
  const bool row_has_fewer = row.boxes() < column.boxes();
  cuda::ThreadSink sink(out);
  Join{search,
       cross,
       piece,
       batch,
       join_spaces[item % kJoinWarps],
       sink,
       root,
       circle_cell(root.low, 0),
       row_has_fewer ? row : column,
       row_has_fewer ? column : row}
      .solve();
  sink.finish();
}

}  // namespace slimelab::solver
