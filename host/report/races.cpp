#include "report/races.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "present/answer_text.hpp"

namespace slimelab::host {
namespace {

std::string time_cell(const ScannerResult& result, double Sample::*clock) {
  const double median = timing(result, clock).median;
  return median > 0 ? duration_text(median) : "";
}

/// The share of the time with the host that its threads were inside the plugin.
std::string busy_cell(const ScannerResult& result) {
  const double busy = timing(result, &Sample::busy_seconds).median;
  const double room = timing(result, &Sample::total_seconds).median *
                      (result.plugin() ? result.plugin()->lanes : 0);
  return busy > 0 && room > 0 ? fmt::format("{:.0f}%", 100 * std::min(busy / room, 1.0)) : "";
}

std::string remarks(const ScannerResult& result) {
  if (result.status != Status::kOk) return status_text(result.status);
  std::vector<std::string> all;
  if (result.is_projected()) {
    const Coverage& last = result.samples.back().coverage;
    all.push_back(last.end == Coverage::End::kSample
                      ? fmt::format("projected from {} of {} parts", grouped(result.parts_run),
                                    grouped(result.parts))
                      : "stopped; projected from " + share_text(last.share));
  }
  if (std::ranges::any_of(result.samples, std::mem_fn(&Sample::resumed))) {
    all.emplace_back("resumed");
  }
  if (!result.figures.empty()) all.push_back(figures_text(result));
  return joined(all, "; ");
}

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
    Chart::Series line{.name = one.result->title(),
                       .colour = kSeriesColours[chart.series.size()],
                       .has_dots = false};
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

std::string ratio_text(double ratio) {
  if (ratio <= 0) return "";
  if (ratio >= 1000 && ratio < 1e15) return grouped(std::llround(ratio)) + "x";
  return (ratio < 99.95 ? fmt::format("{:#.3g}", ratio) : fmt::format("{:.0f}", ratio)) + "x";
}

std::string scanner_text(const ScannerResult& result) {
  if (result.scanner != kAuto || result.plugins.empty()) return result.label;
  return fmt::format("{} ({})", result.label, result.plugins.back().name);
}

std::string device_text(const ScannerResult& result) {
  const uint32_t lanes = result.plugins.empty() ? 0 : result.plugins.back().lanes;
  return result.device_used() + (lanes > 1 ? fmt::format(" x{}", lanes) : "");
}

std::string interval_text(const Interval& ratio) {
  return ratio.is_measured ? ratio_text(ratio.low) + " to " + ratio_text(ratio.high) : "";
}

std::string build_text(const ScannerResult& result) {
  const PluginRecord* plugin = result.plugin();
  return plugin != nullptr ? trim(plugin->version + ' ' + plugin->hash.substr(0, 8)) : "";
}

bool has_other_build(const ScannerResult& result, const std::vector<const ScannerResult*>& others) {
  const PluginRecord* own = result.plugin();
  return own != nullptr && std::ranges::any_of(others, [&](const ScannerResult* other) {
           const PluginRecord* its = other->plugin();
           return its != nullptr && its->name == own->name && its->device == own->device &&
                  its->hash != own->hash;
         });
}

/// Each phase as a share of the time inside the plugin, the longest first.
std::string phases_text(const ScannerResult& result) {
  std::map<std::string, double> sums;
  double busy = 0;
  for (const Sample& sample : result.samples) {
    if (sample.warmup) continue;
    busy += sample.busy_seconds;
    for (const auto& [name, seconds] : sample.phases) sums[name] += seconds;
  }
  std::multimap<double, std::string, std::greater<>> sorted;
  for (const auto& [name, seconds] : sums) sorted.emplace(seconds, name);
  const auto shares = mapped(sorted, [&](const auto& phase) {
    return fmt::format("{} {:.0f}%", phase.second, 100 * phase.first / busy);
  });
  return joined(shares, ", ");
}

std::string figures_text(const ScannerResult& result) {
  std::vector<std::string> all;
  for (const auto& [name, value] : result.figures) {
    all.push_back(fmt::format("{} {:.3g}", replaced(name, "_", " "), value));
  }
  return joined(all, "; ");
}

Table timing_table(const CaseRecord& case_record) {
  const ScannerResult* first = baseline_for({}, case_record.results);
  Table table{{"scanner", "on", "build", numbers("median wall"), numbers("median device"),
               numbers("known to"), numbers("anchors/s"),
               numbers("speed vs " + (first != nullptr ? first->label : "")),
               numbers("95% interval"), "remarks"}};
  const std::vector<const ScannerResult*> timed = by_speed(case_record.results);
  for (const ScannerResult* result : timed) {
    const ScannerResult* baseline = baseline_for(*result, case_record.results);
    const Interval time(log_seconds(*result));
    const Interval speed(paired_speed(*result, *baseline));
    table.rows.push_back(
        {scanner_text(*result), device_text(*result),
         has_other_build(*result, timed) ? build_text(*result) : "",
         time_cell(*result, &Sample::wall_seconds), time_cell(*result, &Sample::device_seconds),
         time.is_measured ? fmt::format("{:.1f}%", 100 * time.margin()) : "",
         rate_text(anchors_per_second(*result)), timed.size() > 1 ? ratio_text(speed.value) : "",
         result != baseline ? interval_text(speed) : "", remarks(*result)});
  }
  for (const ScannerResult& result : case_record.results) {
    if (has_speed(result) || (result.status == Status::kOk && result.is_best_effort())) continue;
    auto& row = table.rows.emplace_back(table.columns.size());
    row.front() = scanner_text(result);
    row[1] = device_text(result);
    row.back() = remarks(result);
  }
  table.drop_empty_columns();
  return table;
}

Table time_use_table(const CaseRecord& case_record) {
  Table table{{"scanner", "on", numbers("set-up"), numbers("with host"), numbers("CPU time"),
               numbers("parts"), numbers("threads busy"), numbers("searches a round"), "phases"}};
  for (const ScannerResult* result : by_speed(case_record.results)) {
    const double setup = result->samples.front().setup_seconds;
    const uint32_t searches = result->samples.back().searches;
    table.rows.push_back(
        {scanner_text(*result), device_text(*result), setup > 0 ? duration_text(setup) : "",
         time_cell(*result, &Sample::total_seconds), time_cell(*result, &Sample::cpu_seconds),
         result->parts > 0 ? grouped(result->parts) : "", busy_cell(*result),
         searches > 1 ? grouped(searches) : "", phases_text(*result)});
  }
  table.drop_empty_columns();
  return table;
}

Table score_table(const Question& question, const CaseRecord& case_record) {
  Table table{{"scanner", "on", numbers("best score"), numbers("reached after"),
               numbers("over the rounds"), "remarks", "phases"}};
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
    return fmt::format("{} with {} after {}", one.result->title(), grouped(one.best.score),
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
