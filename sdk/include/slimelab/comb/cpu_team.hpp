// Solves combs on the CPU: solve_on_cpu(), and the team of one thread that it runs a CombSolver on.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "slimelab/comb/solver.hpp"

namespace slimelab::comb {

class CpuTeam {
 public:
  static constexpr uint32_t kSize = 1;

  explicit CpuTeam(const Scale& scale) {
    for (uint32_t index = 0; index < covers_.size(); ++index)
      covers_[index] = cover_in_table(scale, index);
  }

  static uint32_t member() { return 0; }
  static void meet() {}
  static int32_t sum(int32_t own) { return own; }
  static uint32_t vote(bool yes) { return yes ? 1 : 0; }
  static uint32_t from(uint32_t /*member*/, uint32_t own) { return own; }

  /// The place in a list for an item that this member may have.
  static uint32_t append(bool has_item, uint32_t& size) { return has_item ? size++ : size; }

  /// By falling low byte.
  static void sort(const EvenCell* cells, uint32_t count, EvenCell* sorted) {
    std::ranges::sort(std::span(sorted, std::copy_n(cells, count, sorted)), std::greater(),
                      &EvenCell::low_byte);
  }

  const Sums& cover(int32_t weight, uint32_t point) const {
    return covers_[(weight > 0 ? 0 : kSlices) + point / kSlice];
  }
  Sums& change(uint32_t column) { return changes_[column]; }

 private:
  std::array<Sums, size_t{2} * kSlices> covers_{};
  std::array<Sums, kSide> changes_{};
};

/// Solves combs(0) up to combs(count - 1).
template <class Combs, class Taker>
void solve_on_cpu(const Stencil& stencil, Salt salt, const Combs& combs, uint64_t count,
                  Taker& taker) {
  const SaltTables& tables = SaltTables::of(without_sign(salt));
  const Problem problem(stencil, view_of(stencil.cells), taker.threshold(), tables.redraws(),
                        {tables.steps.data()}, salt);
  std::vector<uint64_t> states(stencil.cells.size());
  std::vector<EvenCell> unsorted(states.size());
  std::vector<EvenCell> even(states.size());
  CpuTeam team(problem.scale);
  CombSolver solver(problem, {states.data(), unsorted.data(), even.data()}, team, taker);
  for (uint64_t index = 0; index < count; ++index) {
    taker.begin(index);
    solver.solve(combs(index));
  }
}

}  // namespace slimelab::comb
