// Bounds on the tensor cores. One bit-matrix product counts a row of the window for all 64 blocks
// across a strip, in both sheets of a layer, and leaves each lane the counts of its own word. The
// windows of neighbouring rows overlap, so a *band* of rows is bounded at once.
#pragma once

#include <cstdint>

#include "density/cuda_masks.cuh"
#include "density/cuda_strip.cuh"

namespace slimelab::density {

inline constexpr uint32_t kBandRows = 8;

/// Counts one piece of the window for each row of a band.
template <bool kRepeats>
__device__ void add_piece(const Strip<kRepeats>& strip, uint32_t top, uint32_t across,
                          const uint2* masks, Counts (&sums)[kBandRows]) {
  Patch patches[kBandRows + kPieceRows - 1];
  strip.load(top, across, patches);
#pragma unroll
  for (uint32_t dz = 0; dz < kPieceRows; ++dz) {
    const uint2 mask = __ldg(masks + dz * kWarp);
#pragma unroll
    for (uint32_t row = 0; row < kBandRows; ++row) {
      sums[row] = product(patches[row + dz].even, patches[row + dz].odd, mask, sums[row]);
    }
  }
}

/// This lane's words in a band that have a block whose bound reaches `threshold`. Bit 2 r + p
/// stands for row r and parity p. The planes are summed by Horner's rule, and without any every
/// word passes.
template <bool kRepeats>
__device__ uint32_t bound_band(const Strip<kRepeats>& strip, const MaskView& planes,
                               int32_t threshold, uint32_t top) {
  if (planes.factors.size == 0) return ~0U;
  __builtin_assume(planes.places.size != 0);
  const uint2* masks = planes.masks + lane();
  Counts sums[kBandRows] = {};
  for (uint32_t plane = 0; plane < planes.factors.size; ++plane) {
    const int32_t factor = planes.factors[plane];
#pragma unroll 1
    for (uint32_t piece = 0; piece < planes.places.size; ++piece, masks += kPieceRows * kWarp) {
      const uint2 place = __ldg(&planes.places[piece]);
      add_piece(strip, top + place.y, place.x, masks, sums);
    }
    const int32_t addend = plane + 1 == planes.factors.size ? -threshold : 0;
#pragma unroll
    for (Counts& sum : sums) sum.scale(factor, addend);
  }

  uint32_t failed = 0;  // gathers sign bits
#pragma unroll
  for (uint32_t bit = 2 * kBandRows; bit-- > 0;) {
    const auto& blocks = sums[bit / 2].of[bit % 2];
    failed = __funnelshift_l(blocks[0] & blocks[1], failed, 1);
  }
  return ~failed;
}

}  // namespace slimelab::density
