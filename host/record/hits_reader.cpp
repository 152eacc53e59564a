#include "record/hits_reader.hpp"

#include <limits>

#include "base/numbers.hpp"
#include "present/hits_csv.hpp"

namespace slimelab::host {

HitsReader::HitsReader(const fs::path& file)
    : in_(file),
      has_shapes_(in_.next().value_or("").find(kShapesHeader) != std::string::npos),
      location_{file, 1} {
  advance();
}

RowSource HitsReader::rows_of_case(size_t case_number) {
  while (row_ && case_number_ < case_number) advance();
  return [this, case_number]() -> std::optional<Row> {
    if (!row_ || case_number_ != case_number) return std::nullopt;
    const Row row = *row_;
    advance();
    return row;
  };
}

void HitsReader::advance() {
  row_.reset();
  std::string line;
  while (trim(line).empty()) {
    auto next = in_.next();
    if (!next) return;
    line = std::move(*next);
    ++location_.line;
  }
  const std::vector<std::string> fields = split(line, ",");
  if (fields.size() < (has_shapes_ ? 6 : 8))
    throw BadInputAt(location_, "this row of hits is damaged: it lacks columns");
  const auto field = [&]<class Number>(size_t column, Number /*of this type*/) {
    using Limits = std::numeric_limits<Number>;
    return static_cast<Number>(parse_integer(location_, "this row of hits is damaged: a field",
                                             fields[column], Limits::min(), Limits::max()));
  };
  if (has_shapes_) {
    const auto side = [&](size_t column) {
      return parse_integer(location_, "this row of hits is damaged: a side", fields[column], 1,
                           kLongestShape);
    };
    row_ = {field(0, int64_t{}), field(1, int32_t{}), field(2, int32_t{}), field(3, int32_t{}),
            stencil_for_box(side(4), side(5))};
    case_number_ = fields.size() > 6 ? field(6, uint32_t{}) : 1;
    return;
  }
  row_ = {field(0, int64_t{}),  field(1, int32_t{}),
          field(2, int32_t{}),  field(3, int32_t{}),
          field(7, uint16_t{}), block_in_chunk(field(4, int64_t{}), field(5, int64_t{}))};
  if (row_->block_x() != field(4, int64_t{}) || row_->block_z() != field(5, int64_t{})) {
    row_->block = UINT16_MAX;  // a block outside its chunk equals no true hit
  }
  case_number_ = field(6, uint32_t{});
}

}  // namespace slimelab::host
