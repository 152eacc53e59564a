// The rule of rule.hpp, spelt for hot loops. Given is_slime(), nvcc computes both draws for every
// chunk and then picks one, and it divides by ten to find a remainder.
#pragma once

#include <cstdint>

#include "slimelab/rule.hpp"

namespace slimelab {

/// Multiplying by the inverse of 5 and rotating maps the multiples of ten to the smallest numbers.
SLIMELAB_HD constexpr bool is_multiple_of_ten(uint32_t number) {
  constexpr auto inverse = static_cast<uint32_t>(inverse_of(5));
  const uint32_t fifth = number * inverse;
  return (fifth >> 1 | fifth << 31) <= UINT32_MAX / 10;
}

/// The same answer as is_slime(). A loop is always compiled as a branch, which is rarely taken.
SLIMELAB_HD constexpr bool is_slime_quickly(uint64_t state) {
  uint64_t value = step(state ^ kScramble);
  while (__builtin_expect(draw_of(value) >= kFirstRedrawn, 0)) value = step(value);
  return is_multiple_of_ten(draw_of(value));
}

}  // namespace slimelab
