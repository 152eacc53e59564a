// The 30 bits of a state above its low 18, seen as a point on a circle. It lets a scanner solve for
// the seeds that make several cells slime, without trying each. The low 18 bits are the *root*, and
// one cell is the *pivot*, from whose state the others are counted. The README of the plugin
// `solver` has a diagram of the bits, and an example.
//
// Let the first draw be even, and u be half of it. Multiplying u by the inverse of 5, mod 2^30,
// takes the multiples of 5 to the first fifth of all values. Times 4, that is a cell's *point* on a
// circle of 2^32. With h for the state's bits 18 to 47, and c for those of the scramble C,
//
//   point = base + kStride (h xor c)     mod 2^32,
//
// and the draw is a multiple of ten just if the point lies on the arc from 0 to kArc. As c has 17
// bits, the top 13 bits of h turn all cells' points alike. They can be chosen to make all cells
// slime only if the points lie within kArc of each other, which the 17 *middle* bits decide.
//
// The middle's bits 15 and 16 also turn all points alike, but for one thing: c flips bit 16, which
// moves a point by 52% of the circle, forwards or backwards. Between two cells that makes 4% at
// most. So bits 0 to 14, a *rough middle*, nearly decide it: the points must lie within kRoughArc.
#pragma once

#include <cstdint>

#include "slimelab/parity.hpp"
#include "slimelab/query.hpp"

namespace slimelab::circle {

using parity::kLowBits;
using parity::kLowStates;

/// The field of a number from bit kFirst to bit kLast.
template <uint32_t kFirst, uint32_t kLast>
struct Bits {
  static constexpr uint32_t kValues = 1U << (kLast - kFirst + 1);
  static constexpr uint32_t kUnit = 1U << kFirst;  ///< adds one to the field
  static constexpr uint32_t kMask = (kValues - 1) * kUnit;

  SLIMELAB_HD static constexpr uint32_t of(uint32_t number) { return number / kUnit % kValues; }
};

inline constexpr uint32_t kMiddleBits = 17;
inline constexpr uint32_t kRoughBits = 15;
inline constexpr uint32_t kMiddleScramble = kScramble >> kLowBits;  // c
inline constexpr uint32_t kRoughScramble = Bits<0, 14>::of(kMiddleScramble);

inline constexpr auto kFourFifths = static_cast<uint32_t>(4 * inverse_of(5));
inline constexpr uint32_t kStride = kFourFifths * static_cast<uint32_t>(kMultiplier);
inline constexpr uint32_t kArc = 4 * ((1U << 30) / 5);

/// A fifth of the circle, and those 4%.
inline constexpr uint32_t kRoughArc = kArc + 2 * Bits<16, 16>::kUnit * kStride;
static_assert(Bits<15, 16>::of(kMiddleScramble) == 0b10);
static_assert(kRoughArc > kArc && kRoughArc < 1U << 30, "under a quarter of the circle");

/// What a slime cell's point depends on, once the anchor and the pivot's low bits are fixed.
struct alignas(8) CircleCell {
  uint32_t offset;  ///< the cell's h less the pivot's
  uint32_t base;    ///< what the cell's low bits add to its point

  /// `middle` belongs to the pivot. `scramble` is c, or as many of its bits as `middle` has.
  SLIMELAB_HD uint32_t point(uint32_t middle, uint32_t scramble) const {
    return base + kStride * ((middle + offset) ^ scramble);
  }
};

/// The cell whose state is the pivot's plus `offset`, if the pivot's low bits are `root`.
SLIMELAB_HD inline CircleCell circle_cell(uint32_t root, uint64_t offset, Salt salt = {}) {
  const uint64_t state = root + offset;
  const uint64_t value = step((state ^ salt.scramble) % kLowStates);
  return {static_cast<uint32_t>(state >> kLowBits),
          kFourFifths * static_cast<uint32_t>(value >> kLowBits)};
}

/// The shortest arc that holds some points. It is right as long as it is under half the circle.
class Arc {
 public:
  SLIMELAB_HD explicit Arc(uint32_t point) : origin_(point) {}

  SLIMELAB_HD uint32_t start() const { return origin_ + least_; }
  SLIMELAB_HD uint32_t length() const { return static_cast<uint32_t>(most_) - least_; }

  SLIMELAB_HD void add(uint32_t point) {
    const auto along = static_cast<int32_t>(point - origin_);
    least_ = along < least_ ? along : least_;
    most_ = along > most_ ? along : most_;
  }

 private:
  uint32_t origin_;
  int32_t least_ = 0, most_ = 0;
};

/// The arc of the cells' points, or of as many as make it longer than `limit`.
SLIMELAB_HD inline Arc arc_within(uint32_t limit, View<CircleCell> cells, uint32_t middle,
                                  uint32_t scramble) {
  Arc arc(cells[0].point(middle, scramble));
  for (uint32_t i = 1; i < cells.size && arc.length() <= limit; ++i) {
    arc.add(cells[i].point(middle, scramble));
  }
  return arc;
}

/// Whether a rough middle brings the points of all cells within kRoughArc of each other.
SLIMELAB_HD inline bool suits_all(View<CircleCell> cells, uint32_t rough) {
  return arc_within(kRoughArc, cells, rough, kRoughScramble).length() <= kRoughArc;
}

}  // namespace slimelab::circle
