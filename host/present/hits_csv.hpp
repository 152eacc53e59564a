// Hits as CSV, in hits.csv and on standard output.
#pragma once

#include "answer/row_source.hpp"
#include "base/files.hpp"
#include "experiment/experiment.hpp"
#include "present/row_writer.hpp"
#include "query/question.hpp"
#include "record/gzip.hpp"

namespace slimelab::host {

/// Shapes have columns of their own.
std::string hits_header(const Experiment& experiment);

/// Text for a cell, quoted where it must be, and never taken for a formula by a spreadsheet.
std::string csv_cell(const std::string& text);

/// The lines of a case's rows. Cases count from 1.
RowFormat csv_format(size_t case_number, const Question& question);

/// The same under the experiment's header, for the case with that index.
RowFormat csv_format(const Experiment& experiment, size_t index);

/// Reads a hits.csv, which may be compressed, case by case.
class HitsReader {
 public:
  explicit HitsReader(const fs::path& file);

  /// The rows of a case. Ask for cases in order; rows that were left unread are passed over.
  RowSource rows_of_case(size_t case_number);

 private:
  void advance();

  LineReader in_;
  bool has_shapes_;
  SourceLocation location_;
  std::optional<Row> row_;
  size_t case_number_ = 0;
};

}  // namespace slimelab::host
