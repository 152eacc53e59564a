#include "answer/row_source.hpp"

#include <memory>

namespace slimelab::host {

RowSource rows_of(const Answer& answer, const Context& context) {
  constexpr uint64_t kRowsBetweenChecks = 1 << 16;
  return [reader = std::make_shared<decltype(answer.read())>(answer.read()), context,
          read = uint64_t{0}]() mutable {
    if (++read % kRowsBetweenChecks == 0) check_interrupt(context);
    return reader->next();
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
