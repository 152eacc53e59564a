// The charts that carry a run's finding.
#pragma once

#include "draw/chart.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// Counts beside chance's prediction: of each case by its keys, or else of all cases that count.
std::vector<Chart> count_charts(const Experiment& experiment, const Record& record);

/// Speed along each axis that was swept, the one that says most first, and then the scanners' own
/// figures.
std::vector<Chart> sweep_charts(const Experiment& experiment, const Record& record);

}  // namespace slimelab::host
