// Runs one case: every scanner, in interleaved rounds, so that drift in the machine hits all alike.
#pragma once

#include <memory>

#include "benchmark/answer_comparison.hpp"
#include "engine/engine.hpp"

namespace slimelab::host {

struct CaseResult {
  std::vector<ScannerResult> results;
  std::shared_ptr<const Answer> answer;  ///< null if no scanner gave one that can be trusted
  Coverage coverage{};                   ///< of that answer

  /// It then has only the `results` with a timed round, and those are not compared.
  bool was_interrupted() const { return coverage.end == Coverage::End::kInterrupt; }
};

/// Does `action`, and turns a scanner's failure into the status of its result.
void catch_failure(ScannerResult& result, const std::function<void()>& action);

class Race {
 public:
  /// How well `--repeats auto` wants each ratio known.
  static constexpr double kWantedMargin = 0.02;

  /// `index` is that of the case. The references outlive it.
  Race(const Case& this_case, size_t index, Engine& engine, Checkpoint& checkpoint)
      : case_(this_case),
        index_(index),
        engine_(engine),
        checkpoint_(checkpoint),
        comparison_(this_case, engine.context()) {}

  /// `results` has one for each spec. Those that are not OK do not run.
  CaseResult run(const std::vector<ScannerSpec>& specs, std::vector<ScannerResult> results) &&;

 private:
  bool wants_round(uint32_t round, double seconds_so_far) const;
  void run_round(const ScannerSpec& spec, uint32_t round, ScannerResult& result);
  std::string name_of(const ScannerSpec& spec, uint32_t round) const;
  void keep_if_best(const ScannerResult& result);
  void answer_with(ScanSession& session);
  RoundStats search(const ScannerSpec& spec, uint32_t round, Checkpoint& checkpoint);

  const Case& case_;
  size_t index_;
  Engine& engine_;
  Checkpoint& checkpoint_;
  AnswerComparison comparison_;
  CaseResult outcome_;
  std::shared_ptr<Answer> answer_;  ///< of the latest search
  Coverage coverage_;               ///< the same
};

}  // namespace slimelab::host
