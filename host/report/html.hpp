#pragma once

#include <string>

#include "experiment/experiment.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// report.html: one page, with no script, that needs no network.
std::string report_page(const Experiment& experiment, const Record& record);

}  // namespace slimelab::host
