// How one list of rows differs from another.
#pragma once

#include <string>

#include "answer/row_source.hpp"

namespace slimelab::host {

struct Difference {
  static constexpr size_t kMostKept = 500;

  uint64_t missing_count = 0, extra_count = 0;
  std::vector<Row> missing, extra;

  bool empty() const { return missing_count == 0 && extra_count == 0; }
  void add_missing(const Row& row) {
    if (missing_count++ < kMostKept) missing.push_back(row);
  }
  void add_extra(const Row& row) {
    if (extra_count++ < kMostKept) extra.push_back(row);
  }
};

/// How `given` differs from `right`. Both are in the order of `ranking`.
Difference difference(const RowSource& right, const RowSource& given, const Ranking& ranking);

/// "missing: 2 hits, first (5,-3) (8,1) of seed 0; extra: none"
std::string difference_text(const Difference& found);

}  // namespace slimelab::host
