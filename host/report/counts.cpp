#include "report/counts.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/numbers.hpp"
#include "report/races.hpp"

namespace slimelab::host {
namespace {

/// "14,062", "3.21", "4.2e-5"
std::string expected_text(double expected) {
  if (expected >= 100 && expected < 1e18) return grouped(std::llround(expected));
  return expected >= 0.01 && expected < 100 ? fmt::format("{:.3g}", expected) : roughly(expected);
}

constexpr size_t kMostCountCharts = 6;
constexpr size_t kMostCountMarks = 150;

Chart empty_count_chart(std::string title, std::string x_title, const Question& question) {
  return {
      .title = std::move(title),
      .x_title = std::move(x_title),
      .y_title = fmt::format("{}s", question.noun()),
      .y_text = roughly,
      .series = {
          {.name = "expected, if chunks were independent", .colour = 0xE69F00, .has_dots = false},
          {.name = "counted", .colour = 0x0072B2, .has_line = false}}};
}

void add_count(Chart& chart, Chart::Step step, double count, double expected) {
  if (expected >= 0.1 || count > 0)
    chart.series[0].marks.push_back({step.x, std::max(expected, 0.0)});
  chart.series[1].marks.push_back({step.x, count});
  chart.steps.push_back(std::move(step));
}

/// Many keys are drawn as the means of groups of neighbours.
Chart chart_by_keys(const Question& question, const CaseRecord& stored) {
  const CountBy by = question.count_by;
  Chart chart = empty_count_chart(stored.name.empty() ? stored.title : stored.name,
                                  count_by_text(by), question);
  const size_t group = ceil_div(stored.counts.size(), kMostCountMarks);
  if (group > 1)
    chart.caption = fmt::format("Each dot is the mean of {} neighbouring counts.", grouped(group));
  for (size_t first = 0; first < stored.counts.size(); first += group) {
    const auto rows =
        std::span(stored.counts).subspan(first, std::min(group, stored.counts.size() - first));
    double count = 0;
    double expected = 0;
    for (const Count& row : rows) {
      count += 1.0 * row.count / rows.size();
      expected += row.expected / rows.size();
    }
    const double x = by == CountBy::kScore ? rows[0].key : 1.0 * first;
    add_count(chart, {x, std::to_string(rows[0].key)}, count, expected);
  }
  return chart;
}

}  // namespace

Table count_table(const Question& question, const std::vector<Count>& counts, size_t most) {
  const std::vector<std::string> names = question.stencil_names();
  Table table{{numbers(count_by_text(question.count_by)), "name", numbers("count"),
               numbers("expected"), numbers("against chance")}};
  for (const auto& [key, count, expected] :
       std::span(counts).first(std::min(most, counts.size()))) {
    const bool has_name =
        question.count_by == CountBy::kStencil && static_cast<size_t>(key) < names.size();
    table.rows.push_back({std::to_string(key), has_name ? names[key] : "", grouped(count),
                          expected_text(expected),
                          expected >= 1 ? ratio_text(count / expected) : ""});
  }
  if (counts.size() > most)
    table.rows.push_back({grouped(counts.size() - most) + " more", "", "", "", ""});
  table.drop_empty_columns();
  return table;
}

std::vector<Chart> count_charts(const Experiment& experiment, const Record& record) {
  std::vector<Chart> charts;
  Chart by_case = empty_count_chart("Counts by case", "case", experiment.cases.at(0).question);
  for (size_t index = 0; index < std::min(record.cases.size(), experiment.cases.size()); ++index) {
    const Question& question = experiment.cases[index].question;
    const CaseRecord& stored = record.cases[index];
    if (stored.counts.size() > 1 && stored.is_complete() && charts.size() < kMostCountCharts)
      charts.push_back(chart_by_keys(question, stored));
    if (!question.count_only() || !stored.is_complete()) continue;
    add_count(by_case, {1.0 * index, stored.name.empty() ? std::to_string(index + 1) : stored.name},
              1.0 * stored.count, question.expected_rows());
  }
  if (charts.empty() && by_case.steps.size() > 1) charts.push_back(std::move(by_case));
  return charts;
}

std::string count_finding(const Question& question, const CaseRecord& case_record) {
  constexpr double kEnoughToJudge = 30;
  if (case_record.counts.empty()) return "";
  double expected = 0;
  const Count* farthest = nullptr;
  const auto departure = [](const Count& row) {
    return std::abs(std::log((row.count + 0.5) / (row.expected + 0.5)));
  };
  for (const Count& row : case_record.counts) {
    expected += row.expected;
    if (row.expected >= kEnoughToJudge &&
        (farthest == nullptr || departure(row) > departure(*farthest)))
      farthest = &row;
  }
  const std::string count = counted(case_record.count, question.noun());
  const bool is_everything = case_record.count == question.anchors();
  std::string text =
      count + (is_everything ? "." : ", where chance predicts " + expected_text(expected) + '.');
  if (farthest == nullptr || case_record.counts.size() < 2) return text;
  return text +
         fmt::format(" Among the large counts, {} {} is farthest from chance: {} against {}.",
                     count_by_text(question.count_by), farthest->key, grouped(farthest->count),
                     expected_text(farthest->expected));
}

}  // namespace slimelab::host
