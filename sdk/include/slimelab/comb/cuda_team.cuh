// Solves combs on the GPU: GpuSolver, its kernel, and the team of one warp that runs a CombSolver.
#pragma once

#include <algorithm>

#include "slimelab/comb/solver.hpp"
#include "slimelab/cuda/runtime.cuh"
#include "slimelab/cuda/warp.cuh"

namespace slimelab::comb {

inline constexpr uint32_t kThreads = 128;
inline constexpr uint32_t kWarps = kThreads / cuda::kWarpSize;

/// Eight lanes read 128 bits each at once. With a copy of the covers each, none waits for another.
inline constexpr uint32_t kCopies = 8;

/// Windows that warps have put off, so that all warps share the work of the richest combs.
struct Backlog {
  struct Entry {
    uint64_t comb;
    uint32_t windows[cuda::kWarpSize];
  };

  Entry* entries;
  uint32_t room;
  uint32_t* size;  ///< may pass the room

  /// No comb is begun then, so that those under way still find room. All lanes ask together.
  __device__ bool is_half_full() const {
    return __any_sync(cuda::kWholeWarp, __ldcg(size) > room / 2);
  }
};

class WarpTeam {
 public:
  static constexpr uint32_t kSize = cuda::kWarpSize;

  /// In Sums: the changes of each thread, and then the covers.
  __host__ __device__ static uint32_t shared_size(uint32_t signs) {
    return kSide * kThreads + signs * kSlices * kCopies;
  }

  /// All threads of the block make one together.
  __device__ WarpTeam(const Scale& scale, uint32_t signs, const Backlog& backlog)
      : backlog_(backlog) {
    for (uint32_t i = threadIdx.x; i < signs * kSlices * kCopies; i += kThreads)
      shared()[shared_size(0) + i] = cover_in_table(scale, i / kCopies);
    __syncthreads();
  }

  __device__ void begin(uint64_t comb) { comb_ = comb; }

  /// Returns false if the backlog is full.
  __device__ bool postpone(uint32_t own_window) const {
    uint32_t place = backlog_.room;
    if (member() == 0 && __ldcg(backlog_.size) < backlog_.room) place = atomicAdd(backlog_.size, 1);
    place = from(0, place);
    if (place >= backlog_.room) return false;
    backlog_.entries[place].comb = comb_;
    backlog_.entries[place].windows[member()] = own_window;
    return true;
  }

  __device__ static uint32_t member() { return cuda::lane(); }
  __device__ static void meet() { __syncwarp(); }

  __device__ static int32_t sum(int32_t own) { return cuda::warp_sum(own); }

  __device__ static uint32_t vote(bool yes) { return __ballot_sync(cuda::kWholeWarp, yes); }

  __device__ static uint32_t from(uint32_t member, uint32_t own) {
    return __shfl_sync(cuda::kWholeWarp, own, static_cast<int>(member));
  }

  __device__ static uint32_t append(bool has_item, uint32_t& size) {
    const cuda::Vote items(has_item);
    size += items.count();
    return size - items.count() + items.rank();
  }

  /// A cell's place is the number of those that come before it.
  __device__ static void sort(const EvenCell* cells, uint32_t count, EvenCell* sorted) {
    meet();
    for (uint32_t own = member(); own < count; own += kSize) {
      const EvenCell cell = cells[own];
      uint32_t place = 0;
      for (uint32_t other = 0; other < count; ++other)
        place += cells[other].low_byte() + (other < own) > cell.low_byte();
      sorted[place] = cell;
    }
    meet();
  }

  __device__ static Sums cover(int32_t weight, uint32_t point) {
    const uint32_t own = (weight > 0 ? 0 : kSlices * kCopies) + threadIdx.x % kCopies;
    return at(shared() + shared_size(0), point / kSlice * kCopies, own);
  }

  __device__ static Sums& change(uint32_t column) {
    return at(shared(), column * kThreads, threadIdx.x);
  }

 private:
  __device__ static Sums* shared() {
    extern __shared__ Sums sums[];
    return sums;
  }

  /// The element a + b, which have no bit in common. Written so, it takes no multiplication.
  __device__ static Sums& at(Sums* sums, uint32_t a, uint32_t b) {
    constexpr uint32_t kBytes = sizeof(Sums);
    return *reinterpret_cast<Sums*>(reinterpret_cast<char*>(sums) + (a * kBytes | b * kBytes));
  }

  const Backlog& backlog_;
  uint64_t comb_ = 0;
};

/// Combs that warps take as they become free, since a few take a hundred times the usual.
struct Queue {
  uint64_t first, end;
  uint32_t at_a_time;
  uint32_t* taken;

