// The gate of `fail-if-slower`: whether a new run has kept the speeds and scores of an old one.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "benchmark/scores.hpp"
#include "draw/table.hpp"
#include "record/record.hpp"

namespace slimelab::host {

class GateReport {
 public:
  /// `limit` is 1.05 for 5%, and `baseline` a label or empty. The records outlive it. Throws
  /// BadInput for runs that no slowdown could fail.
  GateReport(const Record& then, const Record& now, double limit, const std::string& baseline);

  /// Returns whether the new run passes. With csv and json, the verdict is only noted.
  bool print(std::ostream& out, const std::string& format, bool answers_agree,
             const Context& context) const;

 private:
  /// A best effort of the old run, with the row of the new one that has its label and device.
  struct ScoreChange {
    Reached then;  ///< in as much less time as the limit allows
    const ScannerResult* row;
    std::optional<Reached> now;  ///< if that row is there, and went well

    bool fails() const { return !now || now->is_surely_behind(then); }
  };

  struct SharedCase {
    std::string title;
    std::vector<Change> changes;
    std::vector<ScoreChange> scores;
  };

  std::vector<ScoreChange> score_changes(const CaseRecord& then, const CaseRecord& now) const;

  // Each adds a sentence for each row that fails.
  Table speed_table(const SharedCase& shared, std::vector<std::string>& failures) const;
  static Table score_table(const SharedCase& shared, std::vector<std::string>& failures);

  bool fails(const Change& change) const;
  std::string verdict_on(const Change& change) const;

  double limit_;
  std::vector<SharedCase> cases_;
  std::vector<std::string> lost_cases_, warnings_;
};

}  // namespace slimelab::host
