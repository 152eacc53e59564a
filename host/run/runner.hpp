// Runs the cases of an experiment: every contender, in interleaved rounds.
#pragma once

#include <memory>

#include "experiment/experiment.hpp"
#include "record/record.hpp"
#include "run/answer.hpp"
#include "run/bench.hpp"

namespace slimelab {

/// What a contender is expected to cost, or why it will not run.
struct Forecast {
  Result result;       ///< with no samples yet
  std::string chosen;  ///< "sieve on cuda"
  uint64_t parts = 0;
  double seconds = 0;  ///< for one round
};

struct CaseOutcome {
  CaseRecord record;
  std::shared_ptr<const Answer> answer;  ///< null if no scanner gave one that can be trusted
  bool is_partial = false;               ///< it was interrupted
};

class Runner {
 public:
  /// Finds the scanners and asks each for its plan, so that bad input is refused before any work.
  /// Unless `strict`, an option that no scanner here has is passed over.
  Runner(const Experiment& experiment, Bench& bench, bool strict);

  const std::vector<Forecast>& forecasts(size_t index) const { return cases_[index].forecasts; }

  /// The estimated seconds of all rounds of all cases.
  double seconds() const;

  /// Skips each contender whose round would take longer.
  void skip_longer_than(double seconds);

  /// Ctrl-C ends the list early, with a partial outcome.
  std::vector<CaseOutcome> run();

 private:
  struct LinedUp {
    std::vector<Contender> contenders;
    std::vector<Forecast> forecasts;
  };

  Forecast forecast(const Case& one, const Contender& contender);
  CaseOutcome run_case(size_t index);

  const Experiment& experiment_;
  Bench& bench_;
  std::vector<LinedUp> cases_;
};

}  // namespace slimelab
