// Hits as CSV, in hits.csv and on standard output.
#pragma once

#include "experiment/experiment.hpp"
#include "present/row_writer.hpp"
#include "query/question.hpp"

namespace slimelab::host {

inline constexpr std::string_view kShapesHeader = "seed,x,z,score,width,height";

/// Shapes have columns of their own.
std::string hits_header(const Experiment& experiment);

/// Text for a cell, quoted where it must be, and never taken for a formula by a spreadsheet.
std::string csv_cell(const std::string& text);

/// The lines of a case's rows. Cases count from 1.
RowFormat csv_format(size_t case_number, const Question& question);

/// The same under the experiment's header, for the case with that index.
RowFormat csv_format(const Experiment& experiment, size_t index);

}  // namespace slimelab::host
