// The lattice of probes. Wherever the pattern lies, one of its slime cells must be on a probe.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "slimelab/exact.hpp"
#include "slimelab/query.hpp"

namespace slimelab::probe {

inline constexpr int32_t kMostCandidates = 32;  // each is a bit of a word

/// The points (i step_x + j shear, j step_z). Every lattice can be written so.
struct Lattice {
  int32_t step_x = 1, shear = 0, step_z = 1;

  /// The chunks for each point, and so the number of residue classes.
  int32_t size() const { return step_x * step_z; }

  /// Rows of points line up again after this many.
  int32_t phases() const { return step_x / std::gcd(step_x, shear); }

  int32_t residue(const Cell& cell) const {
    const int64_t unsheared = cell.dx + int64_t{step_x - shear} * (cell.dz / step_z);
    return cell.dz % step_z * step_x + static_cast<int32_t>(unsheared % step_x);
  }

  /// The first cell of each residue class, or none at all if a class has no cell.
  std::vector<Cell> one_of_each_class(const std::vector<Cell>& cells) const {
    std::vector<Cell> chosen;
    uint32_t seen = 0;
    for (const Cell& cell : cells) {
      const uint32_t bit = 1U << residue(cell);
      if ((seen & bit) == 0) chosen.push_back(cell);
      if (std::ssize(chosen) == size()) return chosen;
      seen |= bit;
    }
    return {};
  }
};

/// The probes of one rectangle of anchors, as `phases` upright grids of `columns` by `rows`.
/// Coordinates wrap, since a probe on the rim may lie past the end of int32.
struct Grid {
  uint32_t x0, z0, step_x, shear, step_z;
  uint32_t phases, columns, rows;

  /// `reach` is the rectangle around the cells that can lie on a probe.
  Grid(const Lattice& lattice, const Region& reach, const Region& anchors)
      : x0(anchors.x0 + reach.x0),
        z0(anchors.z0 + reach.z0),
        step_x(lattice.step_x),
        shear(lattice.shear),
        step_z(lattice.step_z),
        phases(lattice.phases()),
        columns(ceil_div<int64_t>(anchors.width + reach.width - 1, step_x)),
        rows(ceil_div<int64_t>(anchors.height + reach.height - 1, step_z * phases)) {}

  SLIMELAB_HD uint32_t x(uint32_t phase, uint32_t column) const {
    return x0 + phase * shear % step_x + column * step_x;
  }
  SLIMELAB_HD uint32_t z(uint32_t phase, uint32_t row) const {
    return z0 + (row * phases + phase) * step_z;
  }
};

/// The lattice that covers a region with the least work. `cells` are slime cells.
inline Lattice best_lattice(const std::vector<Cell>& cells, const Region& region) {
  constexpr double kProbesPerRowStart = 2;
  constexpr int64_t kLargeSide = 1 << 12;  // beyond this the rim no longer matters
  const Region sample{0, 0, std::min(region.width, kLargeSide),
                      std::min(region.height, kLargeSide)};
  const int32_t most = std::min(static_cast<int32_t>(cells.size()), kMostCandidates);

  Lattice best;
  double least_work = 1e300;
  const auto consider = [&](const Lattice& lattice) {
    const std::vector<Cell> chosen = lattice.one_of_each_class(cells);
    if (chosen.empty()) return;
    const Grid grid(lattice, bounds_of(chosen), sample);
    const double work = (grid.columns + kProbesPerRowStart) * grid.rows * grid.phases *
                        (1 + 0.002 * grid.phases);  // of two equals, the simpler
    if (work >= least_work) return;
    least_work = work;
    best = lattice;
  };
  for (int32_t step_x = 1; step_x <= most; ++step_x) {
    for (int32_t step_z = 1; step_x * step_z <= most; ++step_z) {
      for (int32_t shear = 0; shear < step_x; ++shear) consider({step_x, shear, step_z});
    }
  }
  return best;
}

}  // namespace slimelab::probe
