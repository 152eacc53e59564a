// The words in which faults.hpp says what a fault depends on.
#pragma once

#include <algorithm>
#include <tuple>

#include "slimelab/redraw.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::mutants {

/// A part that is being run.
struct Scan {
  const Query& query;
  const Stencil& stencil;  ///< the first
  const Region& region;
  const Options& options;
  int32_t raise;

  uint64_t seeds() const { return query.seeds.size(); }
  const std::vector<SeedRange>& ranges() const { return query.seeds.ranges(); }
  bool is_last_seed(const Hit& hit) const { return hit.seed == ranges().back().last; }
  bool is_last_anchor(const Hit& hit) const {
    return hit.x == region.x0 + region.width - 1 && hit.z == region.z0 + region.height - 1;
  }

  /// The cells of a hit that Java's redraw helps.
  int64_t helped(const Hit& hit) const {
    return std::ranges::count_if(query.stencils[hit.stencil].cells, [&](const Cell& cell) {
      return redraw_helps(chunk_state(hit.seed, int64_t{hit.x} + cell.dx, int64_t{hit.z} + cell.dz),
                          cell.weight);
    });
  }
};

inline int64_t slime_count(const Stencil& stencil) {
  return std::ranges::count_if(stencil.cells, [](const Cell& cell) { return cell.weight > 0; });
}

inline int64_t bare_count(const Stencil& stencil) {
  return std::ssize(stencil.cells) - slime_count(stencil);
}

inline int32_t slack(const Stencil& stencil) {
  return stencil.highest_score() - stencil.threshold;
}

inline bool has_weight(const Stencil& stencil, int32_t weight) {
  return std::ranges::count(stencil.cells, weight, &Cell::weight) != 0;
}

inline bool is_on_diagonal(const Cell& cell) {
  return cell.dx == cell.dz;
}

inline bool has_same_cells(const Stencil& a, const Stencil& b) {
  const auto fields = [](const Cell& cell) { return std::tuple(cell.dx, cell.dz, cell.weight); };
  return std::ranges::equal(a.cells, b.cells, {}, fields, fields);
}

/// The most cells side by side in a row whose weights have this sign.
inline int row_run(const Stencil& stencil, int sign = 1) {
  int longest = 0;
  int length = 0;
  Cell before{};
  for (const Cell& cell : stencil.cells) {
    if (cell.dz != before.dz || cell.dx - 1 != before.dx) length = 0;
    length = cell.weight * sign > 0 ? length + 1 : 0;
    longest = std::max(longest, length);
    before = cell;
  }
  return longest;
}

inline int column_run(Stencil stencil) {
  for (Cell& cell : stencil.cells) std::swap(cell.dx, cell.dz);
  std::ranges::stable_sort(stencil.cells, {}, &Cell::dz);
  return row_run(stencil);
}

template <class T>
void keep_first(std::vector<T>& items, size_t count) {
  items.resize(std::min(items.size(), count));
}

inline void keep_ranges(Query& query, size_t count) {
  std::vector<SeedRange> ranges = query.seeds.ranges();
  keep_first(ranges, count);
  query.seeds = Seeds(ranges);
}

/// Forgets the not-slime cells from this index on.
inline void forget_bare(Stencil& stencil, size_t first) {
  if (first >= stencil.cells.size()) return;
  const auto is_bare = [](const Cell& cell) { return cell.weight < 0; };
  stencil.cells.erase(std::remove_if(stencil.cells.begin() + first, stencil.cells.end(), is_bare),
                      stencil.cells.end());
}

}  // namespace slimelab::mutants
