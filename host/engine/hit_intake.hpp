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
  HitIntake(const PlannedQuery& planned, const HitSink& sink, uint32_t threads,
            RejectedHits& rejected, CountBy count_by = CountBy::kNothing);

  /// Holds the caller up while too many hits are waiting.
  void take(PackedHits hits);

  /// Hits that the scanner has only counted.
  void take_count(uint64_t number);

  /// Returns when the sink has had every hit. Rejects those that came twice, unless the sink keeps
  /// all.
  void finish(const Context& context);

 private:
  void pass_on(std::vector<Hit> reported);
  void pass_on(const CountsByKey& counts) const;

  const PlannedQuery& planned_;
  const HitSink& sink_;
  RejectedHits& rejected_;
  CountBy count_by_;
  KeyRange keys_;
  HitVerifier verifier_;
  size_t cells_ = 1;  ///< of the largest stencil
  SortedRows admitted_;
  TaskGroup tasks_;  ///< last, so that its tasks end first
};

/// Rejects each row that is there twice, as a hit that was reported twice.
void reject_repeats(const SortedRows& rows, uint32_t threads, RejectedHits& rejected,
                    const Context& context);

}  // namespace slimelab::host
