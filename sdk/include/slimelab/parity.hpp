// The parity of a chunk's first draw. Only an even draw can be slime, unless Java draws again (see
// slimelab/redraw.hpp). The parity depends on the low 18 bits of the chunk's state alone, so one
// test rules out the chunk in 2^30 seeds, and at places all over the world.
//
// parity/lines.hpp gives the parities of 32 chunks at once, and parity/roots.hpp of 32 seeds.
#pragma once

#include <cstdint>

#include "slimelab/rule.hpp"

namespace slimelab::parity {

inline constexpr uint32_t kLowBits = 18;
inline constexpr uint32_t kLowStates = 1 << kLowBits;

/// Whether the first draw is even. Only the low 18 bits of the state count.
SLIMELAB_HD constexpr bool draw_is_even(uint32_t state, Salt salt = {}) {
  const uint32_t value = (state ^ uint32_t(salt.scramble)) * uint32_t(kMultiplier) + kIncrement;
  return (value >> 17 & 1) == 0;
}

}  // namespace slimelab::parity
