// How a run went and what it has found out, in sentences: who failed, who won, by how much, and how
// surely.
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

/// Reasons to doubt the timings: a busy machine, and rounds that differ wildly.
std::vector<std::string> timing_warnings(const Record& record);

/// "3 hits.", marked if that is not the whole answer.
std::string summary(const Question& question, const CaseResult& outcome);

/// Whether the case has no answer, because it asks for a GPU alone and there is none.
bool lacks_only_a_gpu(const CaseRecord& one);

std::string how_to_resume(const fs::path& folder);

/// One line for each scanner that did not answer, and one for each reason to skip a device.
Notes problems(const Record& record);

}  // namespace slimelab::host
