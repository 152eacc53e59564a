// How much of its question a search has answered.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "query/question.hpp"

namespace slimelab::host {

struct Coverage {
  /// kAllSlime: every place is a hit, so none was listed.
  enum class End { kFinished, kSample, kStopAfter, kInterrupt, kAllSlime };
  static constexpr std::array kEndTexts = {"finish", "sample", "stop-after", "interrupt",
                                           "all-slime"};

  End end = End::kFinished;
  double share = 1;  ///< of the anchors of all seeds; 0 for a best effort, which vouches for none
  bool is_best_effort = false;

  bool is_complete() const { return end == End::kFinished && !is_best_effort; }

  /// Whether `resume` has something to add.
  bool was_stopped() const { return end == End::kStopAfter || end == End::kInterrupt; }
};

/// `scanned` has, for each query of the search, the anchors that are done times its stencils.
Coverage coverage_of(const Question& question, std::span<const double> scanned, Coverage::End end,
                     bool is_best_effort = false);

/// A score that no earlier row of a search has reached.
struct NewBest {
  double seconds;
  int32_t score;
};

}  // namespace slimelab::host
