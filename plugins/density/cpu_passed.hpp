// What a bound on the CPU hands to the scoring: the blocks of a row that pass.
#pragma once

#include <bit>
#include <cstdint>

#include "density/bitmap.hpp"

namespace slimelab::density {

/// The bits of a word from `first` up to `end`: one of its blocks, or both.
struct BitRange {
  uint32_t first, end;
};

/// The blocks in a row of words that a bound lets pass, with a bit for each column.
struct Passed {
  uint64_t north[kPitch / 64] = {}, south[kPitch / 64] = {};

  void include(const Passed& other) {
    for (uint32_t i = 0; i < kPitch / 64; ++i) {
      north[i] |= other.north[i];
      south[i] |= other.south[i];
    }
  }

  /// Calls visit(column, bits) for each word with such a block.
  void for_each_word(auto visit) const {
    constexpr uint32_t kHalf = kWordBits / 2;
    for (uint32_t i = 0; i < kPitch / 64; ++i) {
      for (uint64_t left = north[i] | south[i]; left != 0; left &= left - 1) {
        const uint32_t bit = std::countr_zero(left);
        visit(64 * i + bit, BitRange{(north[i] >> bit & 1) != 0 ? 0 : kHalf,
                                     (south[i] >> bit & 1) != 0 ? kWordBits : kHalf});
      }
    }
  }
};

}  // namespace slimelab::density
