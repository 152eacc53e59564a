#include "report/hit_table.hpp"

#include <fmt/format.h>

#include <ostream>

#include "base/numbers.hpp"
#include "report/table.hpp"

namespace slimelab::host {
namespace {

/// A list this short is sorted by distance, and sets the widths of the columns.
constexpr size_t kShortList = 10'000;

struct HitColumn {
  Column column;
  std::function<std::string(const Row&)> cell;
};

std::vector<HitColumn> columns_for(const Question& question) {
  const auto number = [](auto field) {
    return [field](const Row& row) { return std::to_string(std::invoke(field, row)); };
  };
  std::vector<HitColumn> columns;
  if (question.seeds.size() > 1) columns.push_back({{"seed", true}, number(&Row::seed)});
  const auto is_exact = [](const NamedStencil& named) { return named.stencil.is_exact(); };
  if (const FarmGoal* farm = question.farm()) {
    columns.push_back({{fmt::format("slime {}s", farm->mask.unit()), true}, number(&Row::score)});
  } else if (!std::ranges::all_of(question.pattern()->stencils, is_exact)) {
    columns.push_back({{"score", true}, number(&Row::score)});
  }
  columns.push_back({{"chunk x", true}, number(&Row::x)});
  columns.push_back({{"chunk z", true}, number(&Row::z)});
  columns.push_back({{"block x", true}, number(&Row::block_x)});
  columns.push_back({{"block z", true}, number(&Row::block_z)});
  const Point from = question.center_block.value_or(
      Point{question.center.x * kBlocksPerChunk, question.center.z * kBlocksPerChunk});
  columns.push_back(
      {{"distance (blocks)", true}, [from](const Row& row) {
         return grouped(std::llround(std::hypot(row.block_x() - from.x, row.block_z() - from.z)));
       }});
  if (const auto names = question.stencil_names(); names.size() > 1) {
    columns.push_back({{"pattern"}, [names](const Row& row) { return names[row.stencil]; }});
  }
  columns.push_back({{"teleport"}, [](const Row& row) {
                       return fmt::format("/tp @s {} ~ {}", row.block_x(), row.block_z());
                     }});
  columns.push_back({{"map"}, chunkbase_link});
  return columns;
}

}  // namespace

std::string chunkbase_link(const Row& row) {
  return fmt::format(
      "https://www.chunkbase.com/apps/slime-finder#seed={}&platform=java&x={}&z={}&zoom=1",
      row.seed, row.block_x(), row.block_z());
}

std::string count_text(const Question& question, uint64_t count) {
  const char* noun = question.noun();
  if (count != 0) return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  return fmt::format("0 {}s. Chance would predict about {} here", noun,
                     roughly(question.expected_rows()));
}

void print_hit_table(std::ostream& out, const Question& question, RowList rows,
                     const Context& context) {
  const Answer& answer = rows.answer;
  const uint64_t most = rows.end;
  std::vector<Row> first = answer.first(kShortList);
  if (first.empty()) return;
  if (question.ranking().by == Ranking::By::kSeed && answer.count() <= kShortList) {
    std::sort(first.begin(), first.end(), Ranking{Ranking::By::kDistance, question.center});
  }
  first.resize(std::min<uint64_t>(first.size(), most));

  const std::vector<HitColumn> columns = columns_for(question);
  const auto cells_of = [&](const Row& row) {
    std::vector<std::string> cells;
    cells.reserve(columns.size());
    for (const HitColumn& column : columns) cells.push_back(column.cell(row));
    return cells;
  };
  Table table;
  for (const HitColumn& column : columns) table.columns.push_back(column.column);
  for (const Row& row : first) table.rows.push_back(cells_of(row));
  table.print(out);

  const std::vector<size_t> widths = table.widths();
  const auto format = [&](std::span<const Row> some, fmt::memory_buffer& text) {
    for (const Row& row : some) text.append(table.line_of(cells_of(row), widths));
  };
  rows.first = first.size();
  write_rows(out, rows, format, context);
  if (answer.count() > most) {
    out << fmt::format("... and {} more; --format csv lists them all\n",
                       grouped(answer.count() - most));
  }
}

}  // namespace slimelab::host
