// Bounds on the tensor cores. One bit-matrix product counts a row of the window for all 64 blocks
// across a strip, in both repeats of a layer, and leaves each lane the counts of its own word.
//
// Both kinds of bound are asked for one row after another, and answer with one bit for each sheet
// in which the lane's word passes.
#pragma once

#include <cstdint>

#include "density/cuda_masks.cuh"
#include "density/cuda_strip.cuh"

namespace slimelab::density {

/// Gathers one bit for each sheet in which a block's margin over the threshold is not negative.
template <uint32_t kLayers>
__device__ uint32_t passing_sheets(const Counts (&margins)[kLayers]) {
  uint32_t failed = 0;
#pragma unroll
  for (uint32_t sheet = 2 * kLayers; sheet-- > 0;) {
    const auto& blocks = margins[sheet / 2].of[sheet % 2];
    failed = __funnelshift_l(blocks[0] & blocks[1], failed, 1);
  }
  return ~failed;
}

/// Any planes over any window.
template <bool kRepeats>
class GeneralBound {
 public:
  __device__ GeneralBound(const Strip<kRepeats>& strip, MaskView planes, int32_t least,
                          uint32_t /*top*/)
      : strip_(strip), planes_(planes), least_(least) {}

  __device__ uint32_t passing(uint32_t row) const {
    const Window window = strip_.window();
    const uint2* mask = planes_.masks + lane();
    Counts margins[kLayers];
    for (Counts& margin : margins) margin = Counts::all(-least_);
    for (const int32_t weight : planes_.weights) {
      Counts counts[kLayers] = {};
#pragma unroll 1
      for (uint32_t step = 0; step < bound_steps_across(window); ++step) {
#pragma unroll 1
        for (uint32_t dz = 0; dz < window.rows; ++dz, mask += kWarp) {
          const auto patch = strip_.patch(row + dz, step * kProductWords);
#pragma unroll
          for (uint32_t i = 0; i < kLayers; ++i) {
            counts[i] = product(patch.even[i], patch.odd[i], __ldg(mask), counts[i]);
          }
        }
      }
#pragma unroll
      for (uint32_t i = 0; i < kLayers; ++i) margins[i].add(counts[i], weight);
    }
    return passing_sheets(margins);
  }

 private:
  static constexpr uint32_t kLayers = kStripLayers<kRepeats>;

  const Strip<kRepeats>& strip_;
  MaskView planes_;
  int32_t least_;
};

inline constexpr uint32_t kRollingRows = 3;

/// Whether RollingBound takes these planes. It does for one plane of a stencil up to 17 x 17.
inline bool can_roll(size_t planes, Window window) {
  return planes == 1 && window.rows <= kRollingRows && bound_steps_across(window) == 1;
}

/// Keeps the masks in registers and reads each row once, adding it to all windows that it lies in.
template <bool kRepeats>
class RollingBound {
 public:
  __device__ RollingBound(const Strip<kRepeats>& strip, MaskView planes, int32_t least,
                          uint32_t top)
      : strip_(strip), weight_(planes.weights[0]), least_(least), reach_(strip.window().rows - 1) {
    // A lower window is padded at the top, so that it is complete with its own last row.
#pragma unroll
    for (uint32_t i = 0; i < kRollingRows; ++i) {
      const uint32_t dz = i + reach_ + 1 - kRollingRows;  // may wrap
      masks_[i] = dz <= reach_ ? planes.masks[dz * kWarp + lane()] : uint2{0, 0};
    }
#pragma unroll 1
    for (uint32_t dz = 0; dz < reach_; ++dz) add_row(top + dz);
  }

  __device__ uint32_t passing(uint32_t row) {
    add_row(row + reach_);
    Counts margins[kLayers];
#pragma unroll
    for (uint32_t i = 0; i < kLayers; ++i) {
      margins[i] = Counts::all(-least_);
      margins[i].add(sums_[kRollingRows - 1][i], weight_);
    }
    return passing_sheets(margins);
  }

 private:
  static constexpr uint32_t kLayers = kStripLayers<kRepeats>;

  __device__ void add_row(uint32_t row) {
    const auto patch = strip_.patch(row, 0);
#pragma unroll
    for (uint32_t i = 0; i < kLayers; ++i) {
#pragma unroll
      for (uint32_t dz = kRollingRows; dz-- > 0;) {
        const Counts before = dz == 0 ? Counts{} : sums_[dz - 1][i];
        sums_[dz][i] = product(patch.even[i], patch.odd[i], masks_[dz], before);
      }
    }
  }

  const Strip<kRepeats>& strip_;
  int32_t weight_, least_;
  uint32_t reach_;  // the rows of a window after its first
  uint2 masks_[kRollingRows];
  Counts sums_[kRollingRows][kLayers] = {};  // of the windows that have had 1, 2 and 3 rows
};

}  // namespace slimelab::density
