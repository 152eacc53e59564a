#include "present/hit_table.hpp"

#include <fmt/format.h>

#include <ostream>

#include "base/long_work.hpp"
#include "base/numbers.hpp"
#include "draw/table.hpp"

namespace slimelab::host {
namespace {

/// A list this short is sorted by distance, and sets the widths of the columns.
constexpr size_t kShortList = 10'000;

std::string chunkbase_link(const Row& row, Rule rule) {
  return fmt::format(
      "https://www.chunkbase.com/apps/slime-finder#seed={}&platform={}&x={}&z={}&zoom=1", row.seed,
      rule.is_bedrock ? "bedrock" : "java", row.block_x(), row.block_z());
}

bool has_floors(const Question& question) {
  return question.farm() && question.farm()->mask.floors;
}

std::vector<RowColumn> columns_for(const Question& question, bool is_exported) {
  std::vector<RowColumn> columns = question.columns();
  const auto add = [&](const char* heading, bool is_number, auto cell) {
    columns.push_back(
        {heading, is_number, [cell](const Row& row, const Survey&) { return cell(row); }});
  };
  if (question.seeds.size() > 1) columns.insert(columns.begin(), number_column("seed", &Row::seed));
  if (!has_floors(question))
    columns.insert(columns.end(),
                   {number_column("chunk x", &Row::x), number_column("chunk z", &Row::z)});
  columns.insert(columns.end(), {number_column("block x", &Row::block_x),
                                 number_column("block z", &Row::block_z)});
  add("distance (blocks)", true,
      [&](const Row& row) { return grouped(blocks_from_center(question, row)); });
  if (question.pattern() && question.pattern()->stencils.size() > 1)
    add("pattern", false, [&](const Row& row) { return question.title_of(row); });
  add("teleport", false,
      [&, is_exported](const Row& row) { return teleport_text(question, row, is_exported); });
  if (has_floors(question))
    add("Nether x,z", false, [](const Row& row) {
      return fmt::format("{},{}", row.block_x() >> 3, row.block_z() >> 3);
    });
  if (question.rule.salt == kDefaultSalt)  // or the site would show other chunks
    add("map", false, [&](const Row& row) { return chunkbase_link(row, question.rule); });
  return columns;
}

}  // namespace

int64_t blocks_from_center(const Question& question, const Row& row) {
  const Point from = question.center_block.value_or(
      Point{question.center.x * kBlocksPerChunk, question.center.z * kBlocksPerChunk});
  return std::llround(std::hypot(row.block_x() - from.x, row.block_z() - from.z));
}

std::string teleport_text(const Question& question, const Row& row, bool is_exported) {
  const bool has_height = question.farm() != nullptr || is_exported;
  return fmt::format("/tp @s {} {} {}", row.block_x(),
                     has_height ? std::to_string(question.stand_of(row)) : "~", row.block_z());
}

std::string more_rows_line(uint64_t rows, const Context& context) {
  return fmt::format("... and {} more; {} lists them all\n", grouped(rows),
                     context.spelling("format", "csv"));
}

std::string count_text(const Question& question, uint64_t count) {
  const char* noun = question.noun();
  if (count != 0) return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  return fmt::format("0 {}s. Chance would predict about {} here", noun,
                     roughly(question.expected_rows()));
}

void print_hit_table(std::ostream& out, const Question& question, RowList rows, bool is_exported,
                     const Context& context) {
  const Answer& answer = rows.answer;
  const uint64_t most = rows.end;
  std::vector<Row> first = answer.first(kShortList);
  if (first.empty()) return;
  if (question.ranking().by == Ranking::By::kSeed && answer.count() <= kShortList) {
    std::sort(first.begin(), first.end(), Ranking{Ranking::By::kDistance, question.center});
  }
  first.resize(std::min<uint64_t>(first.size(), most));

  const std::vector<RowColumn> columns = columns_for(question, is_exported);
  const auto cells_of = [&](const Row& row) {
    std::vector<std::string> cells;
    cells.reserve(columns.size());
    const Survey survey = has_floors(question) ? answer.surveys().of(question, row) : Survey{};
    for (const RowColumn& column : columns) cells.push_back(column.cell(row, survey));
    return cells;
  };
  Table table;
  for (const RowColumn& column : columns)
    table.columns.push_back({column.heading, column.is_number});
  for (LongWork work(context, "the table", first.size()); const Row& row : first) {
    table.rows.push_back(cells_of(row));
    work.advance();
  }
  table.print(out);

  const std::vector<size_t> widths = table.widths();
  const auto format = [&](std::span<const Row> some, fmt::memory_buffer& text) {
    for (const Row& row : some) text.append(table.line_of(cells_of(row), widths));
  };
  rows.first = first.size();
  write_rows(out, rows, format, context);
  if (answer.count() > most) {
    out << more_rows_line(answer.count() - most, context);
  }
}

}  // namespace slimelab::host
