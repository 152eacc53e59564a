#include "report/score_races.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "present/answer_text.hpp"
#include "report/races.hpp"

namespace slimelab::host {
namespace {

std::vector<Reached> finishers(const CaseRecord& case_record) {
  std::vector<Reached> all;
  for (const ScannerResult& result : case_record.results) {
    if (case_record.has_best_effort() && has_scores(result))
      all.emplace_back(result, case_record.sign, case_record.seconds_given());
  }
  std::ranges::stable_sort(all, &Reached::is_ahead_of);
  return all;
}

std::string remarks_on(const Reached& reached) {
  const size_t rounds = reached.rounds().size();
  if (const size_t found = reached.rounds_with_hits(); found != 0 && found < rounds)
    return fmt::format("no hit in {} of {} rounds", rounds - found, rounds);
  return reached.median().sample->coverage.is_complete() ? "proven best"
                                                         : figures_text(reached.result());
}

Chart score_chart(std::string title, const Mask& mask, std::span<const Reached> all) {
  Chart chart{.title = std::move(title),
              .x_title = "time, on a log scale",
              .y_title = fmt::format("best so far, in slime {}s", mask.unit()),
              .y_text = [](double score) { return grouped(std::llround(score)); },
              .caption = "Each line is a scanner's median round.",
              .starts_at_zero = false};
  const auto at = [](double seconds) { return std::log10(std::clamp(seconds, 1e-3, 1e9)); };
  double first = INFINITY;
  double last = -INFINITY;
  for (const Reached& one : all.first(std::min(all.size(), kSeriesColours.size()))) {
    const Sample& round = *one.median().sample;
    Chart::Series line{.name = one.result().title(), .has_dots = false};
    for (const auto& [seconds, score] : round.bests) {
      if (!line.marks.empty()) line.marks.push_back({at(seconds), line.marks.back().value});
      line.marks.push_back({at(seconds), 1.0 * score});
    }
    line.marks.push_back(
        {std::max(at(round.total_seconds), line.marks.back().x), line.marks.back().value});
    first = std::min(first, line.marks.front().x);
    last = std::max(last, line.marks.back().x);
    chart.series.push_back(std::move(line));
  }
  const int lowest = static_cast<int>(std::floor(first));
  for (int power = lowest; power <= std::max<int>(std::ceil(last), lowest + 1); ++power)
    chart.steps.push_back({1.0 * power, fmt::format("{:g} s", std::pow(10, power))});
  return chart;
}

}  // namespace

std::string score_text(double score) {
  const int64_t tenths = std::llround(10 * std::abs(score));
  return fmt::format("{}{}{}", score < 0 && tenths != 0 ? "-" : "", grouped(tenths / 10),
                     tenths % 10 != 0 ? fmt::format(".{}", tenths % 10) : "");
}

std::string score_text(const Reached& reached) {
  const std::optional<TrimmedMean> score = reached.score();
  return score ? score_text(score->value) : "no hit";
}

std::string score_interval_text(const std::optional<TrimmedMean>& score) {
  if (!score || score->freedom == 0) return "";
  return score_text(score->value - score->reach()) + " to " +
         score_text(score->value + score->reach());
}

void add_score(OutputJson& fields, const std::string& name,
               const std::optional<TrimmedMean>& score) {
  const bool has_interval = score && score->freedom > 0;
  fields[name] = score ? OutputJson(score->value) : nullptr;
  fields[name + "_low"] = has_interval ? OutputJson(score->value - score->reach()) : nullptr;
  fields[name + "_high"] = has_interval ? OutputJson(score->value + score->reach()) : nullptr;
}

std::string gap_text(const Reached& reached, std::optional<int32_t> optimum) {
  const std::optional<TrimmedMean> score = reached.score();
  if (!score || !optimum) return "";
  const double gap = std::abs(*optimum - score->value);
  return score_text(gap) + (gap > 0 && *optimum != 0
                                ? fmt::format(" ({:.1f}%)", 100 * gap / std::abs(*optimum))
                                : "");
}

Table score_table(const Record& record, const CaseRecord& case_record) {
  Table table{{"scanner", "on", numbers("best score"), numbers("95% interval"),
               numbers("gap to the optimum"), numbers("reached after"), "remarks", "phases"}};
  for (const Reached& reached : finishers(case_record)) {
    const ScannerResult& result = reached.result();
    const std::optional<NewBest>& median = reached.median().best;
    table.rows.push_back(
        {scanner_text(result), device_text(result), score_text(reached),
         score_interval_text(reached.score()), gap_text(reached, record.optimum(case_record.key)),
         median ? duration_text(median->seconds) : "", remarks_on(reached), phases_text(result)});
  }
  table.drop_empty_columns();
  return table;
}

std::string score_finding(const CaseRecord& case_record) {
  const std::vector<Reached> all = finishers(case_record);
  if (all.size() < 2) return "";
  if (!all[0].score()) return "No scanner found a hit.";
  const auto text = [](const Reached& one) {
    const std::optional<NewBest>& median = one.median().best;
    return fmt::format("{} with {}{}", one.result().title(), score_text(one),
                       median ? " after " + duration_text(median->seconds) : "");
  };
  const bool is_close = all[1].rounds().size() > 1 && score_text(all[0]) != score_text(all[1]) &&
                        !all[1].is_surely_behind(all[0]);
  return one_line(fmt::format(
      "Best score{}: {}, ahead of {}.{}",
      case_record.stop_after ? " in " + duration_text(*case_record.stop_after) : "", text(all[0]),
      text(all[1]), is_close ? " That is too close to tell them apart." : ""));
}

std::string score_finding(const Record& record) {
  std::map<std::string, size_t> wins;
  size_t races = 0;
  for (const CaseRecord& case_record : record.cases) {
    const std::vector<Reached> all = finishers(case_record);
    if (all.size() < 2) continue;
    ++races;
    for (const Reached& one : all)
      wins[one.result().title()] += &one == all.data() && one.score() ? 1 : 0;
  }
  if (races < 2) return "";
  std::multimap<size_t, std::string, std::greater<>> by_wins;
  for (const auto& [name, won] : wins) by_wins.emplace(won, name);
  const auto shares = mapped(
      by_wins, [](const auto& one) { return fmt::format("{} won {}", one.second, one.first); });
  return one_line(fmt::format("Of {} cases, by the best score and then by its time, {}.", races,
                              joined(shares, ", ")));
}

std::vector<Chart> score_charts(const Experiment& experiment, const Record& record) {
  constexpr size_t kMostCharts = 6;
  std::vector<Chart> charts;
  for (size_t index = 0; index < std::min(record.cases.size(), experiment.cases.size()); ++index) {
    const CaseRecord& one = record.cases[index];
    const FarmGoal* farm = experiment.cases[index].question.farm();
    std::vector<Reached> all = finishers(one);
    std::erase_if(all, [](const Reached& reached) { return !reached.median().best; });
    if (farm != nullptr && !all.empty() && charts.size() < kMostCharts)
      charts.push_back(score_chart(case_heading(one.name, one.title, index, record.cases.size()),
                                   farm->mask, all));
  }
  return charts;
}

}  // namespace slimelab::host
