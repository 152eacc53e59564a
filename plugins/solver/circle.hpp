// The 30 bits of a state above its low 18, seen as a place on a circle.
//
// Let the first draw be even, and u be half of it. Multiplying u by the inverse of 5, mod 2^30,
// takes the multiples of 5 to the first fifth of all values. So with h for the high bits,
//
//   place = base + kStride (h xor c)     mod 2^32,
//
// and the draw is a multiple of ten just if the place lies on the arc from 0 to kArc. As c has 17
// bits, the top 13 bits of h turn all cells' places alike. They can be chosen to make all cells
// slime only if the places lie within kArc of each other, which the 17 *middle* bits decide.
//
// Bit 15 of c is clear, and bit 16 happens to move a place by only 4% of the circle. So the low 15
// bits, a *rough middle*, nearly decide it: the places must lie within kRoughArc.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "solver/strips.hpp"

namespace slimelab::solver {

inline constexpr uint32_t kMiddleBits = 17;
inline constexpr uint32_t kRoughBits = 15;
inline constexpr uint32_t kMiddleScramble = kScramble >> kLowBits;  // c
inline constexpr uint32_t kRoughScramble = kMiddleScramble % (1 << kRoughBits);

inline constexpr auto kFifth = static_cast<uint32_t>(4 * inverse_of(5));
inline constexpr uint32_t kStride = kFifth * static_cast<uint32_t>(kMultiplier);
inline constexpr uint32_t kArc = 4 * ((1U << 30) / 5);
inline constexpr uint32_t kRoughArc = kArc + (kStride << 17);
static_assert(kMiddleScramble >> kRoughBits == 2 && kRoughArc > kArc && kRoughArc < 1U << 30);

/// The solver follows this many slime cells, and leaves any others to the exact check.
inline constexpr uint32_t kMostTerms = 32;

/// What a cell's place depends on, once the anchor and the pivot's low bits are fixed.
struct alignas(8) Term {
  uint32_t shift;  ///< the cell's high bits less the pivot's
  uint32_t base;

  /// `high` belongs to the pivot.
  SLIMELAB_HD uint32_t place(uint32_t high, uint32_t scramble) const {
    return base + kStride * ((high + shift) ^ scramble);
  }
};

SLIMELAB_HD inline Term term_of(uint32_t root, uint64_t offset) {
  const uint64_t state = root + offset;
  const uint64_t value = step((state ^ kScramble) % kLowStates);
  return {static_cast<uint32_t>(state >> kLowBits),
          kFifth * static_cast<uint32_t>(value >> kLowBits)};
}

/// The shortest arc that holds some places. It is right as long as it is under half the circle.
class Arc {
 public:
  SLIMELAB_HD explicit Arc(uint32_t place) : origin_(place) {}

  SLIMELAB_HD uint32_t start() const { return origin_ + least_; }
  SLIMELAB_HD uint32_t length() const { return static_cast<uint32_t>(most_) - least_; }

  SLIMELAB_HD void add(uint32_t place) {
    const auto along = static_cast<int32_t>(place - origin_);
    least_ = along < least_ ? along : least_;
    most_ = along > most_ ? along : most_;
  }

 private:
  uint32_t origin_;
  int32_t least_ = 0, most_ = 0;
};

/// The arc of the terms' places, or of as many as make it longer than `limit`.
SLIMELAB_HD inline Arc arc_within(uint32_t limit, View<Term> terms, uint32_t high,
                                  uint32_t scramble) {
  Arc arc(terms[0].place(high, scramble));
  for (uint32_t i = 1; i < terms.size && arc.length() <= limit; ++i) {
    arc.add(terms[i].place(high, scramble));
  }
  return arc;
}

SLIMELAB_HD inline bool suits_all(View<Term> terms, uint32_t rough) {
  return arc_within(kRoughArc, terms, rough, kRoughScramble).length() <= kRoughArc;
}

inline constexpr uint32_t kStep = 1 << 4;  ///< one count in bits 4 to 7
static_assert((kRoughScramble & 15 * kStep) == 0);

/// Rules out 64 rough middles at once: those with the same low 9 bits, called a *stem*.
///
/// A cell's distance from the pivot on the circle is a sum. One part depends on the stem. The other
/// depends on the six *branch* bits above it and on the six that the cell adds to them, its shift
/// and the stem's carry. So a table by those added bits and the first part, rounded, can list the
/// branches that bring the cell within kRoughArc of the pivot.
///
/// Bits 4 to 7 of c are clear, so those of a stem matter only through their carry. The 16 stems
/// that differ in just these bits are the *steps* of a *ladder*, and a cell's distance changes at
/// one.
struct Sieve {
  static constexpr uint32_t kStemBits = 9;
  static constexpr uint32_t kStems = 1 << kStemBits;
  static constexpr uint32_t kBranches = 64;
  static constexpr uint32_t kSectorShift = 26;  ///< the first part is rounded to 64 sectors
  static constexpr uint32_t kSize = kBranches << (32 - kSectorShift);
  static constexpr uint32_t kLadders = 32;
  static constexpr uint32_t kSteps = 16;

  const uint64_t* masks;

  SLIMELAB_HD static uint32_t stem(uint32_t ladder, uint32_t step) {
    return ladder % 16 + step * kStep + ladder / 16 * 256;
  }

  /// Which mask holds the branches that one cell allows.
  SLIMELAB_HD static uint32_t index(const Term& pivot, const Term& term, uint32_t stem) {
    constexpr uint32_t scramble = kRoughScramble % kStems;
    const uint32_t distance = term.place(stem, scramble) - pivot.place(stem, scramble);
    const uint32_t added = (stem + term.shift) >> kStemBits;
    return (added << (32 - kSectorShift) | distance >> kSectorShift) % kSize;
  }

  SLIMELAB_HD uint64_t branches(const Term& pivot, const Term& term, uint32_t stem) const {
    return masks[index(pivot, term, stem)];
  }

  /// Built on first use.
  static const std::vector<uint64_t>& table() {
    static const std::vector<uint64_t> table = [] {
      std::vector<uint64_t> masks(kSize);
      for (uint32_t i = 0; i < kSize; ++i)
        masks[i] = mask(i / (kSize / kBranches), i << kSectorShift);
      return masks;
    }();
    return table;
  }

 private:
  static uint64_t mask(uint32_t added, uint32_t sector_start) {
    constexpr uint32_t scramble = kRoughScramble / kStems * kStems;
    constexpr uint32_t sector = 1U << kSectorShift;
    const Term pivot{0, 0};
    const Term term{added * kStems, sector_start - kStride * added * kStems};
    uint64_t mask = 0;
    for (uint32_t branch = 0; branch < kBranches; ++branch) {
      const uint32_t distance =
          term.place(branch * kStems, scramble) - pivot.place(branch * kStems, scramble);
      if (distance + kRoughArc + sector <= 2 * kRoughArc + sector) mask |= uint64_t{1} << branch;
    }
    return mask;
  }
};

}  // namespace slimelab::solver
