// Counts by seed, stencil or score, beside chance's prediction: as tables, charts and sentences.
#pragma once

#include "draw/chart.hpp"
#include "draw/table.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// With more than `most` rows, it ends with one that says so.
Table count_table(const Question& question, const std::vector<Count>& counts, size_t most);

/// Counts beside chance's prediction: of each case by its keys, or else of all cases that count.
std::vector<Chart> count_charts(const Experiment& experiment, const Record& record);

/// The counts of a case against chance. Empty if it has none.
std::string count_finding(const Question& question, const CaseRecord& case_record);

}  // namespace slimelab::host
