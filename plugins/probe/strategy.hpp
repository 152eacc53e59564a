// Where to probe for a pattern, and what to ask next when a probe is slime.
//
// A probe that is slime is a *lead*. It has one *candidate* anchor for each residue class of the
// lattice. A *step* tests one chunk near the probe, and if that is not slime, drops all the
// candidates that need it. Few outlive the steps, and those get the exact test.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "probe/lattice.hpp"
#include "slimelab/chance.hpp"
#include "slimelab/exact.hpp"

namespace slimelab::probe {

/// Leads take this many steps, and then the survivors close ranks.
inline constexpr uint32_t kStepsPerRound = 2;

struct Step {
  int32_t dx, dz;      ///< from the probe
  uint32_t needed_by;  ///< one bit for each candidate
};

struct Strategy {
  Lattice lattice;
  std::vector<Cell> candidates;  ///< for each candidate, the cell that lies on the probe
  Region reach{};                ///< the rectangle around those cells
  std::vector<Step> steps;       ///< a whole number of rounds
  double steps_per_lead = 0;     ///< as chance predicts
  double survivors_per_lead = 0;

  Strategy() = default;

  explicit Strategy(const Query& query) {
    require_exact_pattern(query.stencil());
    const std::vector<Cell> core = core_cells(query.stencil());
    lattice = best_lattice(core, query.region);
    candidates = lattice.one_of_each_class(core);
    reach = bounds_of(candidates);
    choose_steps(possible_steps(core));
  }

  Grid grid(const Region& anchors) const { return {lattice, reach, anchors}; }
  uint32_t all_candidates() const { return ~0U >> (kMostCandidates - candidates.size()); }

 private:
  /// Enough slime cells to work with, from the middle of the pattern outwards.
  static std::vector<Cell> core_cells(const Stencil& stencil) {
    constexpr size_t kMostCells = 96;
    constexpr double kFarthest = 128;
    std::vector<Cell> cells = slime_cells(stencil);
    const auto distance_from = [](double x, double z) {
      return [x, z](const Cell& c) { return std::max(std::abs(c.dx - x), std::abs(c.dz - z)); };
    };
    const Region box = bounds_of(cells);
    std::ranges::stable_sort(
        cells, {}, distance_from(box.x0 + (box.width - 1) / 2.0, box.z0 + (box.height - 1) / 2.0));
    const auto distance = distance_from(cells.front().dx, cells.front().dz);
    std::erase_if(cells, [&](const Cell& cell) { return distance(cell) > kFarthest; });
    cells.resize(std::min(cells.size(), kMostCells));
    return cells;
  }

  std::vector<Step> possible_steps(const std::vector<Cell>& core) const {
    std::map<std::pair<int32_t, int32_t>, uint32_t> needs;
    for (size_t i = 0; i < candidates.size(); ++i) {
      for (const Cell& cell : core) {
        needs[{cell.dx - candidates[i].dx, cell.dz - candidates[i].dz}] |= 1U << i;
      }
    }
    needs.erase({0, 0});
    std::vector<Step> possible;
    possible.reserve(needs.size());
    for (const auto& [offset, bits] : needs)
      possible.push_back({offset.first, offset.second, bits});
    return possible;
  }

  /// Always takes the step that is expected to drop the most candidates.
  void choose_steps(std::vector<Step> possible) {
    constexpr double kFewEnough = 2e-3;
    std::vector<double> alive(candidates.size(), 1.0);  // each candidate's chance to be so
    const auto at_stake = [&](const Step& step) {
      double sum = 0;
      for (uint32_t bits = step.needed_by; bits != 0; bits &= bits - 1) {
        sum += alive[std::countr_zero(bits)];
      }
      return sum;
    };
    const auto take_best = [&] {
      if (possible.empty()) return steps.push_back({0, 0, 0});
      const auto best = std::ranges::max_element(possible, {}, at_stake);
      steps.push_back(*best);
      for (size_t i = 0; i < alive.size(); ++i) {
        if (best->needed_by >> i & 1) alive[i] *= kSlimeChance;
      }
      possible.erase(best);
    };

    survivors_per_lead = static_cast<double>(candidates.size());
    while (survivors_per_lead > kFewEnough && !possible.empty()) {
      steps_per_lead += kStepsPerRound * std::min(survivors_per_lead, 1.0);
      for (uint32_t i = 0; i < kStepsPerRound; ++i) take_best();
      survivors_per_lead = std::accumulate(alive.begin(), alive.end(), 0.0);
    }
  }
};

}  // namespace slimelab::probe
