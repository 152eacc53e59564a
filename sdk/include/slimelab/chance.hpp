// What chance predicts, if each chunk were slime with probability 1/10 on its own. Real worlds are
// close to that, but not exactly so: use it for costs and part sizes, never for answers.
#pragma once

#include <cstdlib>
#include <numeric>
#include <vector>

#include "slimelab/query.hpp"

namespace slimelab {

inline constexpr double kSlimeChance = 0.1;

/// The probability that an anchor's score reaches `threshold`.
inline double hit_chance(const Stencil& stencil, int32_t threshold) {
  const int32_t slack = stencil.highest_score() - threshold;
  if (slack < 0) return 0;
  if (threshold <= stencil.lowest_score()) return 1;

  // lost[n] is the probability of having lost n units so far. Coarse units bound the work, and
  // each cell passes its rounding error on to the next.
  constexpr int32_t kMostUnits = 4096;
  const int32_t unit = slack / kMostUnits + 1;
  std::vector<double> lost(slack / unit + 1);
  lost[0] = 1;
  int32_t carried = unit / 2;
  for (const Cell& cell : stencil.cells) {
    carried += std::abs(cell.weight);
    const size_t loss = carried / unit;
    carried %= unit;
    const double kept = cell.weight > 0 ? kSlimeChance : 1 - kSlimeChance;
    for (size_t n = lost.size(); n-- > 0;) {
      const double chance = lost[n] * kept + (n >= loss ? lost[n - loss] * (1 - kept) : 0);
      lost[n] = chance < 1e-200 ? 0 : chance;  // subnormal numbers are slow
    }
  }
  return std::accumulate(lost.begin(), lost.end(), 0.0);
}

/// The hits that chance predicts for a whole query.
inline double expected_hits(const Query& query) {
  double chance = 0;
  for (const Stencil& stencil : query.stencils) chance += hit_chance(stencil, stencil.threshold);
  return chance * query.anchors();
}

}  // namespace slimelab
