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
    if (result.lacks_its_gpu() && !timed.empty()) continue;  // a note says so, once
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

}  // namespace slimelab::host
