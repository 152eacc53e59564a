// One part of a query, and the steps that both devices take in it.
#pragma once

#include <cstdint>

#include "solver/near_table.hpp"
#include "solver/search.hpp"

namespace slimelab::solver {

/// Anchors that lie these distances apart are *repeats* of one *class*: the low 18 bits of their
/// cells' offsets are the same, and so are their roots.
inline constexpr int64_t kPeriodX = 1 << 16;
inline constexpr int64_t kPeriodZ = 1 << 17;
inline constexpr uint32_t kMostRepeats = 64;  ///< along an axis, in one piece

/// The coordinates first + i + k kPeriod below `end`, for i < classes and k < repeats.
template <int64_t kPeriod>
struct Span {
  int64_t first, end;
  uint32_t classes, repeats;

  SLIMELAB_HD int64_t at(uint32_t index, uint32_t repeat = 0) const {
    return first + index + repeat * kPeriod;
  }

  /// The classes from `from` up to `to`.
  Span only(uint32_t from, uint32_t to) const { return {first + from, end, to - from, repeats}; }

  /// The last repeat may lie outside the region for some classes.
  SLIMELAB_HD uint32_t repeats_of(uint32_t index) const {
    return repeats - (at(index, repeats - 1) >= end);
  }
};

/// Indices from `first` up to `end`.
struct Slice {
  uint32_t first, end;
};

/// A part's work: some anchors, and a slice of the candidates at each.
struct Piece {
  Span<kPeriodX> x;
  Span<kPeriodZ> z;
  Slice lows;    ///< for low_state()
  Slice gained;  ///< of the table of gained states
};

/// What depends on no query, in host or device memory.
struct Tables {
  Strips even, even_or_gained;
  NearTable near;
  RedrawView gained;
};

/// All low states, in an order that spreads roots evenly over slices.
SLIMELAB_HD constexpr uint32_t low_state(uint32_t index) {
  return index * 162'013 % kLowStates;
}

SLIMELAB_HD constexpr uint32_t index_of_low(uint32_t low) {
  constexpr auto inverse = static_cast<uint32_t>(inverse_of(low_state(1)));
  return low * inverse % kLowStates;
}

/// Low bits of the pivot's state that make every slime cell's first draw even, in one class.
struct Root {
  uint32_t low;
  uint32_t x, z;  ///< indices of the class in its piece
};

/// A root in a list.
class PackedRoot {
 public:
  PackedRoot() = default;
  SLIMELAB_HD explicit PackedRoot(const Root& root)
      : bits_(uint64_t{root.z} << 47 | uint64_t{root.x} << 31 | root.low) {}

  SLIMELAB_HD Root unpacked() const {
    return {static_cast<uint32_t>(bits_) % kLowStates, static_cast<uint16_t>(bits_ >> 31),
            static_cast<uint32_t>(bits_ >> 47)};
  }

 private:
  uint64_t bits_;
};

SLIMELAB_HD inline bool is_root(const Pattern& pattern, uint32_t low, int64_t x, int64_t z) {
  const uint64_t seed = low - pattern.terms(0, x, z);
  for (uint32_t i = pattern.lead; i < pattern.slime; ++i) {
    if (!draw_is_even(static_cast<uint32_t>(seed + pattern.terms(i, x, z)))) return false;
  }
  return true;
}

/// The lead in one row of anchors. Its offsets do not depend on x.
struct LeadColumn {
  uint32_t count;
  uint32_t offsets[kMostLeadCells];  ///< the pivot's again, after the last

  SLIMELAB_HD void set(const Pattern& pattern, int64_t z) {
    count = pattern.lead;
    for (uint32_t i = 0; i < count + count % 2; ++i)
      offsets[i] = static_cast<uint32_t>(pattern.offset(i % count, 0, z));
  }

  SLIMELAB_HD bool allows(uint32_t cell, uint32_t low) const {
    return draw_is_even(low + offsets[cell]);
  }
};

/// The column of a family's members in one row of anchors.
struct FamilyColumn {
  uint32_t count;
  uint64_t offsets[kMostNeighbours + 1];  ///< the member's own, after the last

  SLIMELAB_HD void set(const Family& family, int64_t z) {
    count = family.neighbours;
    for (uint32_t i = 0; i < count; ++i) {
      offsets[i] = z_term(z + family.neighbour_dz[i]) - z_term(z + family.dz);
    }
    offsets[count] = 0;
  }

  /// Whether a neighbour may be slime when the member has this state.
  SLIMELAB_HD bool allows(uint32_t neighbour, uint64_t state) const {
    const uint32_t draw = first_draw(state + offsets[neighbour]);
    return is_multiple_of_ten(draw) || draw >= kFirstRedrawn;
  }
};

/// Whether a gained state lies as near to `state` as a cell's does at two repeats along x, and has
/// the same low bits.
SLIMELAB_HD inline bool is_near_gained(const RedrawView& gained, uint64_t state) {
  constexpr uint32_t reach = 4;  // buckets: each of four terms F lies within one of zero
  for (uint32_t step = 0; step <= 2 * reach; ++step) {
    const uint32_t bucket =
        (static_cast<uint32_t>(state >> 32) - reach + step) % RedrawView::kBuckets;
    for (uint32_t i = gained.starts[bucket]; i < gained.starts[bucket + 1]; ++i) {
      if ((gained.states[i] - state) % kLowStates == 0) return true;
    }
  }
  return false;
}

/// False if no repeat along x of an anchor is a hit when `cell` has this state. The strips let a
/// third of all odd draws pass, but such a cell would have to be gained too.
SLIMELAB_HD inline bool may_fit_a_repeat(const Pattern& pattern, const RedrawView& gained,
                                         uint32_t cell, uint64_t state, int64_t x, int64_t z) {
  const uint64_t seed = state - pattern.terms(cell, x, z);
  uint32_t odd = 0;
  while (odd < pattern.slime &&
         (odd == cell || draw_is_even(static_cast<uint32_t>(seed + pattern.terms(odd, x, z)))))
    ++odd;
  return odd == pattern.slime || is_near_gained(gained, seed + pattern.terms(odd, x, z));
}

/// Gives `cell` a gained state at each repeat along x of one class.
template <class Out>
SLIMELAB_HD void try_gained(const Search& search, uint32_t cell, uint64_t state,
                            const Span<kPeriodX>& span, uint32_t index, int64_t z, Out& out,
                            Thread thread = {}) {
  for (uint32_t repeat = thread.index; repeat < span.repeats_of(index); repeat += thread.of) {
    const int64_t x = span.at(index, repeat);
    search.try_seed(state - search.pattern.terms(cell, x, z), x, z, cell, out);
  }
}

}  // namespace slimelab::solver
