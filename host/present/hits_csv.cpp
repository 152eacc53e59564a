#include "present/hits_csv.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cstring>

#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

constexpr std::string_view kShapesHeader = "seed,x,z,score,width,height";

/// Columns that many rows in a row share.
struct Spelt {
  std::array<char, 48> letters{};
  size_t size = 0;

  void end_at(const char* end) { size = end - letters.data(); }

  /// Copies all letters, which is quicker than just enough, and returns the end of those that
  /// count.
  char* copy_to(char* at) const {
    std::memcpy(at, letters.data(), letters.size());
    return at + size;
  }
};

}  // namespace

std::string hits_header(const Experiment& experiment) {
  if (!experiment.is_for_shapes())
    return "seed,x,z,score,block_x,block_z,case,stencil,stencil_name";
  return fmt::format("{}{}", kShapesHeader, experiment.cases.size() > 1 ? ",case" : "");
}

std::string csv_cell(const std::string& text) {
  std::string cell = trim(one_line(text));
  if (cell.find_first_of("=+-@") == 0) cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + replaced(cell, "\"", "\"\"") + '"';
}

RowFormat csv_format(size_t case_number, const Question& question) {
  std::vector<std::string> endings;  // by stencil
  for (const std::string& name : question.stencil_names())
    endings.push_back(fmt::format(",{},{},{}\n", case_number, endings.size(), csv_cell(name)));

  const size_t longest_ending = std::ranges::max(endings, {}, &std::string::size).size();

  return [endings, longest_ending](std::span<const Row> rows, fmt::memory_buffer& text) {
    constexpr size_t kMostInNumbers = 128;
    const size_t start = text.size();
    text.resize(start + rows.size() * (kMostInNumbers + longest_ending));
    char* at = text.data() + start;
    Spelt seed_and_x;
    Spelt block_x;
    const Row* previous = nullptr;
    for (const Row& row : rows) {
      if (previous == nullptr || row.seed != previous->seed ||
          row.block_x() != previous->block_x()) {
        seed_and_x.end_at(
            fmt::format_to(seed_and_x.letters.data(), FMT_COMPILE("{},{},"), row.seed, row.x));
        block_x.end_at(fmt::format_to(block_x.letters.data(), FMT_COMPILE(",{},"), row.block_x()));
      }
      previous = &row;
      at = fmt::format_to(seed_and_x.copy_to(at), FMT_COMPILE("{}"), row.z);
      *at++ = ',';
      at = fmt::format_to(at, FMT_COMPILE("{}"), row.score);
      at = fmt::format_to(block_x.copy_to(at), FMT_COMPILE("{}"), row.block_z());
      at = std::ranges::copy(endings.at(row.stencil), at).out;
    }
    text.resize(at - text.data());
  };
}

RowFormat csv_format(const Experiment& experiment, size_t index) {
  if (!experiment.is_for_shapes()) return csv_format(index + 1, experiment.cases[index].question);
  const std::string ending = experiment.cases.size() > 1 ? fmt::format(",{}", index + 1) : "";
  return [ending](std::span<const Row> rows, fmt::memory_buffer& text) {
    for (const Row& row : rows)
      fmt::format_to(fmt::appender(text), "{},{},{},{},{},{}{}\n", row.seed, row.x, row.z,
                     row.score, row.width(), row.height(), ending);
  };
}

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
