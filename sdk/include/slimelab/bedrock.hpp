// Bedrock Edition's slime rule, for host and device. It is the same in every world.
//
// A chunk is slime if the first output of MT19937, seeded with the chunk's *key*, is a multiple of
// ten. That output needs only the words 0, 1 and 397 of the generator's first state.
#pragma once

#include <cstdint>

#include "slimelab/rule.hpp"

namespace slimelab {

inline constexpr uint32_t kTwisterFactor = 1812433253;
inline constexpr uint32_t kTwisterSteps = 397;

SLIMELAB_HD constexpr uint32_t bedrock_key(int64_t x, int64_t z) {
  return static_cast<uint32_t>(x) * 0x1F1F1F1F ^ static_cast<uint32_t>(z);
}

/// Word `index` of the state, from the one before it.
SLIMELAB_HD constexpr uint32_t twister_step(uint32_t word, uint32_t index) {
  return kTwisterFactor * (word ^ word >> 30) + index;
}

/// From a key, and the word that kTwisterSteps make of it.
SLIMELAB_HD constexpr bool is_bedrock_slime_with(uint32_t key, uint32_t far_word) {
  const uint32_t joined = (key & 0x80000000) | (twister_step(key, 1) & 0x7FFFFFFF);
  uint32_t output = far_word ^ joined >> 1 ^ (joined % 2) * 0x9908B0DF;
  output ^= output >> 11;
  output ^= output << 7 & 0x9D2C5680;
  output ^= output << 15 & 0xEFC60000;
  return is_multiple_of_ten(output ^ output >> 18);
}

SLIMELAB_HD constexpr bool is_bedrock_slime(uint32_t key) {
  uint32_t word = key;
  for (uint32_t index = 1; index <= kTwisterSteps; ++index) word = twister_step(word, index);
  return is_bedrock_slime_with(key, word);
}

}  // namespace slimelab
