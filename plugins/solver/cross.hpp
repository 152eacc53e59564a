// Solves a root at all its repeats along both axes together.
//
// The slime cells in the pivot's row and those in its column are the two *arms* of a cross. The
// offsets in the row depend on x alone, and those in the column on z alone. So a class with 57 x 29
// repeats has only 57 + 29 sets of boxes (see boxes.hpp), and a rough middle that suits a repeat
// lies in a box of each arm. Two boxes can meet only in the same *slot*: the bits that neither
// field of a box has. One addition tells whether they do, and whether one arc holds both arms.
// For a 5x5 that leaves less than one small box a repeat, which a few other cells rule out.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "solver/boxes.hpp"

namespace slimelab::solver {

inline constexpr uint32_t kSlots = Bits<0, 3>::kValues * Bits<8, 10>::kValues;

/// The least rough middle of a slot.
SLIMELAB_HD inline uint32_t rough_of_slot(uint32_t slot) {
  return Bits<0, 3>::of(slot) + slot / Bits<0, 3>::kValues * Bits<8, 10>::kUnit;
}

/// Some cells of a pattern, by their indices.
template <uint32_t kMost>
struct CellList {
  static constexpr uint32_t kCapacity = kMost;

  uint32_t size = 0;
  uint32_t cells[kMost] = {};  ///< the pivot, after the last

  bool add(uint32_t cell) {
    if (size == kMost) return false;
    cells[size++] = cell;
    return true;
  }
};

struct Cross {
  using Arm = CellList<5>;  ///< without the pivot
  using Others = CellList<9>;
  static constexpr uint32_t kRow = 0, kColumn = 1;

  Arm arms[2];
  Others others;  ///< that rule out the boxes in which the arms meet

  Cross() = default;

  explicit Cross(const Pattern& pattern) {
    for (uint32_t i = 1; i < pattern.slime; ++i) {
      if (pattern.cells[i].dz == pattern.cells[0].dz && arms[kRow].add(i)) continue;
      if (i >= pattern.lead || !arms[kColumn].add(i)) others.add(i);
    }
  }
};

/// Where the boxes of two arms meet. It is so small that few cells overflow in it.
struct SmallBox {
  uint32_t first;
  uint32_t extent;  ///< from there to its last rough middle
  uint32_t near_start,
      near_length;  ///< of the points that one arc can hold with both arms, at `first`

  /// A cell that overflows in the box gets the benefit of the doubt.
  SLIMELAB_HD bool may_suit(const CircleCell& cell) const {
    const uint32_t sum = first + cell.offset;
    const bool overflows =
        (((sum + extent) ^ sum) & (Bits<8, 8>::kMask | Bits<15, 15>::kMask)) != 0;
    return overflows | (cell.point(first, kRoughScramble) - near_start <= near_length);
  }

  SLIMELAB_HD uint32_t size() const { return width() * (Up::of(extent) + 1); }
  SLIMELAB_HD uint32_t width() const { return Across::of(extent) + 1; }

  SLIMELAB_HD uint32_t operator[](uint32_t index) const {
    return first + index % width() * Across::kUnit + index / width() * Up::kUnit;
  }
};

/// A box in its slot, with the arc of an arm, as six *margins* from 0 to 15: the counts that the
/// box leaves out at each end of each field, and how far the arc reaches to each side of the pivot,
/// in 64ths of the circle. A margin lies 16 bits from its opposite, and has a spare bit above it.
class PackedBox {
 public:
  /// Those at one end.
  struct Margins {
    uint32_t across, up, arc;
  };

  PackedBox() = default;

  SLIMELAB_HD PackedBox(const Margins& low, const Margins& high)
      : bits_(packed(low) | packed(high) << 16) {}

  /// They do if no margin of one and the opposite margin of the other add up to 16.
  SLIMELAB_HD bool meets(PackedBox other) const {
    return ((other.bits_ + (bits_ << 16 | bits_ >> 16)) & kSpareBits) == 0;
  }

  /// Where it meets another box of the slot. `pivot` is that of both arms.
  SLIMELAB_HD SmallBox shared_with(PackedBox other, uint32_t slot, const CircleCell& pivot) const {
    const uint32_t is_wider = ((bits_ | kSpareBits) - other.bits_) & kSpareBits;
    const uint32_t own = is_wider - (is_wider >> 4);
    const uint32_t wider = (bits_ & own) | (other.bits_ & ~own);
    const auto in_fields = [](uint32_t margins) {
      return (margins << 4 & Across::kMask) | (margins << 6 & Up::kMask);
    };
    const uint32_t first = rough_of_slot(slot) + in_fields(wider);
    const uint32_t before = (wider >> 10 & 15) * kArcUnit;
    const uint32_t after = wider & 15 * kArcUnit;
    return {first, in_fields(~wider >> 16) - in_fields(wider),
            pivot.point(first, kRoughScramble) + after - kRoughArc, 2 * kRoughArc - before - after};
  }

  static constexpr uint32_t kArcUnit = 1 << 26;
  static_assert(kRoughArc / kArcUnit == 15);

