// What the CPU and the GPU share: the exact test of survivors, and the cost of a query.
#pragma once

#include <algorithm>
#include <cstdint>

#include "probe/strategy.hpp"
#include "slimelab/exact.hpp"
#include "slimelab/tiling.hpp"

namespace slimelab::probe {

inline Description description() {
  return {.name = "probe",
          .version = "1.0",
          .summary = "looks at one chunk per lattice cell and follows up the slime ones",
          .features = kCount | kCountBy | kSalt};
}

/// Gives the candidates that outlived all steps the exact test.
struct Verifier {
  View<Cell> candidates;
  Matcher matcher;
  Region region;

  template <class Out>
  SLIMELAB_HD void verify(int64_t seed, uint32_t probe_x, uint32_t probe_z, uint32_t alive,
                          Out& out) const {
    for (; alive != 0; alive &= alive - 1) {
      const Cell& on_probe = candidates[lowest_bit(alive)];
      const auto x = static_cast<int32_t>(probe_x - on_probe.dx);
      const auto z = static_cast<int32_t>(probe_z - on_probe.dz);
      if (contains(region, x, z) && matcher.at(seed, x, z) != Match::kNone) {
        out.hit(seed, x, z, matcher.score);
      }
    }
  }
};

/// What a device takes for each kind of work, in seconds.
struct Costs {
  double row;     ///< to start one
  double column;  ///< the least, however few rows there are to fill the lanes
  double probe, step, exact_cell;
  double part;  ///< how long a part should last
};

inline double seconds_for(const Query& query, const Strategy& strategy, const Costs& costs) {
  const Region tile{0, 0, std::min<int64_t>(query.region.width, 1 << 30),
                    std::min<int64_t>(query.region.height, 1 << 30)};
  const Grid grid = strategy.grid(tile);
  const double rows = static_cast<double>(query.seeds.size()) * grid.rows;
  const double probe = std::max(costs.probe, costs.column / rows);
  const double slime = static_cast<double>(slime_cells(query.stencil()).size());
  const double others = static_cast<double>(query.stencil().cells.size()) - slime;
  const double exact_cells = std::min(slime, 4.0) + std::min(others, 10.0);
  const double lead = strategy.steps_per_lead * costs.step +
                      strategy.survivors_per_lead * exact_cells * costs.exact_cell;
  const double row = costs.row + grid.columns * (probe + kSlimeChance * lead);
  return area(query.region) / area(tile) * grid.phases * rows * row;
}

inline Tiling tiling_for(const Query& query, const Strategy& strategy, const Costs& costs) {
  const double anchors = query.anchors() * costs.part / seconds_for(query, strategy, costs);
  return {query, anchors_per_part(query, anchors)};
}

inline Plan plan_for(const Query& query, const Costs& costs) {
  const Strategy strategy(query);
  return {tiling_for(query, strategy, costs).parts(), seconds_for(query, strategy, costs)};
}

}  // namespace slimelab::probe
