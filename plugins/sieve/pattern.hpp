// The pattern, sorted into what each stage of the sieve tests.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "sieve/repeats.hpp"
#include "slimelab/exact.hpp"

namespace slimelab::sieve {

inline constexpr uint32_t kLongestSide = 64;

/// Parities are compared this many at a time.
inline constexpr uint32_t kGroup = 4;

struct Offset {
  uint32_t dx, dz;
};

/// The box around a stencil's slime cells. Their offsets count from its corner, not from the
/// anchor.
struct Box {
  Offset corner{};  ///< from the anchor
  uint32_t width = 0, height = 0;
  Salt salt{};

  Box() = default;

  Box(const Stencil& stencil, Salt of_query) : salt(of_query) {
    if (stencil.highest_score() == 0) throw Declined("the pattern needs at least one slime cell");
    const Region bounds = bounds_of(slime_cells(stencil));
    if (std::max(bounds.width, bounds.height) > kLongestSide) {
      throw Declined("the pattern's slime cells must lie within 64 x 64 chunks");
    }
    corner = {static_cast<uint32_t>(bounds.x0), static_cast<uint32_t>(bounds.z0)};
    width = bounds.width;
    height = bounds.height;
  }

  Offset offset_of(const Cell& cell) const { return {cell.dx - corner.dx, cell.dz - corner.dz}; }

  SLIMELAB_HD Offset from_anchor(Offset cell) const {
    return {corner.dx + cell.dx, corner.dz + cell.dz};
  }

  /// Lines of words to keep at hand: a power of two, so that their numbers can wrap cheaply.
  uint32_t window() const { return std::bit_ceil(width); }
};

/// An exact pattern.
struct Pattern : Box {
  static constexpr uint32_t kMostOthers = 8 * kGroup;

  Offset first{};                ///< the slime cell that the others must agree with
  Offset others[kMostOthers]{};  ///< filled up with `first` to a whole number of groups
  uint32_t other_count = 0;
  Offset quick[kQuickCells]{};  ///< the cells of the quick test, filled up with `first`

  Pattern() = default;

  /// Takes cells from the end, since the exact test begins with the others.
  explicit Pattern(const Stencil& stencil, Salt of_query = {}) : Box(stencil, of_query) {
    const std::vector<Cell> cells = slime_cells(stencil);
    const auto from_end = [&](size_t i) {
      return offset_of(i < cells.size() ? cells[cells.size() - 1 - i] : cells.back());
    };
    first = from_end(0);
    other_count = std::min(ceil_div<uint32_t>(cells.size() - 1, kGroup) * kGroup, kMostOthers);
    for (uint32_t i = 0; i < other_count; ++i) others[i] = from_end(i + 1);
    for (uint32_t i = 0; i < kQuickCells; ++i) quick[i] = from_end(i);
  }

  SLIMELAB_HD Offset quick_cell(uint32_t c) const { return from_anchor(quick[c]); }
};

}  // namespace slimelab::sieve
