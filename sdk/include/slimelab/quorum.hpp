// How many slime cells a threshold needs, whatever their weights. A filter that only counts cells
// may rule out every anchor that has fewer.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <vector>

#include "slimelab/chance.hpp"
#include "slimelab/exact.hpp"

namespace slimelab {

/// The slime cells, the heaviest first.
inline std::vector<Cell> heaviest_slime_cells(const Stencil& stencil) {
  std::vector<Cell> cells = slime_cells(stencil);
  std::stable_sort(cells.begin(), cells.end(),
                   [](const Cell& a, const Cell& b) { return a.weight > b.weight; });
  return cells;
}

/// How many of the slime cells must be slime, at least, for a score of `threshold`.
inline uint32_t fewest_slime_cells(const Stencil& stencil, int32_t threshold) {
  uint32_t count = 0;
  for (const Cell& cell : heaviest_slime_cells(stencil)) {
    if (threshold <= 0) break;
    threshold -= cell.weight;
    ++count;
  }
  return count;
}

/// The probability of so many, if each is slime with this chance.
inline double chance_of_slime_cells(const Stencil& stencil, int32_t threshold, double of_each) {
  Stencil ones{.cells = slime_cells(stencil)};
  for (Cell& cell : ones.cells) cell.weight = 1;
  return pass_chance(ones, static_cast<int32_t>(fewest_slime_cells(stencil, threshold)), of_each,
                     0);
}

/// The probability that so many have an even draw. Parities go together around each *loop*, which
/// is a rectangle of cells. The factor for that is fitted to solid squares.
inline double chance_of_even_cells(const Stencil& stencil, int32_t threshold) {
  const std::vector<Cell> all = slime_cells(stencil);
  if (all.empty()) return 1;
  std::set<int32_t> columns;
  std::set<int32_t> rows;
  for (const Cell& cell : all) {
    columns.insert(cell.dx);
    rows.insert(cell.dz);
  }
  const auto cells = static_cast<double>(all.size());
  const double loops = std::max(cells + 1 - columns.size() - rows.size(), 0.0);
  const double margin = std::max(2 * fewest_slime_cells(stencil, threshold) / cells - 1, 0.0);
  const double bits = std::min({0.05 * std::pow(loops, 1.72), loops / 2, 500.0});
  return std::min(
      chance_of_slime_cells(stencil, threshold, 0.5) * std::exp2(bits * std::pow(margin, 4)), 1.0);
}

}  // namespace slimelab
