// What a comb is expected to cost a CombSolver, for a plan.
#pragma once

#include <algorithm>
#include <cmath>

#include "slimelab/chance.hpp"
#include "slimelab/comb/solver.hpp"
#include "slimelab/prices.hpp"

namespace slimelab::comb {

/// The seconds for a comb whose even cells, so many of them, could reach the threshold.
inline double sweep_seconds(const CombPrices& prices, const Query& query, double even,
                            double steps) {
  const Scale scale = scale_for(query.stencil(), query.stencil().threshold);
  const double places = has_squares(without_sign(query.salt())) ? even : prices.unshared * even;
  uint32_t squares = 0;
  for (uint32_t square = 0; square < kSquares; square += prices.team_size)
    squares += corner_of_square(square) < steps ? prices.team_size : 0;
  const uint32_t sweeps = squares * (kWindows / scale.lanes());
  return sweeps * (prices.square + places * prices.place);
}

struct CombCost {
  double loading = 0;  ///< of a comb that is dropped at once
  double sweep = 0;    ///< of a comb that is not dropped
  double shared = 0;   ///< on average, of the steps that each piece repeats
  double rest = 0;
};

inline CombCost comb_cost(const CombPrices& prices, const Query& query, double steps) {
  const Stencil& stencil = query.stencil();
  const double cells = ceil_div<size_t>(stencil.cells.size(), prices.team_size) * prices.team_size;
  const double loading = prices.comb + cells * prices.state;
  const double range = stencil.highest_score() - stencil.lowest_score();
  const double to_fail = 1.2 * (stencil.highest_score() - stencil.threshold + 1) / range;
  const double trial = std::min(to_fail * cells + 8 * prices.team_size, cells) * prices.test;
  if (steps <= kFewSteps) return {loading, 0, loading + steps * trial, 0};

  // Half the cells are even, and a bound makes the arc longer or, for negative weights, shorter.
  const auto passing = [&](double span) {
    return pass_chance(stencil, stencil.threshold, kSlimeChance + span / 2,
                       kSlimeChance - span / 2);
  };
  const double even = std::max(cells / 2, 1.0 * prices.team_size);
  const double sweep = sweep_seconds(prices, query, even, steps);
  const double with_redraws = pass_chance(stencil, stencil.threshold, 0.65, 0);
  const double hits = steps * passing(0);
  const double with_even_cells = chance_of_even_cells(stencil, stencil.threshold);
  const double redraws = with_redraws * 0.4 * cells * trial * steps / kSteps;
  const Counting counting(stencil, stencil.threshold, query.salt());
  if (steps <= counting.most_steps) {
    const double words = std::ceil(steps / kStepsInWord / prices.team_size) * prices.team_size;
    const double count = words * stencil.cells.size() / 2 * prices.counted_word;
    return {loading, count, (1 + with_redraws) * loading + with_even_cells * count,
            redraws + steps * counting.chance * cells * prices.test};
  }

  const double bounds = 2 * std::min<double>(steps, kQuarter * kWindows) * passing(0.1125) +
                        std::min<double>(steps, 4 * kMiddles * kWindows) * passing(1.0 / 16) +
                        std::min<double>(steps, 32 * kMiddles * kWindows) * passing(1.0 / 128) +
                        2 * hits;
  return {loading, sweep, (1 + with_redraws) * loading + with_even_cells * sweep,
          redraws + bounds * even * prices.bound + hits * cells * prices.test};
}

}  // namespace slimelab::comb
