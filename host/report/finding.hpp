// What a run has found out, in sentences: who won, by how much, and how surely.
#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"

namespace slimelab::host {

/// "sieve", or "sieve on cuda" where the case has timed both devices.
std::string row_name(const ScannerResult& result, const CaseRecord& case_record);

/// The fastest of a case, those that cannot be told from it, and its lead. Empty if it was no race.
std::string race_finding(const CaseRecord& case_record);

/// The same over all cases.
std::string race_finding(const Record& record);

/// The counts of a case against chance. Empty if it has none.
std::string count_finding(const Question& question, const CaseRecord& case_record);

/// Reasons to doubt the timings: a busy machine, and rounds that differ wildly.
std::vector<std::string> timing_warnings(const Record& record);

}  // namespace slimelab::host
