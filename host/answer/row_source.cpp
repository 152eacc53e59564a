#include "answer/row_source.hpp"

#include <fmt/format.h>

#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

std::string rows_text(uint64_t count, const std::vector<Row>& rows) {
  std::string text = counted(count, "hit") + ", first";
  for (size_t i = 0; i < std::min<size_t>(rows.size(), 3); ++i) {
    text += fmt::format(" ({},{})", rows[i].x, rows[i].z);
  }
  return text + fmt::format(" of seed {}", rows[0].seed);
}

}  // namespace

RowSource rows_of(const Answer& answer, const Context& context) {
  return [&sorted = answer.rows(), context, slices_read = size_t{0}, slice = std::vector<Row>(),
          next = size_t{0}]() mutable -> std::optional<Row> {
    if (next == slice.size()) {
      if (slices_read == sorted.slices()) return std::nullopt;
      if (slices_read > 0) check_interrupt(context);
      slice = sorted.slice(slices_read++);
      next = 0;
    }
    return slice[next++];
  };
}

RowSource rows_of(std::vector<Row> rows) {
  return [rows = std::move(rows), next = size_t{0}]() mutable {
    return next < rows.size() ? std::optional(rows[next++]) : std::nullopt;
  };
}

RowSource limited(RowSource rows, uint64_t most) {
  return [rows = std::move(rows), most]() mutable {
    return most == 0 ? std::nullopt : (--most, rows());
  };
}

Difference difference(const RowSource& right, const RowSource& given, const Ranking& ranking) {
  Difference found;
  std::optional<Row> wanted = right();
  std::optional<Row> got = given();
  while (wanted || got) {
    if (wanted == got) {
      wanted = right();
      got = given();
    } else if (wanted && (!got || !ranking(*got, *wanted))) {
      found.add_missing(*std::exchange(wanted, right()));
    } else {
      found.add_extra(*std::exchange(got, given()));
    }
  }
  return found;
}

std::string difference_text(const Difference& found) {
  return fmt::format("missing: {}; extra: {}",
                     found.missing.empty() ? "none" : rows_text(found.missing_count, found.missing),
                     found.extra.empty() ? "none" : rows_text(found.extra_count, found.extra));
}

}  // namespace slimelab::host
