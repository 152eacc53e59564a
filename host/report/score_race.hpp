// Races with a best-effort scanner in them. These rank by the score reached in equal time.
#pragma once

#include "draw/chart.hpp"
#include "draw/table.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// The best first. It has no rows for a case without such a scanner.
Table score_table(const Question& question, const CaseRecord& case_record);

/// Who came first, or nothing if there was no such race.
std::string score_finding(const Question& question, const CaseRecord& case_record);

/// Score against time, for each case with such a scanner.
std::vector<Chart> score_charts(const Experiment& experiment, const Record& record);

}  // namespace slimelab::host
