// timings.csv and counts.csv: what a record holds, for a spreadsheet or a data frame.
#pragma once

#include <iosfwd>

#include "record/record.hpp"

namespace slimelab::host {

void write_counts(std::ostream& out, const Experiment& experiment, const Record& record);

/// Writes both files, as far as the run has such rows.
void store_tables(const fs::path& folder, const Experiment& experiment, const Record& record);

}  // namespace slimelab::host
