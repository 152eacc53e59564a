// What a comb is expected to cost.
#pragma once

#include <algorithm>
#include <cmath>

#include "arc/comb_solver.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::arc {

/// The seconds of each step of CombSolver, on one recent core or one H100.
struct Rates {
  uint32_t team_size, teams;
  double comb;    ///< to begin one
  double state;   ///< to load a cell
  double test;    ///< of a cell by the exact rule
  double place;   ///< of an even cell in a square
  double square;  ///< beside its cells
  double bound;   ///< for each even cell
};

inline constexpr Rates kCpuRates{1, 1, 2e-8, 4e-9, 2e-9, 9e-9, 2e-7, 1.2e-9};
inline constexpr Rates kCudaRates{32, 2640, 3e-10, 4e-12, 2e-12, 8e-12, 2e-10, 1.2e-12};

/// The seconds for a comb whose even cells, so many of them, could reach the threshold.
inline double sweep_seconds(const Rates& rates, const Query& query, double even, double steps) {
  const Scale scale = scale_for(query.stencil(), query.stencil().threshold);
  const double places = has_squares(without_sign(query.salt())) ? even : 35 * even;
  uint32_t squares = 0;
  for (uint32_t square = 0; square < kSquares; square += rates.team_size)
    squares += corner_of_square(square) < steps ? rates.team_size : 0;
  const uint32_t sweeps = squares * (kWindows / scale.lanes());
  return sweeps * (rates.square + places * rates.place);
}

struct CombCost {
  double sweep = 0;   ///< of a comb that is not dropped
  double shared = 0;  ///< on average, of the steps that each piece repeats
  double rest = 0;
};

inline CombCost comb_cost(const Rates& rates, const Query& query, double steps) {
  const Stencil& stencil = query.stencil();
  const double cells = ceil_div<size_t>(stencil.cells.size(), rates.team_size) * rates.team_size;
  const double loading = rates.comb + cells * rates.state;
  const double range = stencil.highest_score() - stencil.lowest_score();
  const double to_fail = 1.2 * (stencil.highest_score() - stencil.threshold + 1) / range;
  const double trial = std::min(to_fail * cells + 8 * rates.team_size, cells) * rates.test;
  if (steps <= kFewSteps) return {0, loading + steps * trial, 0};

  // Half the cells are even, and a bound makes the arc longer or, for negative weights, shorter.
  const auto passing = [&](double span) {
    return pass_chance(stencil, stencil.threshold, kSlimeChance + span / 2,
                       kSlimeChance - span / 2);
  };
  const double even = std::max(cells / 2, 1.0 * rates.team_size);
  const double sweep = sweep_seconds(rates, query, even, steps);
  const double with_redraws = pass_chance(stencil, stencil.threshold, 0.65, 0);
  const double hits = steps * passing(0);
  const double bounds = 2 * std::min<double>(steps, kQuarter) * kWindows * passing(0.1125) +
                        std::min<double>(steps, 4 * kMiddles * kWindows) * passing(1.0 / 16) +
                        std::min<double>(steps, 32 * kMiddles * kWindows) * passing(1.0 / 128) +
                        2 * hits;
  return {sweep,
          (1 + with_redraws) * loading + pass_chance(stencil, stencil.threshold, 0.5, 0) * sweep,
          with_redraws * 0.4 * cells * trial * steps / kSteps + bounds * even * rates.bound +
              hits * cells * rates.test};
}

}  // namespace slimelab::arc
