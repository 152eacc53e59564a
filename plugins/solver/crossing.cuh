// Takes a list of roots through the kernels of cross.cuh, in batches whose boxes fit the device.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "slimelab/cuda/hits.cuh"
#include "solver/cost.hpp"
#include "solver/cross.cuh"

namespace slimelab::solver {

class Crossing {
 public:
  /// `pattern` lies in host memory. The room grows with `hits`, the option `buffer`.
  void prepare(const Pattern& pattern, size_t hits) {
    cross_ = Cross(pattern);
    const size_t boxes = std::clamp(128 * hits, kFewestBoxes, size_t{1} << 28);
    boxes_.resize_to_fit(boxes, kFewestBoxes);
    tags_.resize(boxes_.size());
    arms_.resize(boxes_.size() / 2048);
    roots_.resize(boxes_.size() / 64);
    arm_numbers_.resize(std::max<size_t>(boxes_.size() / 32, kPeriodX + kPeriodZ));
    sizes_.resize(1);
    cuda::resident_blocks(claim_arms, kCrossThreads);
    cuda::resident_blocks(list_boxes, kCrossThreads);
    resident_warps_ = cuda::resident_blocks(join_arms, kJoinThreads) * kJoinWarps;
  }

  uint64_t roots_at_once() const { return resident_warps_; }

  /// Calls solve(roots) for each batch of a piece's roots. That may call start() for any of them.
  template <class Solve>
  void for_each_batch(const Pattern& pattern, const Piece& piece, View<PackedRoot> all, Sink& sink,
                      Solve solve) {
    const auto [first, end] = piece.lows;
    if (const auto roots = list_batch(pattern, piece, all, sink)) {
      solve(*roots);
    } else if (end - first > 1) {
      for_each_batch(pattern, {piece.x, piece.z, {first, (first + end) / 2}, {}}, all, sink, solve);
      for_each_batch(pattern, {piece.x, piece.z, {(first + end) / 2, end}, {}}, all, sink, solve);
    } else {
      for_each_batch(pattern, piece, {all.data, all.size / 2}, sink, solve);
      for_each_batch(pattern, piece, {all.data + all.size / 2, all.size - all.size / 2}, sink,
                     solve);
    }
  }

  void start(const Search& search, View<PackedRoot> roots, const Piece& piece,
             cuda::HitWriter out) const {
    join_arms<<<ceil_div(roots.size, kJoinWarps), kJoinThreads>>>(search, cross_, piece, batch_,
                                                                  roots, out);
  }

 private:
  /// Several times what both arms of one root can have.
  static constexpr size_t kFewestBoxes = size_t{1} << 19;
  static constexpr size_t kOverrun = 64;  // boxes that a Join reads past the last

  /// The roots among `all` that have the piece's low states, with their boxes listed. Nothing if
  /// they do not fit.
  std::optional<View<PackedRoot>> list_batch(const Pattern& pattern, const Piece& piece,
                                             View<PackedRoot> all, Sink& sink) {
    const size_t numbers =
        size_t{piece.lows.end - piece.lows.first} * (piece.x.classes + piece.z.classes);
    if (numbers > arm_numbers_.size()) return std::nullopt;
    const BatchSizes room{boxes_.size() - kOverrun, roots_.view().size, arms_.view().size};
    batch_ = {
        piece.lows,
        arm_numbers_.data(),
        sizes_.data(),
        room,
        roots_.data(),
        arms_.data(),
        boxes_.data(),
        tags_.data(),
        {likely_room(Cross::kRow, piece.x.repeats), likely_room(Cross::kColumn, piece.z.repeats)}};

    BatchSizes sizes = run(sink, "arms", [&] {
      sizes_.zero();
      SLIMELAB_CUDA(cudaMemsetAsync(arm_numbers_.data(), 0, numbers * sizeof(uint32_t)));
      claim_arms<<<ceil_div(all.size, kCrossThreads), kCrossThreads>>>(all, piece, batch_);
    });
    if (sizes.roots > room.roots || sizes.arms > room.arms || sizes.boxes > room.boxes / 8 * 7)
      return std::nullopt;
    if (sizes.arms != 0) {
      sizes = run(sink, "boxes", [&] {
        list_boxes<<<ceil_div(sizes.arms, kCrossWarps), kCrossThreads>>>(pattern, cross_, piece,
                                                                         batch_, sizes.arms);
      });
    }
    return sizes.boxes <= room.boxes ? std::optional(View<PackedRoot>{roots_.data(), sizes.roots})
                                     : std::nullopt;
  }

  uint32_t likely_room(uint32_t axis, uint32_t repeats) const {
    const uint32_t cells = cross_.arms[axis].size + 1;
    return static_cast<uint32_t>(std::min<double>(2 * boxes_of_line(cells), kSlots * cells) *
                                 repeats);
  }

  template <class Launch>
  BatchSizes run(Sink& sink, const char* phase, Launch launch) {
    const double seconds = timer_.time(launch);
    sink.device_time(seconds);
    sink.phase_time(phase, seconds);
    return sizes_.download(1)[0];
  }

  Cross cross_;
  Batch batch_{};
  uint64_t resident_warps_ = 1;
  cuda::Buffer<uint32_t> arm_numbers_;
  cuda::Buffer<BatchSizes> sizes_;
  cuda::Buffer<PackedRoot> roots_;
  cuda::Buffer<Arm> arms_;
  cuda::Buffer<PackedBox> boxes_;
  cuda::Buffer<uint16_t> tags_;
  cuda::Timer timer_;
};

}  // namespace slimelab::solver
