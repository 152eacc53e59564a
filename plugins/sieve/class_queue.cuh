// Setting up the visit of a class would cost a whole warp as much as testing it. So classes wait
// here until there is one for every two lanes.
#pragma once

#include <cstdint>

#include "sieve/kernel.cuh"
#include "sieve/visit.hpp"

namespace slimelab::sieve {

/// All lanes make every call together. Each gets its Share of a class by `visitor.visit()`.
class ClassQueue {
 public:
  static constexpr uint32_t kBatch = kWarpSize / 2;

  /// A class by its place in the patch.
  struct Waiting {
    uint16_t line;
    uint8_t row, bit_and_parity;
  };
  using Room = Waiting[kBatch + kWarpSize];

  __device__ ClassQueue(const Sweep& sweep, Room& room) : sweep_(sweep), queue_(room) {}

  /// Takes the classes whose bits are set. Each lane brings the word of a row.
  template <class Visitor>
  __device__ void add(uint32_t line, uint32_t row, uint32_t classes, uint32_t parities,
                      const Visitor& visitor) {
    for (cuda::Vote vote(classes != 0); vote.any(); vote = cuda::Vote(classes != 0)) {
      if (classes != 0) {
        const uint32_t bit = lowest_bit(classes);
        queue_[waiting_ + vote.rank()] = {static_cast<uint16_t>(line), static_cast<uint8_t>(row),
                                          static_cast<uint8_t>(2 * bit + (parities >> bit & 1))};
        classes &= classes - 1;
      }
      waiting_ += vote.count();
      while (waiting_ >= kBatch) visit_last(kBatch, visitor);
    }
  }

  template <class Visitor>
  __device__ void finish(const Visitor& visitor) {
    if (waiting_ > 0) visit_last(waiting_, visitor);
  }

 private:
  /// Visits the last classes of the queue, a batch at most. The fewer, the more lanes each gets.
  template <class Visitor>
  __device__ void visit_last(uint32_t count, const Visitor& visitor) {
    const uint32_t lanes_each = kWarpSize >> (32 - __clz(count - 1));
    const uint32_t own = threadIdx.x / lanes_each;
    waiting_ -= count;
    __syncwarp();
    if (own < count) {
      const auto [line, row, bit_and_parity] = queue_[waiting_ + own];
      const Class found =
          sweep_.class_at(line, row, bit_and_parity / 2, bit_and_parity % 2 == 0 ? 0 : ~0U);
      visitor.visit(Share(found, threadIdx.x % lanes_each, lanes_each));
    }
    __syncwarp();
  }

  const Sweep& sweep_;
  Waiting* queue_;
  uint32_t waiting_ = 0;
};

}  // namespace slimelab::sieve
