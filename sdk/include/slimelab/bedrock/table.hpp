// Bedrock Edition's slime chunks as one table. The README of the plugin `bedrock` has the method.
// cpu_pages.hpp and cuda_table.cuh fill it.
#pragma once

#include <cstdint>

#include "slimelab/bedrock.hpp"

namespace slimelab::bedrock {

/// The *table* has a bit for each key. It is filled and read by pages.
inline constexpr uint32_t kPageWords = 16, kPageBits = 32 * kPageWords;

/// A column's keys are its own number xor z. So its words are the table's, with bit j moved to
/// bit j xor `number`.
template <class Bits>
[[gnu::always_inline]] SLIMELAB_HD inline void shuffle(Bits& bits, uint32_t number) {
  constexpr uint32_t kLowerHalves[] = {0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF, 0x0000FFFF};
  for (uint32_t level = 0; level < 5; ++level) {
    const uint32_t half = kLowerHalves[level];
    if ((number >> level & 1) != 0)
      bits = (bits >> (1U << level) & half) | (bits & half) << (1U << level);
  }
}

}  // namespace slimelab::bedrock
