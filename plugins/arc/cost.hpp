// What a comb is expected to cost.
#pragma once

#include <algorithm>
#include <cmath>

#include "arc/comb_solver.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::arc {

/// The seconds of each step of CombSolver, on one recent core or one H100.
struct Rates {
  uint32_t team_size;
  double comb;    ///< to begin one
  double state;   ///< to load a cell
  double test;    ///< of a cell by the exact rule
  double place;   ///< of an even cell in a square
  double square;  ///< beside its cells
  double bound;   ///< for each even cell
};

inline constexpr Rates kCpuRates{1, 2e-8, 4e-9, 2e-9, 9e-9, 2e-7, 1.2e-9};
inline constexpr Rates kCudaRates{32, 3e-10, 4e-12, 2e-12, 7e-12, 2e-10, 1.5e-12};

/// The seconds for a comb whose even cells, so many of them, could reach the threshold.
inline double sweep_seconds(const Rates& rates, const Scale& scale, double even, double steps) {
  uint32_t squares = 0;
  for (uint32_t square = 0; square < kSquares; square += rates.team_size)
    squares += corner_of_square(square) < steps ? rates.team_size : 0;
  return squares * (kWindows / scale.lanes()) * (rates.square + even * rates.place);
}

struct CombCost {
  double seconds;
  double sweep_seconds;  ///< of one that is not dropped
};

inline CombCost comb_cost(const Rates& rates, const Stencil& stencil, double steps) {
  const double cells = ceil_div<size_t>(stencil.cells.size(), rates.team_size) * rates.team_size;
  const double loading = rates.comb + cells * rates.state;
  const double range = stencil.highest_score() - stencil.lowest_score();
  const double to_fail =
      std::min(1.0, 1.2 * (stencil.highest_score() - stencil.threshold + 1) / range);
  const double trial = std::max<double>(to_fail * cells, rates.team_size) * rates.test;
  if (steps <= kFewSteps) return {loading + steps * trial, 0};

  const auto chance = [&](double of_positive, double of_negative) {
    return hit_chance(stencil, stencil.threshold, of_positive, of_negative);
  };
  const double even = std::max(cells / 2, 1.0 * rates.team_size);
  const double sweeping = sweep_seconds(rates, scale_for(stencil, stencil.threshold), even, steps);
  const double redraws = chance(0.65, 0) * (0.4 * cells * trial * steps / kSteps + loading);
  const double windows =
      std::min<double>(steps, kMiddles * kWindows * 1.5) * chance(20.0 / 128, 5.0 / 128);
  const double hits = steps * chance(kSlimeChance, kSlimeChance);
  return {loading + redraws + chance(0.5, 0) * sweeping +
              (windows + 2 * hits) * even * rates.bound + hits * cells * rates.test,
          sweeping};
}

}  // namespace slimelab::arc
