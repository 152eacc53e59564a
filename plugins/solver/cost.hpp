// What each step of the solver is expected to cost.
#pragma once

#include <cstdint>

#include "slimelab/query.hpp"
#include "solver/prices.hpp"
#include "solver/search.hpp"

namespace slimelab::solver {

/// In a shorter row, a warp that sweeps it would leave too many lanes idle.
inline constexpr uint32_t kFewestClassesToSweep = 768;

/// Whether a row of so many classes reads enough strips for so many low states, that it pays to
/// merge those of each column first.
bool pays_to_merge(const Pattern& pattern, double classes, double lows);

/// How many boxes suit a line of so many cells, on average.
double boxes_of_line(uint32_t cells);

/// A rectangle of classes, and the average number of their repeats.
struct Extent {
  double classes_x = 1, classes_z = 1, repeats_x = 1, repeats_z = 1;

  double classes() const { return classes_x * classes_z; }
  double anchors() const { return classes() * repeats_x * repeats_z; }
};

class Cost {
 public:
  Cost(const Query& query, const OrderedCells& cells, const Method& method, const Prices& prices);

  double roots_per_class() const { return roots_; }
  double listed_hits_per_root() const { return listed_; }

  /// How long one root at one anchor takes from start to end, which no part can be shorter than.
  double root_latency() const;

  /// What a row of classes costs however short it is.
  double row_seconds(double repeats_z) const;

  double seconds(const Extent& extent) const;

 private:
  double finishing_seconds(const Query& query) const;
  double root_seconds(double repeats) const;
  double boxes_seconds(double repeats) const;
  double cross_seconds(const Extent& extent) const;
  double strip_seconds(double chance, uint32_t strips, double classes) const;
  double redraw_seconds(const Extent& extent) const;

  const OrderedCells& cells_;
  Pattern pattern_;
  Method method_;
  Prices prices_;
  uint32_t strips_ = 0;  ///< cells that have a strip, seen from the pivot
  double kinship_ = 1, roots_ = 0, listed_ = 0, finishing_ = 0, gained_fits_ = 0;
};

}  // namespace slimelab::solver
