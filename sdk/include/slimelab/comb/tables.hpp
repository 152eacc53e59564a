// What a CombSolver needs that depends on the salt alone.
#pragma once

#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "slimelab/comb/comb.hpp"
#include "slimelab/comb/steps.hpp"
#include "slimelab/redraw.hpp"

namespace slimelab::comb {

/// The states that the redraw overturns (see slimelab/redraw.hpp), by their low 18 bits.
struct Redraws {
  const uint32_t* starts;  ///< of each list among `highs`
  const uint32_t* highs;   ///< a state's bits from 18 on

  /// The list of the states that end like this one, and help a cell of that weight.
  SLIMELAB_HD static uint32_t list_for(uint64_t state, int32_t weight) {
    return state % kRoots + (weight > 0 ? 0 : kRoots);
  }
};

struct SaltTables {
  std::vector<uint32_t> starts, highs;  ///< of Redraws
  std::vector<uint64_t> steps;          ///< of a StepTable

  Salt salt;

  /// Built in a few milliseconds. It lasts until this thread asks for another salt.
  static const SaltTables& of(Salt salt) {
    thread_local std::optional<SaltTables> last;
    if (!last || last->salt != salt) last = SaltTables(salt);
    return *last;
  }

  Redraws redraws() const { return {starts.data(), highs.data()}; }

 private:
  explicit SaltTables(Salt its_salt)
      : starts(2 * kRoots + 1), steps(StepTable::words_for(its_salt)), salt(its_salt) {
    const auto for_each = [&](auto visit) {
      for (const uint64_t state : RedrawTable::gained(salt).states())
        visit(Redraws::list_for(state, +1), state);
      for (const uint64_t state : RedrawTable::lost(salt).states())
        visit(Redraws::list_for(state, -1), state);
    };
    for_each([&](uint32_t list, uint64_t /*state*/) { ++starts[list]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    highs.resize(starts.back());
    for_each([&](uint32_t list, uint64_t state) { highs[--starts[list]] = state >> kLowBits; });
  }
};

}  // namespace slimelab::comb
