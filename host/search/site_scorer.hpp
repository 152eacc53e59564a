// Exact scores of a farm's positions, and which of them are sites. The host works these out from
// the plain reference, so they do not depend on the scanner or on the order of its parts.
#pragma once

#include <cstdint>
#include <vector>

#include "query/question.hpp"

namespace slimelab::host {

class SiteScorer {
 public:
  /// A site outranks every position within this many chunks on both axes.
  static constexpr int32_t kReach = 8;

  /// `question` is a farm search, and outlives the judge.
  explicit SiteScorer(const Question& question);

  /// The position whose bounding stencil gave `hit`, at its best block.
  Row position_of(const Hit& hit) const;

  bool is_site(const Row& position) const;

  /// The highest score that any position can have, times the farm's sign.
  int32_t best_possible() const;

 private:
  Row best_block(int64_t seed, int64_t x, int64_t z) const;
  bool is_outranked_from_inside(const Row& position) const;

  const Question& question_;
  const Mask& mask_;
  int32_t sign_;
  Stencil steady_{};           ///< the chunks that weigh the same from each of a chunk's 256 places
  std::vector<Cell> varying_;  ///< the others
  std::vector<int32_t> flipped_;  ///< the bound's weights, rows reversed and padded with zeros
};

}  // namespace slimelab::host
