// Races by speed, as tables show them.
#pragma once

#include <string>

#include "benchmark/statistics.hpp"
#include "draw/table.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// "12.5x", "0.080x"
std::string ratio_text(double ratio);

/// "auto (sieve)" where the choice was left to the host, or else the label.
std::string scanner_text(const ScannerResult& result);

/// "cuda", "cpu x2"
std::string device_text(const ScannerResult& result);

/// "1.21x to 1.30x", or nothing if it rests on one round.
std::string interval_text(const Interval& ratio);

/// "0.1 3fa2b1c4": the version, and the start of the hash.
std::string build_text(const ScannerResult& result);

/// Whether one of the others has the same plugin in another build.
bool has_other_build(const ScannerResult& result, const std::vector<const ScannerResult*>& others);

/// The phases of a result's time, and its own figures.
std::string phases_text(const ScannerResult& result);
std::string figures_text(const ScannerResult& result);

/// The fastest first.
Table timing_table(const CaseRecord& case_record);

/// Where the time of each row goes, in the same order.
Table time_use_table(const CaseRecord& case_record);

}  // namespace slimelab::host
