// Solves a root at all its repeats along x together.
//
// They have the same lead, so the rough middles that suit the lead are found once. These come in
// *boxes*. Bits 4 to 7 of c are all clear and bits 11 to 14 all set, so counting up in either field
// moves every point alike, forwards or backwards, until the field overflows in some cell. A box
// reaches that far in both fields, and the lead's arc has one length all over it.
//
// Any other cell overflows once at most in each field, so the box's four corners show every
// distance that it can have from the lead. A repeat is ruled out if one cell is too far at all
// four. Between repeats only a cell's offset differs: one test is an add, a xor and a multiply-add.
#pragma once

#include <algorithm>
#include <cstdint>

#include "solver/piece.hpp"

namespace slimelab::solver {

/// The two fields of a box.
using Across = Bits<4, 7>;
using Up = Bits<11, 14>;
static_assert(Up::of(kRoughScramble) == 0b1111);

/// The counts from a rough middle until a field overflows in some cell of the lead.
template <class Field>
SLIMELAB_HD uint32_t room_in(View<CircleCell> lead, uint32_t rough) {
  uint32_t fullest = 0;
  for (const CircleCell& cell : lead) {
    fullest = std::max(fullest, (rough + cell.offset) & Field::kMask);
  }
  return Field::kValues - fullest / Field::kUnit;
}

/// A mask of the values of bits 9 to 14 at which a box starts and the lead is near the pivot. A box
/// starts where bits 11 to 14 are zero in the pivot, or have just overflowed in another cell.
SLIMELAB_HD inline uint64_t box_starts(const NearTable& table, View<CircleCell> lead,
                                       uint32_t bits0to8) {
  constexpr uint64_t zero_in_pivot = low_bits(Bits<9, 10>::kValues);
  uint64_t near = ~uint64_t{0};
  uint64_t starts = zero_in_pivot;
  for (uint32_t i = 1; i < lead.size; ++i) {
    near &= table.near(lead[0], lead[i], bits0to8);
    // The cell overflows from the value 64 - addend on. No one shift may be by 64.
    const uint32_t addend = Bits<9, 14>::of(bits0to8 + lead[i].offset);
    starts |= zero_in_pivot << 1 << (63 - addend);
  }
  return near & starts;
}

/// A rectangle of rough middles. Its width lies in bits 4 to 7, and its height in bits 11 to 14.
class alignas(16) Box {
 public:
  Box() = default;

  /// The box whose least rough middle is `first`.
  SLIMELAB_HD Box(View<CircleCell> lead, uint32_t first)
      : first_(first),
        across_((room_in<Across>(lead, first) - 1) * Across::kUnit),
        up_((room_in<Up>(lead, first) - 1) * Up::kUnit) {
    Arc arc(lead[0].point(first, kRoughScramble));
    for (uint32_t i = 1; i < lead.size; ++i) arc.add(lead[i].point(first, kRoughScramble));
    arc_length_ = arc.length();
    for (uint32_t corner = 0; corner < kCorners; ++corner) {
      const uint32_t turned = kStride * (across_to(corner) - up_to(corner));
      near_starts_[corner] = arc.start() + arc.length() - kRoughArc + turned;
    }
  }

  SLIMELAB_HD bool suits_lead() const { return arc_length_ <= kRoughArc; }

  /// Whether a cell comes within kRoughArc of both ends of the lead's arc anywhere in the box.
  SLIMELAB_HD bool may_suit(const CircleCell& cell) const {
    uint32_t nearest = ~0U;
    for (uint32_t corner = 0; corner < kCorners; ++corner) {
      const uint32_t rough = first_ + across_to(corner) + up_to(corner);
      const CircleCell from_start{cell.offset, cell.base - near_starts_[corner]};
      nearest = std::min(nearest, from_start.point(rough, kRoughScramble));
    }
    return nearest <= 2 * kRoughArc - arc_length_;
  }

  SLIMELAB_HD uint32_t size() const { return width() * (up_ / Up::kUnit + 1); }

  SLIMELAB_HD uint32_t operator[](uint32_t index) const {
    return first_ + index % width() * Across::kUnit + index / width() * Up::kUnit;
  }

 private:
  static constexpr uint32_t kCorners = 4;

  SLIMELAB_HD uint32_t width() const { return across_ / Across::kUnit + 1; }
  SLIMELAB_HD uint32_t across_to(uint32_t corner) const { return corner % 2 * across_; }
  SLIMELAB_HD uint32_t up_to(uint32_t corner) const { return corner / 2 * up_; }

  uint32_t first_;
  uint32_t across_, up_;  ///< from the first corner to the next, in each field
  uint32_t arc_length_;
  uint32_t near_starts_[kCorners];  ///< where the points near both ends of the lead's arc start
};

/// How the first few cells after the lead differ between the repeats of a class along x.
struct RepeatOffsets {
  static constexpr uint32_t kMostCells = 12;

  uint32_t added[kMostCells][kMostRepeats];  ///< what a repeat adds to a cell's offset

  SLIMELAB_HD static uint32_t cells(const Pattern& pattern) {
    return std::min(pattern.slime - pattern.lead, uint32_t{kMostCells});
  }

  SLIMELAB_HD static uint32_t added_by(const Pattern& pattern, int64_t x, uint32_t repeat,
                                       uint32_t i) {
    const uint32_t cell = pattern.lead + i;
    const uint64_t there = pattern.offset(cell, x + repeat * kPeriodX, 0);
    return static_cast<uint32_t>((there - pattern.offset(cell, x, 0)) >> kLowBits);
  }

  /// Fills in one repeat, which holds for every root and row. `x` is the anchor of repeat 0.
  SLIMELAB_HD void set(const Pattern& pattern, int64_t x, uint32_t repeat) {
    for (uint32_t i = 0; i < cells(pattern); ++i) {
      added[i][repeat] = added_by(pattern, x, repeat, i);
    }
  }

  /// The `i`th cell after the lead at a repeat, given that cell at repeat 0.
  SLIMELAB_HD CircleCell moved(const CircleCell& cell, uint32_t i, uint32_t repeat) const {
    return {cell.offset + added[i][repeat], cell.base};
  }
};

}  // namespace slimelab::solver
