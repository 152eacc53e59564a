// The way from a scanner to a sink. Hits are verified and handed on by several threads, while the
// scheduler's own goes on taking them in.
#pragma once

#include "answer/answer.hpp"
#include "answer/hit_verifier.hpp"
#include "answer/packed_hits.hpp"
#include "base/context.hpp"
#include "engine/scanner_selector.hpp"
#include "search/query_runner.hpp"
#include "workers/task_group.hpp"

namespace slimelab::host {

class HitIntake {
 public:
  /// The references must outlive it.
  HitIntake(const PlannedQuery& planned, Rule rule, const HitSink& sink, uint32_t threads,
            RejectedHits& rejected);

  /// Holds the caller up while too many hits are waiting.
  void take(PackedHits hits);

  /// Returns when the sink has had every hit. Rejects those that came twice, unless the sink keeps
  /// all.
  void finish(const Context& context);

 private:
  void pass_on(std::vector<Hit> reported);

  const PlannedQuery& planned_;
  const HitSink& sink_;
  RejectedHits& rejected_;
  HitVerifier verifier_;
  size_t cells_ = 0;  ///< of the largest stencil
  SortedRows admitted_;
  TaskGroup tasks_;  ///< last, so that its tasks end first
};

/// Rejects each row that is there twice, as a hit that was reported twice.
void reject_repeats(const SortedRows& rows, uint32_t threads, RejectedHits& rejected,
                    const Context& context);

}  // namespace slimelab::host
