// What the CPU and the GPU share: the exact test of survivors, and the cost of a query.
#pragma once

#include <algorithm>
#include <cstdint>

#include "probe/prices.hpp"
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

inline double seconds_for(const Query& query, const Strategy& strategy, const Prices& prices) {
  const Region tile{0, 0, std::min<int64_t>(query.region.width, 1 << 30),
                    std::min<int64_t>(query.region.height, 1 << 30)};
  const Grid grid = strategy.grid(tile);
  const double rows = static_cast<double>(query.seeds.size()) * grid.rows;
  const double probe = std::max(prices.probe, prices.column / rows);
  const double slime = static_cast<double>(slime_cells(query.stencil()).size());
  const double others = static_cast<double>(query.stencil().cells.size()) - slime;
  const double exact_cells = std::min(slime, 4.0) + std::min(others, 10.0);
  const double lead = strategy.steps_per_lead * prices.step +
                      strategy.survivors_per_lead * exact_cells * prices.exact_cell;
  const double row = prices.row + grid.columns * (probe + kSlimeChance * lead);
  return area(query.region) / area(tile) * grid.phases * rows * row;
}

inline Tiling tiling_for(const Query& query, const Strategy& strategy, const Prices& prices) {
  const double anchors = query.anchors() * prices.part / seconds_for(query, strategy, prices);
  return {query, anchors_per_part(query, anchors)};
}

inline Plan plan_for(const Query& query, const Prices& prices) {
  const Strategy strategy(query);
  return {tiling_for(query, strategy, prices).parts(), seconds_for(query, strategy, prices),
          prices.setup};
}

}  // namespace slimelab::probe
