// Rules out 64 rough middles at once: those that differ only in bits 9 to 14. Bit numbers here
// count from the start of the middle, as in the README's diagram.
//
// How far a cell's point lies from the pivot's is a sum of two parts. The first depends on bits 0
// to 8. The second depends on bits 9 to 14, and on what the cell adds to them: its offset, and the
// carry from below. So a table by that addend and the first part, rounded, can list the values of
// bits 9 to 14 that bring the cell *near* the pivot: within kRoughArc.
//
// Bits 4 to 7 of c are clear, so counting up in that field moves both points alike. The distance
// changes only when the count plus the cell's offset carries into bit 8, which happens once at
// most. So the 512 values of bits 0 to 8 are visited as 16 counts in bits 4 to 7, for each of the
// 32 values of the *other bits*: 0 to 3, and 8.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/points.hpp"

namespace slimelab::solver {

static_assert(Bits<4, 7>::of(kRoughScramble) == 0b0000);

inline constexpr uint32_t kCounts = Bits<4, 7>::kValues;
inline constexpr uint32_t kOtherValues = Bits<0, 8>::kValues / kCounts;

/// Puts bits 0 to 8 together. The fifth of the other bits is bit 8.
SLIMELAB_HD inline uint32_t join_bits0to8(uint32_t other, uint32_t count) {
  return Bits<0, 3>::of(other) + count * Bits<4, 7>::kUnit +
         other / Bits<0, 3>::kValues * Bits<8, 8>::kUnit;
}

/// The first count in bits 4 to 7 at which a cell carries into bit 8, or kCounts if none does.
inline uint32_t first_carry(uint32_t other, const CircleCell& cell) {
  return kCounts - (Bits<0, 3>::of(other) + Bits<0, 7>::of(cell.offset)) / Bits<4, 7>::kUnit;
}

/// Takes the lowest value of bits 9 to 14 out of a mask, and returns its rough middle.
SLIMELAB_HD inline uint32_t take_rough(uint64_t& mask, uint32_t bits0to8) {
  return take_bit(mask) * Bits<9, 14>::kUnit + bits0to8;
}

/// The table, in host or device memory. A *mask* has a bit for each value of bits 9 to 14.
struct NearTable {
  static constexpr uint32_t kDistanceBits = 6;  ///< a distance is rounded down to its top six bits
  static constexpr uint32_t kSize = Bits<9, 14>::kValues << kDistanceBits;

  const uint64_t* masks;

  /// Which mask holds the values that bring a cell near the pivot.
  SLIMELAB_HD static uint32_t index(const CircleCell& pivot, const CircleCell& cell,
                                    uint32_t bits0to8) {
    constexpr uint32_t scramble = kRoughScramble & Bits<0, 8>::kMask;
    const uint32_t distance = cell.point(bits0to8, scramble) - pivot.point(bits0to8, scramble);
    return index((bits0to8 + cell.offset) / Bits<9, 14>::kUnit, distance);
  }

  SLIMELAB_HD uint64_t near(const CircleCell& pivot, const CircleCell& cell,
                            uint32_t bits0to8) const {
    return masks[index(pivot, cell, bits0to8)];
  }

  /// Built on first use.
  static const std::vector<uint64_t>& all_masks() {
    static const std::vector<uint64_t> all = [] {
      std::vector<uint64_t> masks(kSize);
      for (uint32_t addend = 0; addend < Bits<9, 14>::kValues; ++addend) {
        for (uint64_t distance = 0; distance <= UINT32_MAX; distance += kRounding) {
          masks[index(addend, distance)] = mask(addend, distance);
        }
      }
      return masks;
    }();
    return all;
  }

 private:
  static constexpr uint32_t kDroppedBits = 32 - kDistanceBits;
  static constexpr uint32_t kRounding = 1U << kDroppedBits;

  /// The low six bits of the addend, and then the top six of the distance.
  SLIMELAB_HD static uint32_t index(uint32_t addend, uint32_t distance) {
    return (addend << kDistanceBits | distance >> kDroppedBits) % kSize;
  }

  /// Tries each value on a made-up cell that has this addend and this first part of the distance.
  /// A real cell lies up to kRounding farther on.
  static uint64_t mask(uint32_t addend, uint32_t first_part) {
    constexpr uint32_t scramble = kRoughScramble & Bits<9, 14>::kMask;
    constexpr int32_t most = kRoughArc;
    constexpr int32_t least = -most - int32_t{kRounding};
    const uint32_t offset = addend * Bits<9, 14>::kUnit;
    const CircleCell pivot{0, 0};
    const CircleCell cell{offset, first_part - kStride * offset};
    uint64_t mask = 0;
    for (uint32_t value = 0; value < Bits<9, 14>::kValues; ++value) {
      const uint32_t rough = value * Bits<9, 14>::kUnit;
      const int32_t distance = cell.point(rough, scramble) - pivot.point(rough, scramble);
      if (distance >= least && distance <= most) mask |= uint64_t{1} << value;
    }
    return mask;
  }
};

}  // namespace slimelab::solver
