// A stencil's *refinements* are 16 lighter stencils on the same cells. The host wants only hits at
// which one of them reaches the threshold, so a scanner may leave out the rest (see abi.h).
//
// A farm has them, as its stencil gives each chunk the most that it weighs from any block of the
// player's chunk. A refinement does so for 4 x 4 blocks, and lets far fewer anchors pass.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "slimelab/query.hpp"

namespace slimelab {

inline constexpr uint32_t kRefinements = SLIMELAB_REFINEMENTS;

/// The stencil that gives each cell its largest weight in `count` refinements, from `first` on.
inline Stencil refined(const Stencil& stencil, uint32_t first, uint32_t count = 1) {
  Stencil lighter{stencil.width, stencil.height, {}, stencil.threshold};
  const int16_t* weights = stencil.refinements.data() + first;
  for (const Cell& cell : stencil.cells) {
    const int32_t weight = *std::max_element(weights, weights + count);
    if (weight != 0) lighter.cells.push_back({cell.dx, cell.dz, weight});
    weights += kRefinements;
  }
  return lighter;
}

/// The hits that a host wants are about so many times those of one refinement, as they overlap.
inline constexpr double kDistinctRefinements = 8;

struct BestRefinement {
  uint32_t index;  ///< the first of those that tie
  int32_t score;
};

/// is_slime(cell) tells about the chunk under a cell. cuda/refinements.cuh does this for a warp.
template <class IsSlime>
BestRefinement best_refinement(const Stencil& stencil, IsSlime is_slime_under) {
  std::array<int32_t, kRefinements> scores{};
  const int16_t* weights = stencil.refinements.data();
  for (const Cell& cell : stencil.cells) {
    const int16_t mask = is_slime_under(cell) ? -1 : 0;
    for (uint32_t r = 0; r < kRefinements; ++r) scores[r] += weights[r] & mask;
    weights += kRefinements;
  }
  const auto* const best = std::max_element(scores.data(), scores.data() + kRefinements);
  return {static_cast<uint32_t>(best - scores.data()), *best};
}

}  // namespace slimelab
