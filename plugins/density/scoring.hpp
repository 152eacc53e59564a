// The steps from a bitmap to hits: a bound on each block, then a *screen* that scores each anchor
// with rough weights, and exact scores for what is left.
//
// Weights with more binary digits let less pass, but have more planes to count. What is cheapest
// depends on the threshold, so both steps have several filters to choose from.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "density/odds.hpp"
#include "density/planes.hpp"
#include "density/prices.hpp"
#include "slimelab/bitmap/words.hpp"

namespace slimelab::density {

/// The side of a bound for a quarter of a block. A small stencil needs it, as a bound for the whole
/// block would cover twice its chunks or more.
inline constexpr uint32_t kQuarterSide = kBlockSide / 2;
inline constexpr uint32_t kQuarters = 4;

/// The largest window that is small: that of a stencil of 17 x 9 chunks.
inline constexpr Window kSmallWindow{5, 2};

/// Weights whose score is never too low. A filter without cells lets everything pass.
struct Filter {
  std::vector<Cell> cells;
  uint32_t side;  ///< of the square of anchors that a bound stands for
  size_t planes;
  Odds odds;

  explicit Filter(std::vector<Cell> weights, uint32_t its_side = kBlockSide)
      : cells(std::move(weights)), side(its_side), planes(planes_of(cells).size()), odds(cells) {}

  uint32_t squares() const { return kBlockSide * kBlockSide / (side * side); }
  double passing(int32_t threshold) const { return planes == 0 ? 1 : odds.of_reaching(threshold); }
};

/// Adds ever finer roundings of the cells.
inline void add_filters(const std::vector<Cell>& cells, uint32_t side,
                        std::vector<Filter>& filters) {
  constexpr int kMostDigits = 4;
  for (int digits = 1; digits <= kMostDigits; ++digits) {
    const Filter& filter = filters.emplace_back(rounded_up(cells, digits), side);
    if (std::ranges::equal(filter.cells, cells, {}, &Cell::weight, &Cell::weight)) break;
  }
}

struct Scoring {
  struct Choice {
    size_t bound, screen;
    double seconds;  ///< for a word of anchors, on average
  };

  Window window;
  bool is_positive;             ///< every weight
  std::vector<uint32_t> sides;  ///< of the bounds
  std::vector<Filter> bounds{Filter({})}, screens{Filter({})};
  std::vector<Plane> exact;

  Scoring(const Stencil& stencil, std::vector<uint32_t> sides_to_try)
      : window(window_of(stencil.cells)),
        is_positive(stencil.lowest_score() == 0),
        sides(std::move(sides_to_try)),
        exact(planes_of(stencil.cells)) {
    for (const uint32_t side : sides) add_filters(block_maximum(stencil.cells, side), side, bounds);
    add_filters(stencil.cells, 1, screens);
  }

  bool is_positive_within(Window most) const {
    return is_positive && window.columns <= most.columns && window.rows <= most.rows;
  }

  Choice cheapest(int32_t threshold, const Prices& prices) const {
    const auto screening = [&](size_t planes) {
      return planes == 0 ? 0 : prices.screened + prices.screen * planes * window.size();
    };
    const double scoring = prices.candidate + prices.score * exact.size() * window.size();
    std::vector<double> screened;  // the share of all words that each screen passes on
    for (const Filter& screen : screens) {
      screened.push_back(prices.scored_together * kWordBits * screen.passing(threshold));
    }
    Choice best{0, 0, HUGE_VAL};
    for (size_t b = 0; b < bounds.size(); ++b) {
      const bool has_quarters = bounds[b].side == kQuarterSide;
      if (has_quarters &&
          bounds[b].planes > (is_positive_within(kSmallWindow) ? prices.quarter_planes
                                                               : prices.large_quarter_planes))
        continue;
      const double bounding =
          prices.bound * (has_quarters ? prices.quarters : 1) * bounds[b].planes * window.size();
      const double bounded =
          std::min(kBlocksPerWord * bounds[b].squares() * bounds[b].passing(threshold), 1.0);
      for (size_t s = 0; s < screens.size(); ++s) {
        if (s > 0 && screens[s].planes >= exact.size()) break;
        const double seconds = bounding + bounded * screening(screens[s].planes) +
                               std::min(bounded, screened[s]) * scoring;
        if (seconds < best.seconds) best = {b, s, seconds};
      }
    }
    return best;
  }
};

}  // namespace slimelab::density
