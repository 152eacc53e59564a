// Lists of rows that need not fit in memory, and how one differs from another.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "answer/answer.hpp"
#include "base/context.hpp"

namespace slimelab::host {

/// Gives rows in order, and then nothing.
using RowSource = std::function<std::optional<Row>()>;

/// Reading a long list throws Interrupted if the context asks for that. It may be a temporary.
RowSource rows_of(const Answer& answer, const Context& context);

RowSource rows_of(std::vector<Row> rows);

/// The first `most` of the rows.
RowSource limited(RowSource rows, uint64_t most);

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
