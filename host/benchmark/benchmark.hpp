// Estimates the cases of an experiment, and runs a race for each.
#pragma once

#include <string>

#include "benchmark/race.hpp"
#include "engine/engine.hpp"
#include "experiment/experiment.hpp"
#include "query/question.hpp"
#include "schedule/pace.hpp"

namespace slimelab::host {

// The host's own share of a search, for estimates. The seconds are those of one recent core, like a
// plugin's, and were fitted to the commands of experiments/bench-process.py.

struct HostCost {
  double alone = 0;   ///< on the one thread that takes in hits, or writes text
  double shared = 0;  ///< among all threads

  /// On this machine, with so many threads or, for 0, all.
  double seconds(uint32_t threads, const Pace& pace) const;
};

/// To write the rows that chance predicts, as `format`: table, csv or json.
HostCost writing_cost(const Question& question, const std::string& format);

/// What a scanner is expected to cost, or why it will not run.
struct CostEstimate {
  ScannerResult result;  ///< with no samples yet
  std::string chosen;    ///< "sieve on cuda"
  uint64_t parts = 0;
  double seconds =
      0;  ///< for one round, with the host's work, and a share of what all rounds need once
};

/// Those of each case.
using Estimates = std::vector<std::vector<CostEstimate>>;

/// The estimated seconds of all rounds of all cases.
double total_seconds(const Experiment& experiment, const Estimates& estimates);

class Benchmark {
 public:
  /// Finds the scanners and asks each for its plan, so that bad input is refused before any work.
  /// Unless `strict`, an option that no scanner here has is passed over.
  Benchmark(const Experiment& experiment, Engine& engine, Checkpoint& checkpoint, bool strict);

  const Estimates& estimates() const { return estimates_; }

  /// Whether a best-effort scanner has no time after which it stops.
  bool has_endless_effort() const;

  /// Skips each scanner whose round would take longer.
  void skip_longer_than(double seconds);

  /// An interruption ends the list early, with a partial result.
  std::vector<CaseResult> run();

 private:
  CostEstimate choose_effort(const Case& this_case, ScannerSpec& spec);
  CostEstimate estimate(const Case& this_case, const ScannerSpec& spec);
  double writing_seconds(const Case& this_case) const;
  void warn_if_slow(const CaseResult& outcome);
  void end_workers_not_needed_by(size_t index);

  const Experiment& experiment_;
  Engine& engine_;
  Checkpoint& checkpoint_;
  std::vector<std::vector<ScannerSpec>> specs_;  ///< by case, like the estimates
  Estimates estimates_;
  bool has_warned_of_gpu_ = false;
};

}  // namespace slimelab::host