 private:
  static constexpr uint32_t kSpareBits = 0x42104210;

  SLIMELAB_HD static uint32_t packed(const Margins& margins) {
    return margins.across | margins.up << 5 | margins.arc << 10;
  }

  uint32_t bits_;
};

/// One arm of a root at one repeat, with so many cells beside the pivot.
///
/// In a slot, a cell has one point before it overflows bits 4 to 7 and another after. Cells
/// overflow in the order of their offsets' low bytes, which cuts those bits into *runs*. A run has
/// one box at most, since an overflow of bits 11 to 14 moves a point by 52% of the circle: the cell
/// is near the pivot before it or after it.
template <uint32_t kCells>
class ArmBoxes {
 public:
  SLIMELAB_HD ArmBoxes(const Pattern& pattern, const Cross::Arm& arm, uint32_t root, int64_t x,
                       int64_t z) {
    SLIMELAB_UNROLL
    for (uint32_t i = 0; i != kCells; ++i) {
      CircleCell cell = circle_cell(root, pattern.offset(arm.cells[i], x, z));
      cell.base += kStride * cell.offset - circle_cell(root, 0).base + kRoughArc;
      SLIMELAB_UNROLL
      for (uint32_t j = 0; j < i; ++j) {
        if (Bits<0, 7>::of(cell.offset) <= Bits<0, 7>::of(cells_[j].offset)) continue;
        const CircleCell later = cells_[j];
        cells_[j] = cell;
        cell = later;
      }
      cells_[i] = cell;
    }
  }

  /// Calls visit(suits, make_box) for each run, of which some may be empty. The boxes for which
  /// `suits` holds have all rough middles of the slot that suit the arm, and none twice.
  template <class Visit>
  SLIMELAB_HD void in_slot(uint32_t slot, Visit visit) const {
    const uint32_t first = rough_of_slot(slot);
    Demands waiting[kCells + 1];  // of the cells from each on, before they overflow
    SLIMELAB_UNROLL
    for (uint32_t i = kCells; i-- > 0;)
      waiting[i] = demands_of(cells_[i], first, 0).with(waiting[i + 1]);

    Demands overflowed;
    uint32_t start = 0;
    SLIMELAB_UNROLL
    for (uint32_t run = 0; run <= kCells; ++run) {
      const uint32_t beyond =
          run == kCells
              ? 0
              : (Bits<0, 3>::of(first) + Bits<0, 7>::of(cells_[run].offset)) / Across::kUnit;
      const Demands all = overflowed.with(waiting[run]);
      visit((start + beyond < Across::kValues) & (all.below + all.above <= Up::kMask) &
                (all.most - all.least <= kRoughArc),
            [&] {
              return PackedBox(
                  {start, all.below / Up::kUnit, (kRoughArc - all.least) / PackedBox::kArcUnit},
                  {beyond, all.above / Up::kUnit, (all.most - kRoughArc) / PackedBox::kArcUnit});
            });
      start = Across::kValues - beyond;
      if (run != kCells) overflowed = overflowed.with(demands_of(cells_[run], first, 1));
    }
  }

 private:
  struct Demands {
    uint32_t below = 0, above = 0;                 ///< the margins of bits 11 to 14, in their place
    uint32_t least = kRoughArc, most = kRoughArc;  ///< of the points, with the pivot at kRoughArc

    SLIMELAB_HD Demands with(const Demands& other) const {
      return {std::max(below, other.below), std::max(above, other.above),
              std::min(least, other.least), std::max(most, other.most)};
    }
  };

  /// In the one case in 2,500 that a cell is near both before and after, it demands nothing.
  SLIMELAB_HD static Demands demands_of(const CircleCell& cell, uint32_t first, uint32_t carry) {
    const uint32_t sum = first + (cell.offset & ~Across::kMask) + carry * Bits<8, 8>::kUnit;
    const uint32_t before =
        cell.base + 2 * kStride * (first & kRoughScramble) - 2 * kStride * (sum & kRoughScramble);
    const uint32_t after = before + (kStride << 16);
    const bool is_far_before = before > 2 * kRoughArc;
    const bool is_far_after = after > 2 * kRoughArc;
    const uint32_t point = is_far_before ? after : is_far_after ? before : kRoughArc;
    return {is_far_before ? Up::kValues * Up::kUnit - (sum & Up::kMask) : 0,
            is_far_after ? sum & Up::kMask : 0, point, point};
  }

  CircleCell cells_[kCells +
                    1];  ///< each base is the point's distance from the pivot's, but for (a and c)
};

/// Calls use(std::integral_constant) with the size of an arm.
template <uint32_t kCells = Cross::Arm::kCapacity, class Use>
SLIMELAB_HD void with_size_of(const Cross::Arm& arm, Use use) {
  if constexpr (kCells > 0) {
    if (arm.size < kCells) return with_size_of<kCells - 1>(arm, use);
  }
  use(std::integral_constant<uint32_t, kCells>());
}

}  // namespace slimelab::solver
