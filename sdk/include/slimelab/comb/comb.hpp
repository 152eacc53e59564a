// The cells of one root as points on the circle of slimelab/circle.hpp.
//
// A *comb* is the seeds first + 2^18 step, which share their *root*: their low 18 bits. A step is
// a middle of 17 bits and a top of 13. The top turns all points alike, through every multiple of
// 2^19.
#pragma once

#include <cstdint>

#include "slimelab/circle.hpp"

namespace slimelab::comb {

using circle::kArc;
using circle::kMiddleBits;
using circle::kStride;
using parity::kLowBits;

inline constexpr uint32_t kRoots = 1 << kLowBits;
inline constexpr uint32_t kMiddles = 1 << kMiddleBits;
inline constexpr uint32_t kTops = 1 << 13;
inline constexpr uint32_t kSteps = kMiddles * kTops;
inline constexpr uint32_t kTurn = 1 << 19;

/// The turns are cut into so many *windows*.
inline constexpr uint32_t kWindows = 16;
inline constexpr uint32_t kTurnsInWindow = kTops / kWindows;
inline constexpr uint32_t kWindow = kTurnsInWindow * kTurn;

struct Comb {
  int64_t first_seed;
  uint32_t steps;
  int32_t x, z;  ///< the anchor

  /// A comb that takes long is solved in pieces, by the low bits of the middle. Their number is a
  /// power of two.
  uint16_t piece = 0, pieces = 1;

  SLIMELAB_HD bool has(uint32_t step) const {
    return step < steps && (step & (pieces - 1)) == piece;
  }
  SLIMELAB_HD int64_t seed(uint32_t step) const { return first_seed + (int64_t{step} << kLowBits); }
};

/// The seeds from `first` to `last` that have the root of `first`.
SLIMELAB_HD inline Comb comb_of(int64_t first, int64_t last, int64_t x, int64_t z) {
  const uint64_t span = static_cast<uint64_t>(last) - static_cast<uint64_t>(first);
  return {first, static_cast<uint32_t>(span >> kLowBits) + 1, static_cast<int32_t>(x),
          static_cast<int32_t>(z)};
}

/// In the middle's bits 4 to 7 the default scramble is all zeros, and in bits 11 to 14 all ones. A
/// step in either moves all points alike, but for those that carry out of it. The 256 middles that
/// differ only there are a *square*.
inline constexpr uint32_t kSide = 16;
inline constexpr uint32_t kRow = 1 << 4, kColumn = 1 << 11;
inline constexpr uint32_t kRowBits = (kSide - 1) * kRow, kColumnBits = (kSide - 1) * kColumn;

/// Whether that holds for a salt, which is not negative. Few others have it.
SLIMELAB_HD constexpr bool has_squares(Salt salt) {
  return (salt.scramble >> kLowBits & (kRowBits | kColumnBits)) == kColumnBits;
}
static_assert(has_squares({}));

/// A negative salt is solved as its mirror, on the complements of the states.
SLIMELAB_HD constexpr Salt without_sign(Salt salt) {
  return salt.is_negative() ? salt.mirrored() : salt;
}

/// Bits 15 and 16 move all points alike, but for kSlip: the scramble flips bit 16, so some points
/// fall back by 4% of the circle. A square stands for all four *quarters* of the middles.
inline constexpr uint32_t kQuarter = 1 << 15;
inline constexpr uint32_t kQuarterBits = 3 * kQuarter;
inline constexpr uint32_t kSlip = circle::kRoughArc - kArc;

/// The other seven bits name the square. Neighbouring squares carry in nearly the same rows.
inline constexpr uint32_t kSquares = kQuarter / (kSide * kSide);

SLIMELAB_HD constexpr uint32_t corner_of_square(uint32_t index) {
  return index / 8 + index % 8 * (kRow * kSide);
}

/// How far the steps from a square's corner to `middle` move a point that neither carries nor
/// slips.
SLIMELAB_HD constexpr uint32_t shared_move(uint32_t middle) {
  return kStride * ((middle & (kRowBits | kQuarterBits)) - (middle & kColumnBits));
}

/// The top that turns the points by so many kTurn.
SLIMELAB_HD constexpr uint32_t top_with_turns(uint32_t turns) {
  constexpr auto inverse = static_cast<uint32_t>(inverse_of(kStride * kMiddles / kTurn));
  return turns * inverse % kTops;
}

/// A cell whose draw is even. No other can be slime, but by a redraw.
struct alignas(16) EvenCell {
  circle::CircleCell circle;
  int32_t weight;
  int32_t units;  ///< the weight in the units of a Scale

  /// Without the shared move.
  SLIMELAB_HD uint32_t point(uint32_t middle, Salt salt) const {
    return circle.point(middle, salt.scramble >> kLowBits) - shared_move(middle);
  }

  /// In each quarter, the point is this or kSlip more. `from_corner` names a row and a column.
  SLIMELAB_HD uint32_t least_point(uint32_t corner, uint32_t from_corner, Salt salt) const {
    return circle.point(corner + from_corner, (salt.scramble >> kLowBits) % kQuarter) -
           2 * kQuarter * kStride - shared_move(from_corner);
  }

  SLIMELAB_HD bool slips_at(uint32_t middle) const {
    return ((circle.offset + middle) & 2 * kQuarter) != 0;
  }

  /// The higher this is, the earlier the row in which the cell carries.
  SLIMELAB_HD uint32_t low_byte() const { return circle.offset % (kRow * kSide); }
};

/// Whether a bound must count a weight whose point may lie anywhere from `first` to `first + span`:
/// a positive one if that can be on the arc, and a negative one if it must be.
SLIMELAB_HD constexpr bool counts_within(int32_t weight, uint32_t first, uint32_t span) {
  return weight > 0 ? first + span <= kArc + span : first <= kArc - span;
}

}  // namespace slimelab::comb
