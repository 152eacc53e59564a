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

/// Planes whose score is never too low. A filter without planes lets everything pass.
struct Filter {
  std::vector<Plane> planes;
  Odds odds;

  double passing(int32_t threshold) const {
    return planes.empty() ? 1 : odds.of_reaching(threshold);
  }
};

/// A filter without planes, and then ever finer roundings of the cells.
inline std::vector<Filter> filters_for(const std::vector<Cell>& cells) {
  constexpr int kMostDigits = 4;
  std::vector<Filter> filters = {{{}, Odds({})}};
  for (int digits = 1; digits <= kMostDigits; ++digits) {
    const std::vector<Cell> rounded = rounded_up(cells, digits);
    filters.push_back({planes_of(rounded), Odds(rounded)});
    if (std::ranges::equal(rounded, cells, {}, &Cell::weight, &Cell::weight)) break;
  }
  return filters;
}

struct Scoring {
  struct Choice {
    size_t bound, screen;
    double seconds;  ///< for a word of anchors, on average
  };

  Window window;
  std::vector<Filter> bounds, screens;
  std::vector<Plane> exact;

  explicit Scoring(const Stencil& stencil)
      : window(window_of(stencil.cells)),
        bounds(filters_for(block_maximum(stencil.cells))),
        screens(filters_for(stencil.cells)),
        exact(planes_of(stencil.cells)) {}

  Choice cheapest(int32_t threshold, const Prices& prices) const {
    const auto scoring = [&](const std::vector<Plane>& planes) {
      return planes.empty() ? 0 : prices.candidate + prices.score * planes.size() * window.size();
    };
    std::vector<double> screened;  // the share of all words that each screen passes on
    for (const Filter& screen : screens) {
      screened.push_back(prices.scored_together * kWordBits * screen.passing(threshold));
    }
    Choice best{0, 0, HUGE_VAL};
    for (size_t b = 0; b < bounds.size(); ++b) {
      const double bounding = prices.bound * bounds[b].planes.size() * window.size();
      const double bounded = std::min(kBlocksPerWord * bounds[b].passing(threshold), 1.0);
      for (size_t s = 0; s < screens.size(); ++s) {
        const double seconds = bounding + bounded * scoring(screens[s].planes) +
                               std::min(bounded, screened[s]) * scoring(exact);
        if (seconds < best.seconds) best = {b, s, seconds};
      }
    }
    return best;
  }
};

}  // namespace slimelab::density
