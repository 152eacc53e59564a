// Decides which answer to a case is right, and how each other answer differs from it.
#pragma once

#include <map>
#include <memory>

#include "answer/answer.hpp"
#include "benchmark/scanner_result.hpp"
#include "experiment/experiment.hpp"

namespace slimelab::host {

/// The distinct answers that a case got.
class AnswerComparison {
 public:
  /// Both outlive it.
  AnswerComparison(const Case& this_case, const Context& context)
      : case_(this_case), context_(context) {}

  void add(const std::shared_ptr<const Answer>& answer);

  /// Marks each result that gave a wrong answer in any round, and returns the right answer: null
  /// if there is none, or if it cannot be told.
  std::shared_ptr<const Answer> judge(std::vector<ScannerResult>& results) const;

 private:
  std::shared_ptr<const Answer> union_of_answers() const;
  std::shared_ptr<const Answer> commonest_count(const std::vector<ScannerResult>& results) const;
  void hold_against_expectation(const Answer& answer, ScannerResult& result) const;

  const Case& case_;
  const Context& context_;
  std::map<std::pair<uint64_t, std::string>, std::shared_ptr<const Answer>> answers_;
};

}  // namespace slimelab::host
