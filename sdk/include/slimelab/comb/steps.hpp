// Which of 64 seeds in a row of a comb make an even cell slime, by two look-ups. A short comb is
// counted so, seed by seed, as that is quicker than a sweep of all its squares.
//
// In an aligned run of 64 steps, a cell's points are its first plus 64 fixed distances. So the
// first point tells which of them lie on the arc.
#pragma once

#include <cstdint>
#include <vector>

#include "slimelab/comb/comb.hpp"

namespace slimelab::comb {

inline constexpr uint32_t kStepsInWord = 64;

struct StepTable {
  static constexpr uint32_t kSlices = 1024;
  static constexpr uint32_t kSlice = (uint64_t{1} << 32) / kSlices;

  const uint64_t* words;  ///< from words_for()

  /// For each slice of the circle: the steps that may be on the arc, if the first lies there. The
  /// salt is not negative.
  static std::vector<uint64_t> words_for(Salt salt) {
    const uint32_t scramble = (salt.scramble >> kLowBits) % kStepsInWord;
    std::vector<uint64_t> all(kSlices);
    for (uint32_t slice = 0; slice < kSlices; ++slice) {
      for (uint32_t step = 0; step < kStepsInWord; ++step) {
        const uint32_t first = slice * kSlice + kStride * (step ^ scramble);
        all[slice] |= uint64_t{counts_within(+1, first, kSlice - 1)} << step;
      }
    }
    return all;
  }

  /// A bit for each step from `first` on, which is set where the cell may be slime.
  SLIMELAB_HD uint64_t slime_from(uint32_t first, const circle::CircleCell& cell, Salt salt) const {
    const uint32_t scramble = static_cast<uint32_t>(salt.scramble >> kLowBits) & -kStepsInWord;
    const uint32_t high = cell.offset + first;
    const auto run_at = [&](uint32_t start) {
      return words[(cell.base + kStride * (start ^ scramble)) / kSlice];
    };
    const uint32_t start = high & -kStepsInWord;
    const uint32_t shift = high % kStepsInWord;
    return run_at(start) >> shift | run_at(start + kStepsInWord) << 1 << (kStepsInWord - 1 - shift);
  }
};

}  // namespace slimelab::comb
