// The way from a scanner to a sink. Hits are verified and handed on by several threads, while the
// scheduler's own goes on taking them in.
#pragma once

#include <atomic>

#include "answer/answer.hpp"
#include "answer/hit_verifier.hpp"
#include "answer/packed_hits.hpp"
#include "base/context.hpp"
#include "base/stopwatch.hpp"
#include "schedule/scanner_selector.hpp"
#include "search/query_runner.hpp"

namespace slimelab::host {

class HitIntake {
 public:
  /// Called on the caller's thread while that is held up here. It returns whether the time is up,
  /// or throws.
  using Pulse = std::function<bool()>;

  /// The references must outlive it.
  HitIntake(const PlannedQuery& planned, const HitSink& sink, Facilities facilities,
            uint32_t threads, RejectedHits& rejected, CountBy count_by = CountBy::kNothing,
            Pulse pulse = nullptr);
  HitIntake(const HitIntake&) = delete;
  HitIntake& operator=(const HitIntake&) = delete;
  ~HitIntake() { close(); }

  /// Holds the caller up while too many hits are waiting.
  void take(PackedHits hits);

  /// Hits that the scanner has only counted.
  void take_count(uint64_t number);

  /// Returns when the sink has had every hit. Rejects those that came twice, unless the sink keeps
  /// all.
  void finish(const Context& context);

  /// As QueryRunner::heed_stop(). Once it has thrown, the hits that are left are passed over.
  void heed_stop();

  /// Has a sink that heeds it stop, and waits for the others.
  void close() noexcept;

  bool has_passed_over_hits() const { return has_passed_over_; }

  /// The share of the hits so far, or of `expected` ones, that the sink has dealt with.
  double share_done(uint64_t expected = 0) const;

 private:
  void deal_with(std::vector<Hit> reported);
  void beat();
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
  Pulse pulse_;
  Stopwatch since_pulse_;
  uint64_t taken_ = 0;
  std::atomic<uint64_t> done_ = 0;
  std::atomic<bool> is_ending_ = false, has_passed_over_ = false;
  std::unique_ptr<Tasks> tasks_;  ///< last, so that its tasks end first
};

/// For a slow sink: neighbouring hits, few at a time. The highest scores come first, as they raise
/// the threshold soonest, which spares the others.
std::vector<std::vector<Hit>> promising_first(std::vector<Hit> hits);

/// Rejects each row that is there twice, as a hit that was reported twice.
void reject_repeats(const SortedRows& rows, Tasks& tasks, RejectedHits& rejected,
                    const Context& context);

}  // namespace slimelab::host
