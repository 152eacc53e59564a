// Solves a root at all its repeats along x together.
//
// They have the same lead, so the rough middles that suit the lead are found once. These come in
// *boxes*. Bits 4 to 7 of c are all clear and bits 11 to 14 all set, so counting up in either field
// moves every place alike, until the field overflows in some cell. A box reaches up to that point
// in both fields, and the lead's arc has one length all over it.
//
// Any other cell overflows once at most in each field, so the box's four corners show every
// distance that it can have from the lead. A repeat is ruled out if one cell is too far at all
// four. Between repeats only a cell's shift differs: one test is an add, a xor and a multiply-add.
#pragma once

#include <cstdint>

#include "solver/piece.hpp"

namespace slimelab::solver {

inline constexpr uint32_t kRise = 1 << 11;  ///< one count in the upper field, as kStep in the lower
static_assert((~kRoughScramble & 15 * kRise) == 0);

/// The counts from a rough middle until a field overflows in some cell of the lead.
template <uint32_t kUnit>
SLIMELAB_HD uint32_t room_in_field(View<Term> lead, uint32_t rough) {
  uint32_t fullest = 0;
  for (const Term& term : lead) fullest = std::max(fullest, (rough + term.shift) & 15 * kUnit);
  return 16 - fullest / kUnit;
}

/// The branches of a stem at which a box starts and passes the sieve.
SLIMELAB_HD inline uint64_t box_starts(const Sieve& sieve, View<Term> lead, uint32_t stem) {
  constexpr uint64_t field_is_zero = low_bits(kRise / Sieve::kStems);
  uint64_t allowed = ~uint64_t{0};
  uint64_t starts = field_is_zero;
  for (uint32_t i = 1; i < lead.size; ++i) {
    allowed &= sieve.branches(lead[0], lead[i], stem);
    const uint32_t added = (stem + lead[i].shift) / Sieve::kStems % Sieve::kBranches;
    starts |= field_is_zero << 1 << (63 - added);
  }
  return allowed & starts;
}

class alignas(16) Box {
 public:
  Box() = default;

  /// The box whose least rough middle is `first`.
  SLIMELAB_HD Box(View<Term> lead, uint32_t first)
      : first_(first),
        along_((room_in_field<kStep>(lead, first) - 1) * kStep),
        up_((room_in_field<kRise>(lead, first) - 1) * kRise) {
    Arc arc(lead[0].place(first, kRoughScramble));
    for (uint32_t i = 1; i < lead.size; ++i) arc.add(lead[i].place(first, kRoughScramble));
    arc_length_ = arc.length();
    for (uint32_t i = 0; i < 4; ++i) {
      const uint32_t turned = kStride * (i % 2 * along_ - i / 2 * up_);
      window_starts_[i] = arc.start() + arc.length() - kRoughArc + turned;
    }
  }

  SLIMELAB_HD bool suits_lead() const { return arc_length_ <= kRoughArc; }

  /// Whether a cell comes within kRoughArc of both ends of the lead's arc anywhere in the box.
  SLIMELAB_HD bool may_suit(const Term& term) const {
    uint32_t nearest = ~0U;
    for (uint32_t i = 0; i < 4; ++i) {
      const uint32_t corner = first_ + i % 2 * along_ + i / 2 * up_;
      const Term in_window{term.shift, term.base - window_starts_[i]};
      nearest = std::min(nearest, in_window.place(corner, kRoughScramble));
    }
    return nearest <= 2 * kRoughArc - arc_length_;
  }

  SLIMELAB_HD uint32_t size() const { return steps() * (up_ / kRise + 1); }

  SLIMELAB_HD uint32_t operator[](uint32_t index) const {
    return first_ + index % steps() * kStep + index / steps() * kRise;
  }

 private:
  SLIMELAB_HD uint32_t steps() const { return along_ / kStep + 1; }

  uint32_t first_;
  uint32_t along_, up_;  ///< from the first corner to the next, in each field
  uint32_t arc_length_;
  uint32_t window_starts_[4];  ///< where the places that suit the lead start, at each corner
};

/// How the first few cells after the lead differ between the repeats of a class along x.
struct Repeats {
  static constexpr uint32_t kMostCells = 12;

  uint32_t moves[kMostCells][kMostRepeats];  ///< what a repeat adds to a cell's shift

  SLIMELAB_HD static uint32_t cells(const Pattern& pattern) {
    return std::min(pattern.slime - pattern.lead, uint32_t{kMostCells});
  }

  /// Fills in a repeat's moves, which hold for every root and row. `x` is the anchor of repeat 0.
  SLIMELAB_HD void place(const Pattern& pattern, int64_t x, uint32_t repeat) {
    for (uint32_t i = 0; i < cells(pattern); ++i) {
      const uint32_t cell = pattern.lead + i;
      const uint64_t there = pattern.offset(cell, x + repeat * kPeriodX, 0);
      moves[i][repeat] = static_cast<uint32_t>((there - pattern.offset(cell, x, 0)) >> kLowBits);
    }
  }

  /// The term of the `i`th cell after the lead, given the same at repeat 0.
  SLIMELAB_HD Term moved(const Term& term, uint32_t i, uint32_t repeat) const {
    return {term.shift + moves[i][repeat], term.base};
  }
};

}  // namespace slimelab::solver
