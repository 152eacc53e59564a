// What chance predicts, if each chunk were slime with probability 1/10 on its own. Real worlds are
// close to that, but not exactly so: use it for costs and part sizes, never for answers.
#pragma once

#include <cmath>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "slimelab/query.hpp"

namespace slimelab {

inline constexpr double kSlimeChance = 0.1;

/// The probability that a score reaches `threshold`, if positive and negative weights count with
/// these chances. It tells how often a filter passes.
inline double pass_chance(const Stencil& stencil, int32_t threshold, double of_positive,
                          double of_negative) {
  const int32_t slack = stencil.highest_score() - threshold;
  if (slack < 0) return 0;
  if (threshold <= stencil.lowest_score()) return 1;

  // lost[n] is the probability of having lost n units so far. Coarse units bound the work, and
  // each cell passes its rounding error on to the next.
  constexpr int32_t kMostUnits = 4096;
  const int32_t unit = slack / kMostUnits + 1;
  std::vector<double> lost(slack / unit + 1);
  std::vector<double> next(lost.size());
  lost[0] = 1;
  size_t reached = 1;  // no more units than these can have been lost yet
  int32_t carried = unit / 2;
  for (const Cell& cell : stencil.cells) {
    carried += std::abs(cell.weight);
    const size_t loss = carried / unit;
    carried %= unit;
    reached = std::min(reached + loss, lost.size());
    const double kept = cell.weight > 0 ? of_positive : 1 - of_negative;
    const auto normal = [](double chance) {
      return chance < 1e-200 ? 0 : chance;
    };  // subnormal numbers are slow
    for (size_t n = 0; n < std::min(loss, reached); ++n) next[n] = normal(lost[n] * kept);
    for (size_t n = loss; n < reached; ++n)
      next[n] = normal(lost[n] * kept + lost[n - loss] * (1 - kept));
    lost.swap(next);
  }
  return std::accumulate(lost.begin(), lost.end(), 0.0);
}

/// The probability that an anchor's score reaches `threshold`.
inline double hit_chance(const Stencil& stencil, int32_t threshold) {
  if (stencil.is_for_groups()) return 0.08 * std::pow(0.37, threshold - 1) / threshold;  // a fit
  return pass_chance(stencil, threshold, kSlimeChance, kSlimeChance);
}

/// The hits that chance predicts for a whole query.
inline double expected_hits(const Query& query) {
  double chance = 0;
  for (const Stencil& stencil : query.stencils) chance += hit_chance(stencil, stencil.threshold);
  return chance * query.anchors();
}

}  // namespace slimelab
