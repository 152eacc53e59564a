// Scanners that may miss hits have no speed. They are judged by the best score that they reach in
// equal time.
#pragma once

#include <optional>
#include <vector>

#include "benchmark/statistics.hpp"

namespace slimelab::host {

/// What one scanner has reached within some time, over its timed rounds.
class Reached {
 public:
  struct Round {
    const Sample* sample;
    std::optional<NewBest> best;  ///< nothing if it had no hit by then
  };

  /// `sign` is -1 where lower scores are better. The result outlives this.
  Reached(const ScannerResult& result, int32_t sign, double seconds);

  const ScannerResult& result() const { return *result_; }

  /// The best first, and of equal ones the quickest.
  const std::vector<Round>& rounds() const { return rounds_; }
  const Round& median() const { return rounds_[rounds_.size() / 2]; }
  size_t rounds_with_hits() const;

  /// The middle score of the rounds that have one.
  std::optional<TrimmedMean> score() const;

  /// By the rounds with hits, then by the middle score, and then by the time that it took.
  bool is_ahead_of(const Reached& other) const;

  /// How much better its scores are than the other's, if both have any. A round without a hit
  /// counts as the worst score that any round began with.
  std::optional<TrimmedMean> gain_over(const Reached& other) const;

  /// At 95%, or because only the other has found anything.
  bool is_surely_behind(const Reached& other) const;

 private:
  const ScannerResult* result_;
  int32_t sign_;
  std::vector<Round> rounds_;
};

/// Whether it has a timed round, and is a best effort or has noted its scores over time.
bool has_scores(const ScannerResult& result);

}  // namespace slimelab::host
