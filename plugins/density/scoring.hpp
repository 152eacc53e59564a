// The two steps from a bitmap to hits: a bound on each block, and exact scores where it passes.
//
// A bound with more binary digits in its weights lets fewer blocks pass, but has more planes to
// count. Which one is cheapest depends on the threshold, so there are several to choose from.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "density/device.hpp"
#include "density/odds.hpp"
#include "density/planes.hpp"
#include "density/words.hpp"

namespace slimelab::density {

/// No anchor of a block scores more than `base` plus the planes' score at its first anchor.
struct Bound {
  int32_t base;
  std::vector<Plane> planes;
  Odds odds;  ///< of the planes' score
};

class Scoring {
 public:
  struct Choice {
    size_t bound;
    double seconds;  ///< to bound and score a word, on average
  };

  explicit Scoring(const Stencil& stencil)
      : window_(window_of(stencil.cells)), planes_(planes_of(stencil.cells)) {
    bounds_.push_back({stencil.highest_score(), {}, Odds({})});  // lets everything pass
    const std::vector<Cell> maximum = block_maximum(stencil.cells);
    for (int digits = 1; digits <= kMostBoundDigits; ++digits) {
      const std::vector<Cell> cells = rounded_up(maximum, digits);
      bounds_.push_back({0, planes_of(cells), Odds(cells)});
      if (std::ranges::equal(cells, maximum, {}, &Cell::weight, &Cell::weight)) break;
    }
  }

  Window window() const { return window_; }
  const std::vector<Plane>& planes() const { return planes_; }
  const std::vector<Bound>& bounds() const { return bounds_; }

  Choice cheapest(int32_t threshold, const Prices& prices) const {
    const double exact = prices.candidate + prices.score * planes_.size() * window_.size();
    Choice best{};
    for (size_t i = 0; i < bounds_.size(); ++i) {
      const Bound& bound = bounds_[i];
      const double passing = kBlocksPerWord * bound.odds.of_reaching(threshold - bound.base);
      const double seconds =
          prices.bound * bound.planes.size() * window_.size() + std::min(passing, 1.0) * exact;
      if (i == 0 || seconds < best.seconds) best = {i, seconds};
    }
    return best;
  }

 private:
  static constexpr int kMostBoundDigits = 4;

  Window window_;
  std::vector<Plane> planes_;
  std::vector<Bound> bounds_;
};

}  // namespace slimelab::density
