// Bounds for the blocks of a strip. The windows of neighbouring rows overlap, so a *band* of rows
// is bounded at once, one panel of the window after another. Each lane gets the counts of its own
// column of words, by sheet and by block.
#pragma once

#include <cmath>
#include <cstdint>

#include "density/cuda_masks.cuh"
#include "density/scoring.hpp"
#include "slimelab/bitmap/cuda_strip.cuh"

namespace slimelab::density {

inline constexpr uint32_t kSearchWarps = 4;  // in a block, each with a strip
inline constexpr uint32_t kBandRows = 8;

/// A bound and its threshold, as a test of a sign. The planes' score is summed in units of the last
/// weight. A block fails if that sum plus `bias`, xor `flip`, is negative.
struct Bound {
  MaskView panels;
  int32_t bias;
  int32_t flip;  ///< all bits set for a negative unit

  Bound() = default;
  Bound(const MaskView& laid, int32_t threshold) : panels(laid), flip(laid.unit < 0 ? ~0 : 0) {
    const double units = 1.0 * threshold / laid.unit;
    bias = -static_cast<int32_t>(laid.unit > 0 ? std::ceil(units) : std::floor(units) + 1);
  }
};

/// One for a whole block, or one for each of its quarters. The block passes if any of them does.
struct Bounds {
  Bound squares[kQuarters]{};

  Bounds(const std::vector<MaskTable>& tables, int32_t threshold) {
    for (size_t i = 0; i < tables.size(); ++i) squares[i] = {tables[i].view(), threshold};
  }
};

__device__ inline void scale(Counts (&sums)[kBandRows], int32_t factor, int32_t addend) {
#pragma unroll
  for (Counts& sum : sums) sum.scale(factor, addend);
}

/// This lane's words in a band that have a block whose bound passes. Bit 2 r + p stands for row r
/// and parity p. A bound without planes lets every word pass.
template <class Panels, bool kRepeats>
__device__ uint32_t bound_band(const Strip<kRepeats>& strip, const Bound& bound, uint32_t top) {
  const MaskView& panels = bound.panels;
  if (panels.offsets.size == 0) return ~0U;

  // On tensor cores most bounds are one panel. Starting at the bias leaves them only the products.
  const bool has_more = panels.offsets.size > 1;
  Counts sums[kBandRows];
#pragma unroll
  for (Counts& sum : sums) sum = Counts::all(has_more ? 0 : bound.bias);
  Panels::add(strip, top, 0, panels.masks, 0, sums);
  if (has_more) {
#pragma unroll 1
    for (uint32_t i = 1; i < panels.offsets.size; ++i) {
      if (panels.factors[i] != 1) scale(sums, panels.factors[i], 0);
      Panels::add(strip, top + panels.offsets[i].y, panels.offsets[i].x, panels.masks, i, sums);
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

/// A way to bound a band, with one bound for each block.
template <class Panels>
struct WholeBlocks {
 static constexpr uint32_t kResidentBlocks = 6;  // leaves a thread 80 registers


  template <bool kRepeats>
  __device__ static uint32_t passing(const Strip<kRepeats>& strip, const Bounds& bounds,
                                     uint32_t top) {
    return bound_band<Panels>(strip, bounds.squares[0], top);
  }
};

/// The word that a bit of bound_band() stands for in the lane `owner`.
__device__ inline StripWord band_word(uint32_t top, uint32_t owner, uint32_t bit) {
  return {static_cast<uint16_t>(top + bit / 2), static_cast<uint8_t>(owner),
          static_cast<uint8_t>(bit % 2)};
}

}  // namespace slimelab::density
