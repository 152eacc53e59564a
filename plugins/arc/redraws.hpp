// The states that the redraw overturns (see slimelab/redraw.hpp), by their low 18 bits.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "arc/circle.hpp"
#include "slimelab/redraw.hpp"

namespace slimelab::arc {

struct Redraws {
  const uint32_t* starts;  ///< of each list among `highs`
  const uint32_t* highs;   ///< a state's bits from 18 on

  /// The list of the states that end like this one, and help a cell of that weight.
  SLIMELAB_HD static uint32_t list_for(uint64_t state, int32_t weight) {
    return state % kRoots + (weight > 0 ? 0 : kRoots);
  }
};

struct RedrawIndex {
  std::vector<uint32_t> starts, highs;

  /// Built on first use, in a few milliseconds.
  static const RedrawIndex& get() {
    static const RedrawIndex index;
    return index;
  }

  Redraws view() const { return {starts.data(), highs.data()}; }

 private:
  RedrawIndex() : starts(2 * kRoots + 1) {
    const auto for_each = [](auto visit) {
      for (const uint64_t state : RedrawTable::gained().states())
        visit(Redraws::list_for(state, +1), state);
      for (const uint64_t state : RedrawTable::lost().states())
        visit(Redraws::list_for(state, -1), state);
    };
    for_each([&](uint32_t list, uint64_t /*state*/) { ++starts[list]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    highs.resize(starts.back());
    for_each([&](uint32_t list, uint64_t state) { highs[--starts[list]] = state >> kLowBits; });
  }
};

}  // namespace slimelab::arc
