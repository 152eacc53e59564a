// Rules out nearly every root of a large pattern, before any rough middle is tried.
//
// With a for a cell's h, a xor c = a + c - 2 (a and c). So only the set bits of c move the points
// against each other. Double each point. Bit 8 of a, an overflow of bits 11 to 14, and bit 16 then
// move it by 4%, 4% and 8% of the circle, so an arc of 56% holds all of them whatever those do.
//
// What is left is the middle's bits 0 to 3, its *nibble*, and whether each cell carries into bit
// 11. As the middle grows, cells start to carry in the order of their offsets' low 11 bits. So
// for each of 16 nibbles, one pass over the cells in that order tries every set of carries.
#pragma once

#include <cstdint>

#include "solver/points.hpp"

namespace slimelab::solver {

/// With fewer cells, most roots pass.
inline constexpr uint32_t kFewestCellsToDouble = 20;
inline constexpr uint32_t kNibbles = Bits<0, 3>::kValues;

/// What a unit of (a and c) takes from a doubled point.
inline constexpr uint32_t kDoubledStride = 4 * kStride;
inline constexpr uint32_t kDoubledArc =
    2 * kArc - (kDoubledStride << 8) + (kDoubledStride << 15) + (kDoubledStride << 16);

/// Of the 32 steps of the circle, those at which an arc that holds a given point can start.
inline constexpr uint32_t kStartsPerPoint = (kDoubledArc >> 27) + 2;
static_assert(kMiddleScramble == 0b1'0111'1001'0000'1101 && kStartsPerPoint == 19);

struct alignas(8) DoubledCell {
  uint32_t offset, point;

  SLIMELAB_HD static DoubledCell of(const CircleCell& cell) {
    return {cell.offset, 2 * (cell.base + kStride * cell.offset) -
                             kDoubledStride * (cell.offset & Bits<11, 14>::kMask)};
  }

  /// A cell with a higher one carries whenever this one does.
  SLIMELAB_HD uint32_t carry_order() const { return Bits<0, 10>::of(offset); }

  /// A bit for each start of an arc that holds the point. `carry` is 0 or 1.
  SLIMELAB_HD uint32_t starts(uint32_t nibble, uint32_t carry) const {
    constexpr uint32_t ones = (1U << kStartsPerPoint) - 1;
    const uint32_t masked = (nibble + offset) & Bits<0, 3>::of(kMiddleScramble);
    const uint32_t step = (point - kDoubledStride * masked - (kDoubledStride << 11) * carry) >> 27;
    return ones << step | ones >> (-step & 31);
  }
};

/// The starts that suit all cells so far, if the carry is the same in all of them, and if it
/// switches somewhere.
struct ArcStarts {
  uint32_t same = ~0U, switched = 0;

  SLIMELAB_HD void add(const DoubledCell& cell, uint32_t nibble, uint32_t first_carry) {
    switched = (same | switched) & cell.starts(nibble, 1 - first_carry);
    same &= cell.starts(nibble, first_carry);
  }

  SLIMELAB_HD uint32_t either() const { return same | switched; }
};

/// False only if no middle suits all cells. The loops are meant to become vector code.
[[gnu::always_inline]] inline bool passes_doubled(View<CircleCell> cells) {
  int32_t keys[kMostCircleCells] = {};
  for (uint32_t i = 0; i < cells.size; ++i)
    keys[i] = static_cast<int32_t>(DoubledCell::of(cells[i]).carry_order() * kMostCircleCells + i);
  DoubledCell sorted[kMostCircleCells];
  for (uint32_t i = 0; i < cells.size; ++i) {
    uint32_t before = 0;
    for (const int32_t key : keys) before += key > keys[i] ? 1 : 0;
    sorted[before] = DoubledCell::of(cells[i]);
  }

  uint32_t same[kNibbles];
  uint32_t switched[kNibbles] = {};
  for (uint32_t& starts : same) starts = ~0U;
  for (const DoubledCell cell : View<DoubledCell>{sorted, cells.size}) {
    for (uint32_t nibble = 0; nibble < kNibbles; ++nibble) {
      ArcStarts starts{same[nibble], switched[nibble]};
      starts.add(cell, nibble, 1);
      same[nibble] = starts.same;
      switched[nibble] = starts.switched;
    }
  }
  uint32_t any = 0;
  for (uint32_t nibble = 0; nibble < kNibbles; ++nibble) any |= same[nibble] | switched[nibble];
  return any != 0;
}

}  // namespace slimelab::solver
