// The slime rule, arranged for the 32-bit lanes that draw a bitmap. A and C are the generator's
// multiplier and scramble. A *class* is the chunks whose x and z are the same modulo 2^17, and
// these are its *repeats*.
//
// Terms and states are *lifted* by 16 bits, so that a state's 48 bits end where a 64-bit number
// does. Its upper half h then enters the first draw q linearly:
//
//   2 q = k + A (h xor (C >> 16))  mod 2^32
//
// Here k depends on the state's low 17 bits alone. These are the same in all repeats of a class,
// and so is the carry into h.
#pragma once

#include <cstdint>

#include "slimelab/bitmap/words.hpp"
#include "slimelab/query.hpp"
#include "slimelab/rule.hpp"

namespace slimelab::bitmap {

/// The distance in chunks between the repeats of a class.
inline constexpr int64_t kPeriod = 1 << 17;

inline constexpr int kLift = 16;
inline constexpr uint32_t kLowMultiplier = kMultiplier & 0xFFFF;
inline constexpr uint32_t kUpperMultiplier = kMultiplier >> kLift;

inline constexpr uint32_t kFirstRedrawnDoubled = 2 * kFirstRedrawn;

/// Multiplying by this maps the multiples of five, and nothing else, to 0 .. kLargestFifth.
inline constexpr auto kOneFifth = static_cast<uint32_t>(inverse_of(5));
inline constexpr uint32_t kLargestFifth = UINT32_MAX / 5;
inline constexpr uint32_t kFifthOfMultiplier = static_cast<uint32_t>(kMultiplier) * kOneFifth;

SLIMELAB_HD constexpr uint32_t upper_scramble(Salt salt) {
  return salt.scramble >> kLift;
}

SLIMELAB_HD constexpr uint64_t lifted_column(int64_t seed, int64_t x) {
  return (static_cast<uint64_t>(seed) + x_term(x)) << kLift;
}

SLIMELAB_HD constexpr uint64_t lifted_row(int64_t z) {
  return z_term(z) << kLift;
}

SLIMELAB_HD constexpr uint32_t upper(uint64_t lifted) {
  return static_cast<uint32_t>(lifted >> 32);
}

/// The upper half of a column's term, less something that all its repeats have in common.
SLIMELAB_HD constexpr uint32_t changing_part(uint32_t x) {
  return (static_cast<int32_t>(x * x * kXSquared) >> kLift) +
         (static_cast<int32_t>(x * kXLinear) >> kLift);
}

/// The 16 bits that the lower half holds.
SLIMELAB_HD constexpr uint32_t lower_bits(uint64_t lifted) {
  return static_cast<uint32_t>(lifted) >> kLift;
}

/// What the low 16 bits of a lifted state add to long_draw().
SLIMELAB_HD constexpr uint32_t long_draw_from_low(uint64_t state, Salt salt) {
  const uint32_t low = lower_bits(state) ^ static_cast<uint16_t>(salt.scramble);
  return ((low * kLowMultiplier + uint32_t{kIncrement}) >> kLift) + low * kUpperMultiplier;
}

/// Twice the first draw of a lifted state, plus a bit that the draw drops.
SLIMELAB_HD constexpr uint32_t long_draw(uint64_t state, Salt salt) {
  return long_draw_from_low(state, salt) +
         (upper(state) ^ upper_scramble(salt)) * static_cast<uint32_t>(kMultiplier);
}

/// A word by the exact rule, from the lifted terms of its 4 columns and 8 rows.
SLIMELAB_HD inline uint32_t careful_word(const uint64_t* columns, const uint64_t* rows, Salt salt) {
  uint32_t word = 0;
  for (uint32_t bit = 0; bit < kWordBits; ++bit) {
    const uint64_t state = columns[bit % kWordWidth] + rows[bit / kWordWidth];
    word |= uint32_t{is_slime(state >> kLift, salt)} << bit;
  }
  return word;
}

/// Whether a long draw means slime: the draw is even, and its double a multiple of five.
SLIMELAB_HD constexpr bool is_slime_draw(uint32_t draw) {
  return (draw & 2) == 0 && (draw & ~1U) * kOneFifth <= kLargestFifth;
}

/// What all repeats of a class have in common.
struct Class {
  uint32_t offset;  ///< k / 5
  uint32_t carry;   ///< from the lower halves of the terms
  uint32_t parity;  ///< of the draw in the first repeat; it flips from each repeat to the next
};

/// A fifth of the doubled draw, from the state's upper half. An even draw is slime exactly if this
/// is at most kLargestFifth.
SLIMELAB_HD constexpr uint32_t fifth_of_draw(uint32_t upper_state, uint32_t offset, Salt salt) {
  return (upper_state ^ upper_scramble(salt)) * kFifthOfMultiplier + offset;
}

SLIMELAB_HD constexpr Class class_of(uint64_t column, uint64_t row, Salt salt) {
  const uint64_t state = column + row;
  const uint32_t draw = long_draw(state, salt);
  return {(long_draw_from_low(state, salt) - (draw & 1)) * kOneFifth,
          upper(state) - upper(column) - upper(row), draw >> 1 & 1};
}

/// Which way a bitmap may err. All hits are scored again, so it only must not lower a score.
enum class Leaning { kMoreSlime, kLessSlime, kNeither };

inline Leaning leaning_for(const Stencil& stencil) {
  if (stencil.lowest_score() == 0) return Leaning::kMoreSlime;
  return stencil.highest_score() == 0 ? Leaning::kLessSlime : Leaning::kNeither;
}

/// A *rough fifth* is the upper half of a fifth plus this, read as a float of 16 bits. Those of
/// slime chunks then end with infinity, and all beyond it is negative or not a number.
inline constexpr uint32_t kRoughShift = 0x7C00FFFF - kLargestFifth;

/// The least that is taken for slime. One value stands for chunks of both kinds.
SLIMELAB_HD constexpr uint32_t least_rough_fifth(Leaning leaning) {
  return (kRoughShift >> 16) + (leaning == Leaning::kLessSlime ? 1 : 0);
}

}  // namespace slimelab::bitmap
