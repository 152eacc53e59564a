// What both sides of the tiled scanner say of themselves and of a query.
#pragma once

#include <algorithm>

#include "slimelab/chance.hpp"
#include "slimelab/exact.hpp"
#include "slimelab/scanner.hpp"
#include "tiled/prices.hpp"
#include "tiled/strip.hpp"

namespace slimelab::tiled {

inline Description description() {
  return {.name = "tiled",
          .version = "1.0",
          .summary = "the early-exit test, with each axis term computed once a tile",
          .features = kCount | kCountBy | kSalt};
}

inline void decline_unless_taken(const Stencil& stencil) {
  if (!stencil.is_exact()) {
    throw Declined("it takes only exact patterns, without mismatches or masks");
  }
  if (std::max(stencil.width, stencil.height) > kLongestSide) {
    throw Declined("it takes patterns up to 64x64");
  }
}

/// About how many cells are tested for `together` anchors that go on until the last has failed.
inline double cells_tested(const Stencil& stencil, double together = 1) {
  double tests = 0;
  double alive = together;
  for (const Cell& cell : slime_cells_first(stencil)) {
    tests += std::min(alive, 1.0);
    alive *= cell.weight > 0 ? kSlimeChance : 1 - kSlimeChance;
    if (alive < 1e-3) break;
  }
  return tests;
}

}  // namespace slimelab::tiled
