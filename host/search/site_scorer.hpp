// Exact scores of a farm's positions, and which of them are sites. The host works these out from
// the plain reference, so they do not depend on the scanner or on the order of its parts.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "query/question.hpp"

namespace slimelab::host {

class SiteScorer {
 public:
  /// `goal` is that of `question`, which outlives the scorer.
  SiteScorer(const FarmGoal& goal, const Question& question);

  /// The position whose bounding stencil gave `hit`, at its best block.
  Row position_of(const Hit& hit) const;

  bool is_site(const Row& position) const;

  /// The highest merit that any position can have.
  int32_t best_possible() const;

 private:
  static constexpr int32_t kReach = FarmGoal::kSiteReach;
  static constexpr int32_t kSide = 2 * kReach + 1;

  /// A bound on the merit of each position in a square of neighbours, by row and column.
  using Bounds = std::array<std::array<int32_t, kSide>, kSide>;

  Row best_block(int64_t seed, int64_t x, int64_t z) const;
  bool is_outranked_from_inside(const Row& position) const;
  Bounds bounds_from(int64_t seed, Point corner) const;

  const Question& question_;
  const Mask& mask_;
  int32_t sign_;
  Stencil steady_{};           ///< the cells that weigh the same from each of a chunk's blocks
  std::vector<Cell> varying_;  ///< the others

  /// Each row of the bounding stencil from east to west, between two runs of kSide - 1 zeros.
  std::vector<std::vector<int32_t>> mirrored_rows_;
};

}  // namespace slimelab::host
