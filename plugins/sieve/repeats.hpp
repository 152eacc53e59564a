// The repeats of a class, and the quick test that they share.
//
// All repeats of a chunk have the same low 17 bits in each product of F and G. So the rest of the
// state is h = column + row, a term of x plus a term of z, and the draw is
//
//   q = (k + A (h xor (C >> 17))) mod 2^31,   with one k for all repeats.
//
// Where q is known to be even, it remains to ask whether 2q is a multiple of 5. That is a product
// and a comparison, and the product folds into A and k.
#pragma once

#include <cstdint>

#include "slimelab/exact.hpp"
#include "slimelab/parity/lines.hpp"
#include "slimelab/query.hpp"

namespace slimelab::sieve {

using namespace parity;

/// Repeats along each side of a sheet: enough for a world, and few enough for a word of bits.
inline constexpr uint32_t kMostRepeats = 30;

/// Slime cells that get the quick test. Each passes one repeat in five.
inline constexpr uint32_t kQuickCells = 4;

inline constexpr auto kTwoFifths = static_cast<uint32_t>(2 * inverse_of(5));

inline constexpr auto kQuickMultiplier = static_cast<uint32_t>(kMultiplier * kTwoFifths);
inline constexpr uint32_t kQuickLimit = UINT32_MAX / 5;

SLIMELAB_HD constexpr uint32_t high_bits(uint32_t java_int) {
  return static_cast<int32_t>(java_int) >> kPeriodBits;
}

SLIMELAB_HD constexpr uint32_t column_term(uint32_t x) {
  return high_bits(x * x * kXSquared) + high_bits(x * kXLinear);
}

SLIMELAB_HD constexpr uint32_t row_term(uint32_t z) {
  return high_bits(z * z) * kZSquared + high_bits(z * kZLinear);
}

/// What the repeats of one chunk have in common. Any of them gives the same.
struct Shared {
  uint32_t offset;    ///< h is column_term(x) + row_term(z) + offset
  uint32_t addend;    ///< k, ready for quick_value()
  uint32_t scramble;  ///< C >> 17

  SLIMELAB_HD constexpr Shared(int64_t seed, uint32_t x, uint32_t z, Salt salt)
      : scramble(salt.scramble >> kPeriodBits) {
    const uint32_t small =
        x * x * kXSquared % kPeriod + x * kXLinear % kPeriod + z * kZLinear % kPeriod;
    const uint64_t rest =
        static_cast<uint64_t>(seed) + small + uint64_t{z * z % kPeriod} * kZSquared;
    offset = rest >> kPeriodBits;
    addend = (step((rest ^ salt.scramble) % kPeriod) >> kPeriodBits) * kTwoFifths;
  }
};

/// At most kQuickLimit if and only if the first draw is a multiple of five.
SLIMELAB_HD constexpr uint32_t quick_value(uint32_t h, const Shared& shared) {
  return (h ^ shared.scramble) * kQuickMultiplier + shared.addend;
}

/// A class in which enough slime cells have one parity. Its anchors are (x + i kPeriod, z + j
/// kPeriod), and those worth a visit are the ones where that parity is even.
struct Class {
  int64_t seed;
  uint32_t x, z;
  uint32_t columns, rows;  ///< the limits of i and j
  uint32_t parity;         ///< at i = j = 0; visit where i + j has the same

  /// Then the quick test costs more to set up than it saves.
  SLIMELAB_HD bool has_few_repeats(uint32_t few) const { return columns * rows <= few; }

  /// The exact test of one repeat, by a Matcher or a Judge. A hit that the redraw helps is left to
  /// the redraw pass.
  template <class Test, class Out>
  SLIMELAB_HD void verify(uint32_t i, uint32_t j, const Test& test, Out& out) const {
    test.report(seed, static_cast<int32_t>(x + i * kPeriod), static_cast<int32_t>(z + j * kPeriod),
                out);
  }

  template <class Test, class Out>
  SLIMELAB_HD void verify_all(const Test& test, Out& out) const {
    for (uint32_t j = 0; j < rows; ++j) {
      for (uint32_t i = (j + parity) % 2; i < columns; i += 2) verify(i, j, test, out);
    }
  }
};

}  // namespace slimelab::sieve
