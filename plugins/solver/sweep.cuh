// A warp tests one state against strips along a long row of classes. The place in a strip is then
// worked out once for 5,120 classes, and each lane reads every 32nd word from there.
#pragma once

#include <cstdint>

#include "slimelab/cuda/warp.cuh"
#include "solver/strips.hpp"

namespace slimelab::solver {

using cuda::kWarpSize;
using cuda::kWholeWarp;
using cuda::lane;

/// The classes of one *stretch* of a row that are left. The whole warp calls each function.
class Sweep {
 public:
  /// A *pass* is the classes that a warp reads with one load.
  static constexpr uint32_t kPass = 32 * kWarpSize, kPasses = 5, kStretch = kPasses * kPass;
  static_assert(kStretch + 64 <= 64 * kLinePadding);

  __device__ static uint32_t stretches(uint32_t classes) { return ceil_div(classes, kStretch); }

  __device__ Sweep(uint32_t classes, uint32_t stretch, uint32_t state)
      : state_(state), first_(stretch * kStretch) {
#pragma unroll
    for (uint32_t pass = 0; pass < kPasses; ++pass) {
      left_[pass] =
          __funnelshift_lc(~0U, 0, max(static_cast<int32_t>(classes - first_of(pass)), 0));
    }
  }

  /// Keeps those in which every lined-up cell has the property.
  __device__ void keep(const uint64_t* strips, View<CellStrip> lined_up) {
    constexpr uint32_t kBeforeFirstLook = 10;  // fewer hardly ever rule out a stretch
    static_assert(kMostStrips <= kWarpSize);
    if (lined_up.size == 0) return;
    const uint32_t own_bit = lined_up[min(lane(), lined_up.size - 1)].first_bit(state_, first_);
    const auto read = [&](uint32_t cell) {
      const uint32_t bit = __shfl_sync(kWholeWarp, own_bit, cell);
      const uint32_t* words = reinterpret_cast<const uint32_t*>(strips) + lane() + bit / 32;
#pragma unroll
      for (uint32_t pass = 0; pass < kPasses; ++pass)
        left_[pass] &= __funnelshift_r(words[pass * kWarpSize], words[pass * kWarpSize + 1], bit);
    };
#pragma unroll 1
    for (uint32_t i = 0; i < lined_up.size; i += 2) {
      read(i);
      read(i + 1);
      if (i >= kBeforeFirstLook && !any()) return;
    }
  }

  /// Calls visit(has_class, class) until no lane has one left.
  template <class Visit>
  __device__ void for_each(Visit visit) {
    while (any()) {
      uint32_t index = 0;
      bool has_taken = false;
#pragma unroll
      for (uint32_t pass = 0; pass < kPasses; ++pass) {
        if (has_taken || left_[pass] == 0) continue;
        index = first_of(pass) + __ffs(left_[pass]) - 1;
        left_[pass] &= left_[pass] - 1;
        has_taken = true;
      }
      visit(has_taken, index);
    }
  }

 private:
  __device__ bool any() const {
    uint32_t all = 0;
#pragma unroll
    for (const uint32_t word : left_) all |= word;
    return __any_sync(kWholeWarp, all != 0);
  }

  __device__ uint32_t first_of(uint32_t pass) const {
    return first_ + pass * kPass + 32 * lane();
  }

  uint32_t state_, first_;
  uint32_t left_[kPasses];
};

}  // namespace slimelab::solver
