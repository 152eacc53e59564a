#include "present/hit_table.hpp"

#include <fmt/format.h>

#include <ostream>

#include "base/long_work.hpp"
#include "base/numbers.hpp"
#include "draw/table.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::host {
namespace {

/// A list this short is sorted by distance, and sets the widths of the columns.
constexpr size_t kShortList = 10'000;

/// A row, with what several columns want to know of it.
struct SurveyedRow : Row {
  Survey survey;  ///< if the mask has floors
};

struct HitColumn {
  Column column;
  std::function<std::string(const SurveyedRow&)> cell;
};

/// What a position scores on average, before biomes.
double average_score(const FarmGoal& farm) {
  return kSlimeChance * farm.weights_from(block_in_chunk(8, 8), 0, 1).highest_score();
}

void add_site_columns(std::vector<HitColumn>& columns, const FarmGoal& farm) {
  columns.push_back(
      {{"score", true}, [](const SurveyedRow& row) { return std::to_string(row.score); }});
  columns.push_back({{"vs average", true}, [average = average_score(farm)](const SurveyedRow& row) {
                       return fmt::format("{:.2f}x", row.score / average);
                     }});
  columns.push_back({{"slime chunks", true}, [](const SurveyedRow& row) {
                       return std::to_string(row.survey.slime_chunks);
                     }});
  if (farm.biomes)
    columns.push_back(
        {{"biomes cost"}, [](const SurveyedRow& row) { return biome_cost_text(row.survey); }});
}

std::string chunkbase_link(const Row& row, Rule rule) {
  return fmt::format(
      "https://www.chunkbase.com/apps/slime-finder#seed={}&platform={}&x={}&z={}&zoom=1", row.seed,
      rule.is_bedrock ? "bedrock" : "java", row.block_x(), row.block_z());
}

std::vector<HitColumn> columns_for(const Question& question, bool is_exported) {
  const auto number = [](auto field) {
    return [field](const Row& row) { return std::to_string(std::invoke(field, row)); };
  };
  std::vector<HitColumn> columns;
  if (question.seeds.size() > 1) columns.push_back({{"seed", true}, number(&Row::seed)});
  const auto is_exact = [](const NamedStencil& named) { return named.stencil.is_exact(); };
  const FarmGoal* farm = question.farm();
  const bool has_floors = farm != nullptr && farm->mask.floors;
  if (has_floors) {
    add_site_columns(columns, *farm);
  } else if (farm != nullptr) {
    columns.push_back({{fmt::format("slime {}s", farm->mask.unit()), true}, number(&Row::score)});
  } else if (question.shape()) {
    columns.push_back({{"chunks", true}, number(&Row::score)});
    columns.push_back({{"size", true}, [](const Row& row) {
                         return fmt::format("{}x{}", row.width(), row.height());
                       }});
  } else if (!std::ranges::all_of(question.pattern()->stencils, is_exact)) {
    columns.push_back({{"score", true}, number(&Row::score)});
  }
  if (!has_floors) {
    columns.push_back({{"chunk x", true}, number(&Row::x)});
    columns.push_back({{"chunk z", true}, number(&Row::z)});
  }
  columns.push_back({{"block x", true}, number(&Row::block_x)});
  columns.push_back({{"block z", true}, number(&Row::block_z)});
  columns.push_back({{"distance (blocks)", true},
                     [&](const Row& row) { return grouped(blocks_from_center(question, row)); }});
  if (const auto names = question.stencil_names(); !farm && names.size() > 1) {
    columns.push_back({{"pattern"}, [names](const Row& row) { return names[row.stencil]; }});
  }
  columns.push_back({{"teleport"}, [&, is_exported](const Row& row) {
                       return teleport_text(question, row, is_exported);
                     }});
  if (has_floors)
    columns.push_back({{"Nether x,z"}, [](const Row& row) {
                         return fmt::format("{},{}", row.block_x() >> 3, row.block_z() >> 3);
                       }});
  if (question.rule.salt != kDefaultSalt) return columns;  // the site would show other chunks
  columns.push_back(
      {{"map"}, [rule = question.rule](const Row& row) { return chunkbase_link(row, rule); }});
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
                     has_height ? std::to_string(site_of(question, row).stand.y) : "~",
                     row.block_z());
}

std::string score_text(const FarmGoal& farm, const Row& row) {
  if (farm.mask.floors)
    return fmt::format("score {}, from y {}", grouped(row.score), farm.stand_of(row));
  return fmt::format("{} slime {}s", grouped(row.score), farm.mask.unit());
}

std::string biome_cost_text(const Survey& survey) {
  const auto worst = survey.worst_biome();
  if (!worst) return "nothing";
  const double percent = 100.0 * (survey.blocks - survey.score) / survey.blocks;
  return fmt::format("{}{:.1f}%, {}", percent < 0.05 ? "under " : "", std::max(percent, 0.1),
                     name_of(*worst));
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

  const std::vector<HitColumn> columns = columns_for(question, is_exported);
  const auto cells_of = [&](const Row& row) {
    std::vector<std::string> cells;
    cells.reserve(columns.size());
    const SurveyedRow entry{row, question.farm() && question.farm()->mask.floors
                                     ? answer.surveys().of(question, row)
                                     : Survey{}};
    for (const HitColumn& column : columns) cells.push_back(column.cell(entry));
    return cells;
  };
  Table table;
  for (const HitColumn& column : columns) table.columns.push_back(column.column);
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
    out << fmt::format("... and {} more; --format csv lists them all\n",
                       grouped(answer.count() - most));
  }
}

}  // namespace slimelab::host
