#include "report/score_race.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/numbers.hpp"
#include "report/speed.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kMostScoreCharts = 6;

struct Finisher {
  const ScannerResult* result;
  const Sample* round;  ///< its median one
  NewBest best;         ///< of that round, within the time
  int32_t least, most;  ///< over its rounds
};

/// Parts that were under way when the time was up do not count, unless a run was resumed.
std::optional<NewBest> best_in_time(const Sample& round, const CaseRecord& case_record) {
  std::optional<NewBest> best;
  for (const NewBest& next : round.bests) {
    if (!best || round.resumed || next.seconds <= case_record.stop_after.value_or(INFINITY))
      best = next;
  }
  return best;
}

/// By score, and then by the time that it took.
std::vector<Finisher> finishers(const Question& question, const CaseRecord& case_record) {
  std::vector<Finisher> all;
  if (!question.farm() || std::ranges::none_of(case_record.results, &ScannerResult::is_best_effort))
    return all;
  const auto rank = [&](const Finisher& one) {
    return std::pair(-int64_t{question.farm()->sign()} * one.best.score, one.best.seconds);
  };
  for (const ScannerResult& result : case_record.results) {
    std::vector<Finisher> rounds;
    for (const Sample& round : result.samples) {
      const auto best = best_in_time(round, case_record);
      if (best && !round.warmup) rounds.push_back({&result, &round, *best, 0, 0});
    }
    if (result.status != Status::kOk || rounds.empty()) continue;
    std::ranges::sort(rounds, {}, rank);
    Finisher& median = all.emplace_back(rounds[rounds.size() / 2]);
    std::tie(median.least, median.most) =
        std::minmax(rounds.front().best.score, rounds.back().best.score);
  }
  std::ranges::stable_sort(all, {}, rank);
  return all;
}

std::string name_of(const Finisher& one) {
  return fmt::format("{} on {}", one.result->label, one.result->device_used());
}

Chart score_chart(const Question& question, const CaseRecord& case_record,
                  const std::vector<Finisher>& all) {
  Chart chart{.title = case_record.name.empty() ? "Score against time" : case_record.name,
              .x_title = "time, on a log scale",
              .y_title = fmt::format("best so far, in slime {}s", question.farm()->mask.unit()),
              .y_text = [](double score) { return grouped(std::llround(score)); },
              .caption = "Each line is a scanner's median round.",
              .starts_at_zero = false};
  const auto at = [](double seconds) { return std::log10(std::clamp(seconds, 1e-3, 1e9)); };
  double first = INFINITY;
  double last = -INFINITY;
  for (const Finisher& one : std::span(all).first(std::min(all.size(), kSeriesColours.size()))) {
    Chart::Series line{
        .name = name_of(one), .colour = kSeriesColours[chart.series.size()], .has_dots = false};
    for (const auto& [seconds, score] : one.round->bests) {
      if (!line.marks.empty()) line.marks.push_back({at(seconds), line.marks.back().value});
      line.marks.push_back({at(seconds), 1.0 * score});
    }
    line.marks.push_back(
        {std::max(at(one.round->total_seconds), line.marks.back().x), line.marks.back().value});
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

Table score_table(const Question& question, const CaseRecord& case_record) {
  Table table{{{"scanner"},
               {"on"},
               {"best score", true},
               {"reached after", true},
               {"over the rounds", true},
               {"remarks"},
               {"phases"}}};
  for (const auto& [result, round, best, least, most] : finishers(question, case_record)) {
    table.rows.push_back(
        {scanner_text(*result), device_text(*result), grouped(best.score),
         duration_text(best.seconds),
         least != most ? fmt::format("{} to {}", grouped(least), grouped(most)) : "",
         round->coverage.is_complete() ? "proven best" : figures_text(*result),
         phases_text(*result)});
  }
  table.drop_empty_columns();
  return table;
}

std::string score_finding(const Question& question, const CaseRecord& case_record) {
  const std::vector<Finisher> all = finishers(question, case_record);
  if (all.size() < 2) return "";
  const auto text = [](const Finisher& one) {
    return fmt::format("{} with {} after {}", name_of(one), grouped(one.best.score),
                       duration_text(one.best.seconds));
  };
  return one_line(
      fmt::format("Best score{}: {}, ahead of {}.",
                  case_record.stop_after ? " in " + duration_text(*case_record.stop_after) : "",
                  text(all[0]), text(all[1])));
}

std::vector<Chart> score_charts(const Experiment& experiment, const Record& record) {
  std::vector<Chart> charts;
  for (size_t index = 0; index < std::min(record.cases.size(), experiment.cases.size()); ++index) {
    const Question& question = experiment.cases[index].question;
    const std::vector<Finisher> all = finishers(question, record.cases[index]);
    if (!all.empty() && charts.size() < kMostScoreCharts)
      charts.push_back(score_chart(question, record.cases[index], all));
  }
  return charts;
}

}  // namespace slimelab::host
