#include "schedule/coverage.hpp"

#include <algorithm>

#include "query/queries.hpp"

namespace slimelab::host {

Coverage coverage_of(const Question& question, std::span<const double> scanned, Coverage::End end,
                     bool is_best_effort) {
  if (question.spawning.is_all_slime) return {Coverage::End::kAllSlime};
  if (is_best_effort) return {end, 0, true};
  if (end == Coverage::End::kFinished) return {};
  // The scans for the nearest or the best K cover each other, but for those of a staircase.
  const bool has_stairs = question.shape() && !question.shape()->is_group;
  double covered = 0;
  for (const double one : scanned)
    covered = question.keep() != 0 && !has_stairs ? std::max(covered, one) : covered + one;
  const size_t stencils = question.pattern() ? question.stencil_names().size()
                          : has_stairs       ? main_queries(question).size()
                                             : 1;
  return {end, std::min(covered / (question.anchors() * stencils), 1.0)};
}

}  // namespace slimelab::host
