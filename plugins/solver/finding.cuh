// Lists a piece's roots in device memory, by the kernel that suits the piece.
#pragma once

#include <algorithm>
#include <cstdint>

#include "slimelab/cuda/pacer.hpp"
#include "slimelab/cuda/runtime.cuh"
#include "solver/columns.cuh"
#include "solver/cost.hpp"
#include "solver/shared_memory.cuh"

namespace slimelab::solver {

class Finding {
 public:
  /// `pattern` lies in host memory, and a block may have `room` bytes of shared memory.
  void prepare(const Pattern& pattern, const Strips& even, size_t room, size_t capacity) {
    even_ = even;
    merging_ = Merging(pattern, even, room);
    tests_again_ = pattern.lead + merging_.ends[merging_.columns] < pattern.slime;
    count_.resize(1);
    roots_.resize_to_fit(std::max<size_t>(capacity, kPeriodX), kPeriodX);
    cuda::resident_blocks(find_roots<true>, kRowThreads);
    blocks_ = cuda::resident_blocks(find_roots<false>, kRowThreads);
    allow_all_shared_memory(find_roots_by_columns);
  }

  /// Returns the number of roots, which are all listed if they fit. `seconds` are planned.
  uint64_t list(const Pattern& pattern, const Piece& piece, double seconds, cuda::Pacer& pacer,
                Sink& sink) {
    const RowWork work{piece, &Piece::lows};
    const bool merges = merging_.columns != 0 && work.is_by_row() &&
                        pays_to_merge(pattern, piece.x.classes, piece.lows.end - piece.lows.first);
    const uint64_t grain = merges ? cuda::multiprocessors() : blocks_ / work.blocks_per_unit();
    count_.zero();
    pacer.cut({work.units(), seconds, grain}, [&](uint32_t first, uint32_t end) {
      const RootWriter out{roots_.data(), roots_.view().size, count_.data(),
                           work.is_by_row() ? first : 0, tests_again_};
      const double measured =
          timer_.time([&] { start(pattern, work.slice(first, end), merges, out); });
      sink.device_time(measured);
      sink.phase_time("roots", measured);
      return measured;
    });
    return count_.download(1)[0];
  }

  View<PackedRoot> room() const { return roots_.view(); }

 private:
  void start(const Pattern& pattern, const Piece& piece, bool merges, const RootWriter& out) const {
    if (merges) {
      find_roots_by_columns<<<piece.z.classes, kMergingThreads, merging_.bytes()>>>(
          pattern, even_, merging_, piece, out);
      return;
    }
    const auto kernel =
        piece.x.classes >= kFewestClassesToSweep ? find_roots<true> : find_roots<false>;
    kernel<<<dim3(piece.z.classes, blocks_for(piece.lows)), kRowThreads>>>(pattern, even_, piece,
                                                                           out);
  }

  Strips even_{};
  Merging merging_;
  bool tests_again_ = true;
  uint64_t blocks_ = 1;  // that the device runs at once
  cuda::Buffer<unsigned long long> count_;
  cuda::Buffer<PackedRoot> roots_;
  cuda::Timer timer_;
};

}  // namespace slimelab::solver
