// An old record beside its replay.
#pragma once

#include <iosfwd>

#include "record/record.hpp"

namespace slimelab::host {

struct ReplayedCase {
  size_t index;  ///< in the old run
  const CaseRecord &then, &now;
  bool is_compared;  ///< otherwise the stored hits were only scored again
  std::optional<std::string> problem;
};

/// A row of the old run and of the new. Either may be null.
struct RowPair {
  const ScannerResult *then, *now;
};

std::vector<RowPair> rows_side_by_side(const CaseRecord& then, const CaseRecord& now);

/// Old and new timings, whether the old ranking holds, and whether the hits are equal. The run has
/// `all_cases`. With csv and json, the sentences are noted.
std::vector<Report::Fields> print_replay(std::ostream& out, const fs::path& folder,
                                         const std::vector<ReplayedCase>& cases, size_t all_cases,
                                         const std::string& format, const Context& context);

/// One csv or json text from those of several replays.
std::string joined_replays(const std::vector<std::string>& texts, const std::string& format);

}  // namespace slimelab::host
