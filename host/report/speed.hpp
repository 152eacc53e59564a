// Timings as tables and charts show them.
#pragma once

#include <string>

#include "benchmark/statistics.hpp"
#include "record/record.hpp"
#include "report/table.hpp"

namespace slimelab::host {

/// "12.5x", "0.080x"
std::string ratio_text(double ratio);

/// "auto (sieve)" where the choice was left to the host, or else the label.
std::string scanner_text(const ScannerResult& result);

/// "cuda", "cpu x2"
std::string device_text(const ScannerResult& result);

Table timing_table(const CaseRecord& case_record);

}  // namespace slimelab::host
