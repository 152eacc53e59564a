#include "record/hits_csv.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include "base/numbers.hpp"

namespace slimelab::host {

std::string csv_cell(const std::string& text) {
  std::string cell = trim(one_line(text));
  if (cell.find_first_of("=+-@") == 0) cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + replaced(cell, "\"", "\"\"") + '"';
}

RowFormat csv_format(size_t case_number, const Question& question) {
  std::vector<std::string> endings;  // by stencil
  for (const std::string& name : question.stencil_names())
    endings.push_back(fmt::format("{},{},{}\n", case_number, endings.size(), csv_cell(name)));

  return [endings](std::span<const Row> rows, fmt::memory_buffer& text) {
    constexpr size_t kMostInNumbers = 6 * size_t{21};
    for (const Row& row : rows) {
      const std::string& ending = endings.at(row.stencil);
      text.resize(text.size() + kMostInNumbers + ending.size());
      char* at = text.end() - kMostInNumbers - ending.size();
      at = fmt::format_to(at, FMT_COMPILE("{},{},{},{},{},{},"), row.seed, row.x, row.z, row.score,
                          row.block_x(), row.block_z());
      text.resize(std::ranges::copy(ending, at).out - text.data());
    }
  };
}

HitsReader::HitsReader(const fs::path& file) : in_(file), location_{file, 1} {
  in_.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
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
    if (!std::getline(in_, line)) return;
    ++location_.line;
  }
  const std::vector<std::string> fields = split(line, ",");
  if (fields.size() < 8)
    throw BadInputAt(location_, "this row of hits is damaged: it lacks columns");
  const auto field = [&]<class Number>(size_t column, Number /*of this type*/) {
    using Limits = std::numeric_limits<Number>;
    return static_cast<Number>(parse_integer(location_, "this row of hits is damaged: a field",
                                             fields[column], Limits::min(), Limits::max()));
  };
  row_ = {field(0, int64_t{}),  field(1, int32_t{}),
          field(2, int32_t{}),  field(3, int32_t{}),
          field(7, uint16_t{}), block_in_chunk(field(4, int64_t{}), field(5, int64_t{}))};
  if (row_->block_x() != field(4, int64_t{}) || row_->block_z() != field(5, int64_t{})) {
    row_->block = UINT16_MAX;  // a block outside its chunk equals no true hit
  }
  case_number_ = field(6, uint32_t{});
}

}  // namespace slimelab::host
