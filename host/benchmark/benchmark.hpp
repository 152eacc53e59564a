// Runs the cases of an experiment: every contender, in interleaved rounds.
#pragma once

#include <memory>

#include "answer/answer.hpp"
#include "engine/scanner_selector.hpp"
#include "experiment/experiment.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// What a contender is expected to cost, or why it will not run.
struct CostEstimate {
  ScannerResult result;  ///< with no samples yet
  std::string chosen;    ///< "sieve on cuda"
  uint64_t parts = 0;
  double seconds = 0;  ///< for one round
};

struct CaseOutcome {
  CaseRecord record;
  std::shared_ptr<const Answer> answer;  ///< null if no scanner gave one that can be trusted
  bool is_partial = false;               ///< it was interrupted
};

class Benchmark {
 public:
  /// Finds the scanners and asks each for its plan, so that bad input is refused before any work.
  /// Unless `strict`, an option that no scanner here has is passed over.
  Benchmark(const Experiment& experiment, ScannerSelector& selector, bool strict);

  const std::vector<CostEstimate>& estimates(size_t index) const { return cases_[index].estimates; }

  /// The estimated seconds of all rounds of all cases.
  double seconds() const;

  /// Skips each contender whose round would take longer.
  void skip_longer_than(double seconds);

  /// Ctrl-C ends the list early, with a partial outcome.
  std::vector<CaseOutcome> run();

 private:
  struct ResolvedCase {
    std::vector<ScannerSpec> specs;
    std::vector<CostEstimate> estimates;
  };

  CostEstimate estimate(const Case& this_case, const ScannerSpec& spec);
  CaseOutcome run_case(size_t index);

  const Experiment& experiment_;
  ScannerSelector& selector_;
  std::vector<ResolvedCase> cases_;
};

}  // namespace slimelab::host
