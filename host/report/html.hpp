// report.html, and the figures that only it has.
#pragma once

#include <string>

#include "draw/chart.hpp"
#include "draw/picture.hpp"
#include "experiment/experiment.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// report.html: one page, with no script, that needs no network.
std::string report_page(const Experiment& experiment, const Record& record);

/// Speed along each axis that was swept, the one that says most first, and then the scanners' own
/// figures.
std::vector<Chart> sweep_charts(const Experiment& experiment, const Record& record);

/// Where a result's hits are missing or extra, with the seams of its tiles.
Picture difference_map(const Question& question, const ScannerResult& result);

}  // namespace slimelab::host
