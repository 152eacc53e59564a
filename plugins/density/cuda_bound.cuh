// Bounds on the tensor cores. One bit-matrix product counts a row of the window for all 64 blocks
// across a strip, in both sheets of a layer, and leaves each lane the counts of its own word. The
// windows of neighbouring rows overlap, so a *band* of rows is bounded at once.
#pragma once

#include <cmath>
#include <cstdint>

#include "density/cuda_masks.cuh"
#include "density/cuda_strip.cuh"

namespace slimelab::density {

inline constexpr uint32_t kBandRows = 8;

/// A bound and its threshold, as a test of a sign. The planes' score is summed in units of the last
/// weight. A block fails if that sum plus `bias`, xor `flip`, is negative.
struct Bound {
  MaskView panels;
  int32_t bias;
  int32_t flip;  ///< all bits set for a negative unit

  Bound(const MaskView& laid, int32_t threshold) : panels(laid), flip(laid.unit < 0 ? ~0 : 0) {
    const double units = 1.0 * threshold / laid.unit;
    bias = -static_cast<int32_t>(laid.unit > 0 ? std::ceil(units) : std::floor(units) + 1);
  }
};

/// Counts one panel of the window for each row of a band.
template <bool kRepeats>
__device__ void add_panel(const Strip<kRepeats>& strip, uint32_t top, uint32_t across,
                          const uint2* masks, Counts (&sums)[kBandRows]) {
  Patch patches[kBandRows + kPanelRows - 1];
  strip.load(top, across, patches);
#pragma unroll
  for (uint32_t dz = 0; dz < kPanelRows; ++dz) {
    const uint2 mask = __ldg(masks + dz * kWarpSize);
#pragma unroll
    for (uint32_t row = 0; row < kBandRows; ++row) {
      sums[row] = product(patches[row + dz].even, patches[row + dz].odd, mask, sums[row]);
    }
  }
}

__device__ inline void scale(Counts (&sums)[kBandRows], int32_t factor, int32_t addend) {
#pragma unroll
  for (Counts& sum : sums) sum.scale(factor, addend);
}

/// This lane's words in a band that have a block whose bound passes. Bit 2 r + p stands for row r
/// and parity p. A bound without planes lets every word pass.
template <bool kRepeats>
__device__ uint32_t bound_band(const Strip<kRepeats>& strip, const Bound& bound, uint32_t top) {
  const MaskView& panels = bound.panels;
  if (panels.offsets.size == 0) return ~0U;

  // Most bounds are one panel. Starting at the bias leaves them nothing to do but the products.
  const bool has_more = panels.offsets.size > 1;
  const uint2* masks = panels.masks + lane();
  Counts sums[kBandRows];
#pragma unroll
  for (Counts& sum : sums) sum = Counts::all(has_more ? 0 : bound.bias);
  add_panel(strip, top, 0, masks, sums);
  if (has_more) {
#pragma unroll 1
    for (uint32_t i = 1; i < panels.offsets.size; ++i) {
      if (panels.factors[i] != 1) scale(sums, panels.factors[i], 0);
      add_panel(strip, top + panels.offsets[i].y, panels.offsets[i].x,
                masks + i * kPanelRows * kWarpSize, sums);
    }
    scale(sums, 1, bound.bias);
  }

  uint32_t failed = 0;  // gathers sign bits
#pragma unroll
  for (uint32_t bit = 2 * kBandRows; bit-- > 0;) {
    const auto& blocks = sums[bit / 2].of[bit % 2];
    failed = __funnelshift_l((blocks[0] ^ bound.flip) & (blocks[1] ^ bound.flip), failed, 1);
  }
  return ~failed;
}

}  // namespace slimelab::density
