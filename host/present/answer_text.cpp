#include "present/answer_text.hpp"

#include <fmt/format.h>

#include <ostream>

#include "base/lists.hpp"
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

/// "3 hits", or for none, how many chance would predict.
std::string count_text(const Question& question, uint64_t count) {
  const char* noun = question.noun();
  if (count != 0) return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  return fmt::format("0 {}s. Chance would predict about {} here", noun,
                     roughly(question.expected_rows()));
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

void print_hit_table(std::ostream& out, const Question& question, RowList rows, bool is_exported,
                     const Context& context) {
  const Answer& answer = rows.answer;
  const uint64_t most = rows.end;
  std::vector<Row> first = answer.first(kShortList);
  if (first.empty()) return;
  if (question.ranking().by == Ranking::By::kSeed && answer.count() <= kShortList) {
    std::ranges::sort(first, Ranking{Ranking::By::kDistance, question.center});
  }
  first.resize(std::min<uint64_t>(first.size(), most));

  const std::vector<RowColumn> columns = columns_for(question, is_exported);
  const auto cells_of = [&](const Row& row) {
    const Survey survey = has_floors(question) ? answer.surveys().of(question, row) : Survey{};
    return mapped(columns, [&](const RowColumn& column) { return column.cell(row, survey); });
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

std::string case_heading(const std::string& name, const std::string& title, size_t index,
                         size_t cases) {
  const std::string number = cases > 1 ? fmt::format("Case {} of {}", index + 1, cases) : "Search";
  return one_line(fmt::format("{}{}: {}", number, name.empty() ? "" : ", " + name, title));
}

std::string share_text(double share) {
  if (share >= 0.999) return "over 99.9%";
  if (share > 0 && share < 1e-6) return "under 0.0001%";
  return share >= 0.001 || share == 0 ? fmt::format("{:.1f}%", 100 * share)
                                      : roughly(100 * share) + '%';
}

std::string answer_line(const Question& question, uint64_t count, const Coverage& coverage) {
  if (const auto cause = question.why_moot()) return *cause;
  const std::string rows = counted(count, question.noun());
  if (coverage.is_best_effort) return rows + ": best found, not proven best.";
  if (coverage.was_stopped()) {
    return fmt::format("Partial result: {} so far, with {} of the search covered{}.", rows,
                       share_text(coverage.share),
                       question.keep() == 0  ? ""
                       : !question.pattern() ? ": best found, not proven best"
                                             : ": nearest found, not proven nearest") +
           (question.count_by == CountBy::kNothing
                ? ""
                : " The expected counts are for that share, as if it were spread evenly.");
  }
  if (coverage.is_complete()) return count_text(question, count) + '.';
  const std::string covers = fmt::format(" The sample covers {}.", share_text(coverage.share));
  if (count == 0)
    return "Projection: the sample has no hit, though the whole may have some." + covers;
  return fmt::format("Projection: {} in the sample, and so about {} in all.{}",
                     counted(count, "hit"), roughly(count / coverage.share), covers);
}

std::optional<std::string> score_at_center(const Question& question) {
  if (!question.farm() || !question.center_block || question.seeds.size() > 1 ||
      question.why_moot())
    return std::nullopt;
  const auto [x, z] = *question.center_block;
  const Row row = row_at_block(question, question.seeds[0], {x, z});
  const FarmGoal& farm = *question.farm();
  return fmt::format("Block {},{} itself scores {}{}.", x, z, row.score,
                     farm.mask.floors ? fmt::format(", from y {}", farm.stand_of(row)) : "");
}

std::optional<std::string> sisters_line(const Question& question, const Row& best,
                                        const Context& context) {
  if (!question.farm() || !question.spans_all_worlds() || !question.terrain) return std::nullopt;
  Site site = site_of(question, best);
  site.terrain = question.terrain;
  std::vector<std::string> sisters;
  for (const auto& [seed, survey] : sister_seeds(site, context))
    sisters.push_back(fmt::format(
        "{} ({})", seed,
        survey.worst_biome() ? "biomes cost " + biome_cost_text(survey) : "biomes cost nothing"));
  return fmt::format(
      "World seeds with the best row's slime chunks, and the best biomes there in {}: {}.",
      question.terrain->text(), joined(sisters, ", "));
}

std::string editions_text(const Experiment& experiment) {
  const auto of_bedrock = std::ranges::count_if(
      experiment.cases, [](const Case& one) { return one.question.rule.is_bedrock; });
  return fmt::format("Minecraft {} Edition", of_bedrock == 0 ? "Java"
                                             : of_bedrock == std::ssize(experiment.cases)
                                                 ? "Bedrock"
                                                 : "Java and Bedrock");
}

std::vector<std::string> remarks_on_chance(const Experiment& experiment) {
  if (experiment.count_by() == CountBy::kNothing) return {};
  std::vector<std::string> lines = {
      "The expected counts assume independent chunks. Real ones are not: 3x3s are about 1.5 times "
      "as common as that."};
  const auto has_blocks = [](const Case& one) {
    return one.question.farm() && one.question.farm()->mask.blocks > 1;
  };
  if (std::ranges::any_of(experiment.cases, has_blocks))
    lines.emplace_back(
        "They are for one block, and a position scores its best of 256, so its scores lie higher.");
  return lines;
}

std::vector<std::string> footnotes(const Experiment& experiment) {
  const auto any = [&](auto test) {
    return std::ranges::any_of(experiment.cases,
                               [&](const Case& this_case) { return test(this_case.question); });
  };
  std::vector<std::string> notes = {"The answers are for " + editions_text(experiment) + '.'};
  if (!any([](const Question& q) { return !q.why_moot(); })) return notes;
  if (any([](const Question& q) {
        return q.farm() ? !q.farm()->biomes : q.seeds.size() == 1 && !q.count_only();
      })) {
    notes.push_back(fmt::format(
        "Biomes are not checked: mushroom fields and the deep dark spawn no slimes. Slimes need y "
        "below {}.",
        experiment.cases[0].question.spawning.highest_floor + 1));
  }
  if (any([](const Question& q) { return q.farm() && q.farm()->mask.floors; }))
    notes.emplace_back(
        "A score counts floor blocks in range, and ranks sites. It is not a rate of slimes.");
  if (any(std::mem_fn(&Question::spans_all_worlds))) {
    notes.emplace_back(
        "Each 48-bit seed stands for 65,536 world seeds with the same slime chunks: "
        "add any multiple of 2^48.");
    notes.emplace_back(
        "Seeds come in large families, so one place can have far more or fewer than chance "
        "predicts.");
  }
  for (std::string& line : remarks_on_chance(experiment)) notes.push_back(std::move(line));
  return notes;
}

}  // namespace slimelab::host
