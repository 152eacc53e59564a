// The CSV files of a run. hits.csv may be compressed by gzip. timings.csv and counts.csv have what
// a record holds, for a spreadsheet or a data frame.
#pragma once

#include <iosfwd>
#include <memory>
#include <optional>
#include <string>

#include "answer/row_source.hpp"
#include "base/files.hpp"
#include "record/record.hpp"

struct gzFile_s;

namespace slimelab::host {

/// Writes a compressed copy of a file, which may itself be compressed.
void write_gzip_copy(const fs::path& from, const fs::path& to);

/// Reads a file that is plain or compressed.
class LineReader {
 public:
  explicit LineReader(const fs::path& file);

  /// The next line, with its end. Throws BadInput if the file is damaged.
  std::optional<std::string> next();

 private:
  fs::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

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

/// A wrong answer has no speed, so its rounds are left out.
void write_timings(std::ostream& out, const Record& record);
void write_counts(std::ostream& out, const Experiment& experiment, const Record& record);

/// Writes both files, as far as the run has such rows.
void store_tables(const fs::path& folder, const Experiment& experiment, const Record& record);

}  // namespace slimelab::host
