// Long lists of rows as text, on several cores.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <iosfwd>
#include <span>

#include "answer/answer.hpp"
#include "base/context.hpp"
#include "experiment/experiment.hpp"
#include "query/question.hpp"

namespace slimelab::host {

/// Appends the text of some rows.
using RowFormat = std::function<void(std::span<const Row>, fmt::memory_buffer&)>;

/// The rows of an answer that are to be written.
struct RowList {
  const Answer& answer;
  uint32_t threads = 0;  ///< 0 for all cores
  uint64_t first = 0, end = UINT64_MAX;
};

/// Writes them in order, until `out` fails. `format` is called on several threads at once.
void write_rows(std::ostream& out, const RowList& rows, const RowFormat& format,
                const Context& context);

// Hits as CSV, in hits.csv and on standard output.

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
