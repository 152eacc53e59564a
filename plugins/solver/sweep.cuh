// A warp tests one state against strips along a long row of classes. The place in a strip is then
// worked out once for up to 8,192 classes, and each lane reads every 32nd word from there.
#pragma once

#include <cstdint>

#include "slimelab/cuda/warp.cuh"
#include "solver/strips.hpp"

namespace slimelab::solver {

using cuda::kWarpSize;
using cuda::kWholeWarp;
using cuda::lane;

/// A row, cut into equal stretches. A *pass* is the classes that a warp reads with one load.
struct Stretches {
  static constexpr uint32_t kPass = 32 * kWarpSize, kMostPasses = 8;
  static_assert(kMostPasses * kPass + 64 <= 64 * kLinePadding);

  uint32_t classes, count, passes;

  __device__ explicit Stretches(uint32_t row)
      : classes(row),
        count(ceil_div(row, kMostPasses * kPass)),
        passes(ceil_div(row, count * kPass)) {}
};

/// The classes of a stretch that are left. The whole warp calls each function.
class Sweep {
 public:
  __device__ Sweep(const Stretches& row, uint32_t stretch, uint32_t state)
      : state_(state),
        first_(stretch * row.passes * Stretches::kPass),
        passes_(row.passes),
        end_(row.classes) {
#pragma unroll
    for (uint32_t pass = 0; pass < Stretches::kMostPasses; ++pass)
      left_[pass] = pass < passes_ ? ~0U : 0;
  }

  /// Keeps those in which every lined-up cell has the property.
  __device__ void keep(const uint64_t* strips, View<CellStrip> lined_up) {
    constexpr uint32_t kBeforeFirstLook = 10;  // fewer hardly ever rule out a stretch
    for (uint32_t i = 0; i < lined_up.size; ++i) {
      const uint32_t bit = lined_up[i].first_bit(state_, first_);
      const uint32_t* words = reinterpret_cast<const uint32_t*>(strips) + (bit / 32 + lane());
#pragma unroll
      for (uint32_t pass = 0; pass < Stretches::kMostPasses; ++pass) {
        if (pass < passes_)
          left_[pass] &= __funnelshift_r(words[pass * kWarpSize], words[pass * kWarpSize + 1], bit);
      }
      if (i >= kBeforeFirstLook && !any()) return;
    }
  }

  /// Calls visit(has_class, class) until no lane has one left.
  template <class Visit>
  __device__ void for_each(Visit visit) {
    while (any()) {
      uint32_t index = end_;
      bool has_taken = false;
#pragma unroll
      for (uint32_t pass = 0; pass < Stretches::kMostPasses; ++pass) {
        if (has_taken || left_[pass] == 0) continue;
        index = first_ + pass * Stretches::kPass + 32 * lane() + __ffs(left_[pass]) - 1;
        left_[pass] &= left_[pass] - 1;
        has_taken = true;
      }
      visit(index < end_, index);
    }
  }

 private:
  __device__ bool any() const {
    uint32_t all = 0;
#pragma unroll
    for (const uint32_t word : left_) all |= word;
    return __any_sync(kWholeWarp, all != 0);
  }

  uint32_t state_, first_, passes_, end_;
  uint32_t left_[Stretches::kMostPasses];
};

}  // namespace slimelab::solver
