// Decides which answer to a case is right, and how each other answer differs from it.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "answer/answer.hpp"
#include "experiment/experiment.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// Gives rows in order, and then nothing.
using RowSource = std::function<std::optional<Row>()>;

RowSource rows_of(const Answer& answer);
RowSource rows_of(std::vector<Row> rows);

/// How `given` differs from `right`. Both are in the order of `ranking`.
Difference difference(const RowSource& right, const RowSource& given, const Ranking& ranking);

/// "misses 2 hits, first (5,-3) of seed 0; has no extra hit"
std::string difference_text(const Difference& difference);

/// The distinct answers that a case got.
class AnswerComparison {
 public:
  explicit AnswerComparison(const Case& this_case) : case_(this_case) {}

  void add(const std::shared_ptr<const Answer>& answer);

  /// Marks each result that gave a wrong answer in any round, and returns the right answer: null
  /// if there is none, or if it cannot be told.
  std::shared_ptr<const Answer> judge(std::vector<ScannerResult>& results) const;

 private:
  std::shared_ptr<const Answer> union_of_answers() const;
  std::shared_ptr<const Answer> commonest_count(const std::vector<ScannerResult>& results) const;
  void hold_against_expectation(const Answer& answer, ScannerResult& result) const;

  const Case& case_;
  std::map<std::pair<uint64_t, std::string>, std::shared_ptr<const Answer>> answers_;
};

}  // namespace slimelab::host
