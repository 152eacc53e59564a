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
  uint32_t cells[kMost] = {};

  bool add(uint32_t cell) {
    if (size == kMost) return false;
    cells[size++] = cell;
    return true;
  }
};

struct Cross {
  using Arm = CellList<5>;  ///< without the pivot
  using Others = CellList<6>;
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
    return ((other.bits_ + (bits_ << 16 | bits_ >> 16)) & 0x42104210) == 0;
  }

  /// Where it meets another box of the slot. `pivot` is that of both arms.
  SLIMELAB_HD Box shared_with(PackedBox other, uint32_t slot, const CircleCell& pivot) const {
    const auto wider = [&](uint32_t shift) {
      return std::max(bits_ & 15U << shift, other.bits_ & 15U << shift) >> shift;
    };
    const Margins low{wider(0), wider(5), wider(10)};
    const Margins high{wider(16), wider(21), wider(26)};
    const uint32_t first = rough_of_slot(slot) + low.across * Across::kUnit + low.up * Up::kUnit;
    return {
        first, (15 - low.across - high.across) * Across::kUnit, (15 - low.up - high.up) * Up::kUnit,
        pivot.point(first, kRoughScramble) - low.arc * kArcUnit, (low.arc + high.arc) * kArcUnit};
  }

  static constexpr uint32_t kArcUnit = 1 << 26;
  static_assert(kRoughArc / kArcUnit == 15);

 private:
  SLIMELAB_HD static uint32_t packed(const Margins& margins) {
    return margins.across | margins.up << 5 | margins.arc << 10;
  }

  uint32_t bits_;
};

/// One arm of a root at one repeat.
class ArmBoxes {
 public:
  SLIMELAB_HD ArmBoxes(const Pattern& pattern, const Cross::Arm& arm, uint32_t root, int64_t x,
                       int64_t z)
      : size_(arm.size) {
    SLIMELAB_UNROLL
    for (uint32_t i = 0; i < Cross::Arm::kCapacity; ++i) {
      const CircleCell cell = circle_cell(root, pattern.offset(arm.cells[i], x, z));
      offsets_[i] = cell.offset;
      distances_[i] = cell.base + kStride * cell.offset - circle_cell(root, 0).base + kRoughArc;
    }
  }

  /// Calls visit(suits, make_box) once for each of the arm's cells and once more, whatever the
  /// repeat. The boxes for which `suits` holds have all rough middles of the slot that suit the
  /// arm, and none twice.
  template <class Visit>
  SLIMELAB_HD void in_slot(uint32_t slot, Visit visit) const {
    const uint32_t first = rough_of_slot(slot);
    for (uint32_t run = 0, across = 0; run <= size_; ++run) {
      const Run found =
          run_from(first + across * Across::kUnit, 2 * kStride * (first & kRoughScramble));
      const uint32_t end = across + Across::kValues - Across::of(found.fullest_across);
      const bool suits = across < Across::kValues && found.below + found.above <= Up::kMask &&
                         found.most - found.least <= kRoughArc;
      visit(suits, [&] {
        return PackedBox(
            {across, Up::of(found.below), (kRoughArc - found.least) / PackedBox::kArcUnit},
            {Across::kValues - end, Up::of(found.above),
             (found.most - kRoughArc) / PackedBox::kArcUnit});
      });
      across = std::min(end, uint32_t{Across::kValues});
    }
  }

 private:
  /// The counts in bits 4 to 7 until some cell overflows there.
  struct Run {
    uint32_t fullest_across;
    uint32_t below = 0, above = 0;                 ///< the margins of bits 11 to 14, in their place
    uint32_t least = kRoughArc, most = kRoughArc;  ///< of the points, with the pivot at kRoughArc
  };

  /// An overflow of bits 11 to 14 moves a point by 52% of the circle. So a cell is near the pivot
  /// before it or after it, which leaves one stretch of that field. In the one case in 2,500 that
  /// it is near at both, the cell is left out.
  SLIMELAB_HD Run run_from(uint32_t rough, uint32_t pivot_turn) const {
    Run run{rough & Across::kMask};
    SLIMELAB_UNROLL
    for (uint32_t i = 0; i < Cross::Arm::kCapacity; ++i) {
      if (i == size_) break;
      const uint32_t sum = rough + offsets_[i];
      const uint32_t before = distances_[i] + pivot_turn - 2 * kStride * (sum & kRoughScramble);
      const uint32_t after = before + (kStride << 16);
      const bool is_far_before = before > 2 * kRoughArc;
      const bool is_far_after = after > 2 * kRoughArc;
      if (is_far_before)
        run.below = std::max(run.below, Up::kValues * Up::kUnit - (sum & Up::kMask));
      if (is_far_after) run.above = std::max(run.above, sum & Up::kMask);
      const uint32_t point = is_far_before ? after : is_far_after ? before : kRoughArc;
      run.least = std::min(run.least, point);
      run.most = std::max(run.most, point);
      run.fullest_across = std::max(run.fullest_across, sum & Across::kMask);
    }
    return run;
  }

  uint32_t size_;
  uint32_t offsets_[Cross::Arm::kCapacity];
  uint32_t
      distances_[Cross::Arm::kCapacity];  ///< of the points from the pivot's, but for (a and c)
};

}  // namespace slimelab::solver
