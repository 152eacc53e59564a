// Races with a best-effort scanner in them, which go by the score that is reached in equal time.
#pragma once

#include <string>

#include "benchmark/scores.hpp"
#include "draw/chart.hpp"
#include "draw/table.hpp"
#include "present/json_output.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// "9,120.5", "41"
std::string score_text(double score);

/// The middle score, or "no hit".
std::string score_text(const Reached& reached);

/// "9,100 to 9,140", or nothing if it rests on one round.
std::string score_interval_text(const std::optional<TrimmedMean>& score);

/// Sets the fields NAME, NAME_low and NAME_high, which are null where they are not known.
void add_score(OutputJson& fields, const std::string& name,
               const std::optional<TrimmedMean>& score);

/// How far the middle score falls short: "0", "212 (2.1%)". Nothing if either is unknown.
std::string gap_text(const Reached& reached, std::optional<int32_t> optimum);

/// The best first. It has no rows for a case without such a scanner.
Table score_table(const Record& record, const CaseRecord& case_record);

/// Who came first, or nothing if there was no such race.
std::string score_finding(const CaseRecord& case_record);

/// Who won how many, or nothing if there were not several such races.
std::string score_finding(const Record& record);

/// Score against time, for the first such cases. Their lines have no colours yet.
std::vector<Chart> score_charts(const Experiment& experiment, const Record& record);

}  // namespace slimelab::host
