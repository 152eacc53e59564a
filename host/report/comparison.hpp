// What `compare` prints: runs side by side in a league table, and the gate of `fail-if-slower`.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "benchmark/statistics.hpp"
#include "record/record.hpp"

namespace slimelab::host {

struct NamedRecord {
  std::string name;
  Record record;
};

/// Ranks the scanners of each question, in `format`: table, markdown, csv or json. It fails if
/// the records differ on an answer; that question then gets no ranks.
Report print_league(std::ostream& out, const std::vector<NamedRecord>& records,
                    const std::string& format, const Context& context);

class GateReport {
 public:
  /// `limit` is 1.05 for 5%, and `baseline` a label or empty. The records outlive it. Throws
  /// BadInput for runs that no slowdown could fail.
  GateReport(const Record& then, const Record& now, double limit, const std::string& baseline);

  /// Returns whether the new run passes. With csv and json, the verdict is only noted.
  bool print(std::ostream& out, const std::string& format, bool answers_agree,
             const Context& context) const;

 private:
  struct SharedCase {
    std::string title;
    std::vector<Change> changes;
  };

  bool fails(const Change& change) const;
  std::string verdict_on(const Change& change) const;

  double limit_;
  std::vector<SharedCase> cases_;
  std::vector<std::string> lost_cases_, warnings_;
};

}  // namespace slimelab::host
