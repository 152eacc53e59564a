// The slime rule, arranged for 16-bit lanes. cpu_exact.hpp draws by it, and the README of the
// plugin `density` derives it.
//
// As s xor C = s + C - 2 (s and C), the generator's value v is a sum of four *shares*: one of the
// column, one of the row, and one of each *limb* of (s and C). The limbs are bits 3 to 18 and 19 to
// 34; C has no higher bit, as a negative salt is mirrored. The row hands its lowest three bits to
// the column, so that nothing is carried into the limbs.
//
// Two numbers of 16 bits tell whether v is slime, and both can be summed from the shares:
//
//   rest     bits 2 to 17 of v. Its sign is the parity of the first draw.
//   fifth    the top of (v with bits 0 to 17 cleared) / 5 mod 2^48. It lies in the first fifth of
//            its range exactly if half the first draw, rounded down, is a multiple of five.
//
// The fifth is summed without its fractions. That leaves a doubt where it is close to a multiple
// of 2^16 / 5, which is also where Java redraws.
#pragma once

#include <cstdint>

#include "slimelab/rule.hpp"

namespace slimelab::bitmap {

inline constexpr int kLowLimb = 3;    // its first bit
inline constexpr int kHighLimb = 19;  // likewise
static_assert(kMultiplier >> (kHighLimb + 15) == 1);

/// The values that a row's lowest three bits can have. Its term is always even.
inline constexpr uint32_t kRowKinds = 4;

constexpr int16_t bits_from(int first, uint64_t value) {
  return static_cast<int16_t>(value >> first);
}

/// What a share adds to the rest.
constexpr int16_t rest_of(uint64_t share) {
  return bits_from(2, share);
}

/// What a share adds to the fifth, with 32 bits of fraction. Clearing the rest takes 0x3333.3333
/// times the rest off the fifth. The whole part of that is linear in the shares, so it is taken
/// here.
constexpr uint64_t fifth_of(uint64_t share) {
  return (share & ~uint64_t{3}) * (inverse_of(5) - (uint64_t{0x3333} << 30));
}

/// The other part: the rest times this, over 2^16.
inline constexpr int16_t kFifthFromRest = -0x3333;

/// What each unit of a masked limb adds.
struct Limb {
  int16_t rest, whole_fifth, fraction;

  /// The fraction is signed, and rounded to 16 bits.
  static constexpr Limb at(int first) {
    const uint64_t share = -2 * kMultiplier << first;
    const uint64_t fifth = fifth_of(share) + (1 << 15);
    return {rest_of(share), bits_from(32, fifth + (1U << 31)), bits_from(16, fifth)};
  }
};

/// The five summands of a fifth are each rounded down, by less than 1. Its rounded factors add less
/// than 3/8 either way. So with this much more, it is too high by more than 0 and less than 5.8.
inline constexpr uint64_t kFifthMargin = (uint64_t{43} << 32) / 8;

/// The fifths of multiples of five are less than this.
inline constexpr int16_t kFirstFifthEnd = UINT16_MAX / 5 + 1;

/// A fifth is in doubt if five times it, modulo 2^16, is less than this.
inline constexpr int16_t kDoubt = 29;

/// What a column or a row adds to the limbs of s, to the rest and to the fifth.
template <class Number>
struct Summands {
  Number low, high, rest, fifth;
};

constexpr uint32_t kind_of_row(uint64_t term) {
  return term / 2 % kRowKinds;
}

/// `term` is the seed plus F(x).
constexpr Summands<int16_t> column_summands(uint64_t term, uint32_t row_kind, Salt salt) {
  const uint64_t state = term + 2 * row_kind;
  const uint64_t share = step(state ^ (salt.scramble & 7));
  return {bits_from(kLowLimb, state), bits_from(kHighLimb, state), rest_of(share),
          bits_from(32, fifth_of(share))};
}

/// `term` is G(z). Most targets compare only signed numbers, so a row takes 2^15 off both limbs and
/// the fifth. Where C has the top bit of a limb, the masked limb is as much too low.
constexpr Summands<int16_t> row_summands(uint64_t term, Salt salt) {
  constexpr uint64_t kSigns = (uint64_t{1} << (kLowLimb + 15)) + (uint64_t{1} << (kHighLimb + 15));

  const uint64_t share =
      kMultiplier * (term / 8 * 8 + salt.scramble / 8 * 8 - 2 * (salt.scramble & kSigns));
  return {bits_from(kLowLimb, term ^ kSigns), bits_from(kHighLimb, term ^ kSigns), rest_of(share),
          bits_from(32, fifth_of(share) + kFifthMargin + (uint64_t{1} << 47))};
}

}  // namespace slimelab::bitmap