  __device__ uint64_t take() const {
    const uint32_t turn = WarpTeam::from(0, cuda::lane() == 0 ? atomicAdd(taken, 1) : 0);
    return first + uint64_t{turn} * at_a_time;
  }
};

template <class Combs, class Taker>
__global__ void __launch_bounds__(kThreads, 5)
    solve_combs(Problem problem, uint32_t signs, Scratch all, Combs combs, Queue queue,
                Backlog backlog, Taker taker) {
  WarpTeam team(problem.scale, signs, backlog);
  const size_t own = (blockIdx.x * kWarps + threadIdx.x / cuda::kWarpSize) * problem.cells.size;
  CombSolver solver(problem, {all.states + own, all.unsorted + own, all.even + own}, team, taker);
  while (!backlog.is_half_full()) {
    const uint64_t first = queue.take();
    if (first >= queue.end) return;
    for (uint64_t index = first; index < std::min(first + queue.at_a_time, queue.end); ++index) {
      team.begin(index);
      taker.begin(index);
      solver.solve(combs(index));
    }
  }
}

template <class Combs, class Taker>
__global__ void __launch_bounds__(kThreads, 5)
    clear_backlog(Problem problem, Scratch all, Combs combs, uint32_t* taken, Backlog backlog,
                  Taker taker) {
  const Queue queue{0, min(*backlog.size, backlog.room), 1, taken};
  WarpTeam team(problem.scale, 0, backlog);
  const size_t own = (blockIdx.x * kWarps + threadIdx.x / cuda::kWarpSize) * problem.cells.size;
  CombSolver solver(problem, {all.states + own, all.unsorted + own, all.unsorted + own}, team,
                    taker);
  for (uint64_t next = queue.take(); next < queue.end; next = queue.take()) {
    const Backlog::Entry& entry = backlog.entries[next];
    taker.begin(entry.comb);
    solver.resume(combs(entry.comb), entry.windows[cuda::lane()]);
  }
}

template <class Combs, class Taker>
class GpuSolver {
 public:
  /// With a backlog of so many entries, start() waits for the device, and the taker may be told to
  /// begin a comb more than once.
  explicit GpuSolver(uint32_t backlog = 0) : backlog_room_(backlog) {}

  /// The stencil outlives all later calls.
  void prepare(const Stencil& stencil, Salt salt) {
    if (highs_.size() == 0 || salt_ != salt) {
      const SaltTables& tables = SaltTables::of(without_sign(salt));
      starts_.upload(tables.starts);
      highs_.upload(tables.highs);
      steps_.upload(tables.steps);
    }
    counters_.resize(3);
    backlog_.resize(backlog_room_);
    stencil_ = &stencil;
    salt_ = salt;
    signs_ = stencil.lowest_score() < 0 ? 2 : 1;
    cells_.upload(stencil.cells);
    const size_t cells_in_block = kWarps * cells_.size();
    blocks_ =
        std::min<size_t>(cuda::resident_blocks(solve_combs<Combs, Taker>, kThreads, shared_bytes()),
                         kMostScratchCells / cells_in_block);
    states_.resize(blocks_ * cells_in_block);
    unsorted_.resize(states_.size());
    even_.resize(states_.size());
  }

  /// The combs that the device works on at once.
  uint64_t at_once() const { return blocks_ * kWarps; }

  /// Launches the work on combs(first) up to combs(end - 1).
  void start(const Combs& combs, uint64_t first, uint64_t end, const Taker& taker) {
    const Problem problem(*stencil_, cells_.view(), taker.threshold(),
                          {starts_.data(), highs_.data()}, {steps_.data()}, salt_);
    const uint64_t blocks = std::min(blocks_, ceil_div<uint64_t>(end - first, kWarps));
    const auto at_a_time = static_cast<uint32_t>((end - first) / at_once() / 128 + 1);
    counters_.zero();
    const Queue queue{first, end, at_a_time, counters_.data()};
    const Scratch scratch{states_.data(), unsorted_.data(), even_.data()};
    const Backlog backlog{backlog_.data(), backlog_room_, counters_.data() + 1};
    while (true) {
      solve_combs<<<blocks, kThreads, shared_bytes()>>>(problem, signs_, scratch, combs, queue,
                                                        backlog, taker);
      if (backlog_room_ == 0) return;
      clear_backlog<<<blocks_, kThreads>>>(problem, scratch, combs, counters_.data() + 2, backlog,
                                           taker);
      if (first + uint64_t{counters_.download(1)[0]} * at_a_time >= end) return;
      SLIMELAB_CUDA(cudaMemsetAsync(counters_.data() + 1, 0, 2 * sizeof(uint32_t)));
    }
  }

 private:
  static constexpr size_t kMostScratchCells = 1 << 22;

  size_t shared_bytes() const { return WarpTeam::shared_size(signs_) * sizeof(Sums); }

  const Stencil* stencil_ = nullptr;
  Salt salt_;
  uint32_t signs_ = 1;
  uint64_t blocks_ = 1;
  cuda::Buffer<uint32_t> starts_, highs_;
  cuda::Buffer<uint32_t> counters_;  ///< of combs taken, and of entries added and taken
  uint32_t backlog_room_;
  cuda::Buffer<Backlog::Entry> backlog_;
  cuda::Buffer<Cell> cells_;
  cuda::Buffer<uint64_t> steps_, states_;
  cuda::Buffer<EvenCell> unsorted_, even_;
};

}  // namespace slimelab::comb
