#pragma once

#include "answer/row_source.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "record/gzip.hpp"

namespace slimelab::host {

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
