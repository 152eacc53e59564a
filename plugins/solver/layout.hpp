// Chooses how to solve a query, and cuts it into parts.
#pragma once

#include <cstdint>
#include <vector>

#include "slimelab/scanner.hpp"
#include "solver/cost.hpp"
#include "solver/piece.hpp"

namespace slimelab::solver {

Description description(const Prices& prices);

class Layout {
 public:
  Layout() = default;

  /// The stencil is one of exact_patterns_of(). Throws Declined if the solver does not take it.
  Layout(const Query& query, const Options& options, const Prices& prices);

  Plan plan() const { return plan_; }
  Piece operator[](uint64_t part) const;

  /// The part's share of the redraw pass. If there are enough rows to go round, it takes
  /// all gained states in a few of them.
  Piece redraw_piece(uint64_t part) const;

  /// That an average part has.
  double roots_per_part() const { return roots_per_part_; }

  const OrderedCells& cells() const { return cells_; }
  const Method& method() const { return method_; }

  /// The search, with the cells and ranges wherever the device keeps them.
  Search search(View<Cell> cells, View<SeedRange> ranges) const;

 private:
  /// One side of the region, cut into tiles of classes and blocks of repeats.
  struct Axis {
    int64_t first = 0, size = 1;
    int64_t classes = 1, repeats = 1;  ///< in all
    int64_t tile = 1, block = 1;       ///< in a piece

    Axis() = default;
    Axis(int64_t first, int64_t size, int64_t period, int64_t most_classes);

    uint64_t spans() const { return ceil_div(classes, tile) * ceil_div(repeats, block); }
    double anchors_per_class() const;

    template <int64_t kPeriod>
    Span<kPeriod> span(uint64_t index) const;
  };

  Extent extent() const;
  void cut(const Cost& cost, const Prices& prices);

  OrderedCells cells_;
  Method method_;
  int32_t score_ = 0;
  Axis x_, z_;
  uint64_t slices_ = 1;
  double roots_per_part_ = 0;
  Plan plan_;
};

}  // namespace slimelab::solver
