#include "answer/row_source.hpp"

namespace slimelab::host {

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

}  // namespace slimelab::host
