#include "report/speed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

std::string time_cell(const ScannerResult& result, double Sample::*clock) {
  const double median = timing(result, clock).median;
  return median > 0 ? duration_text(median) : "";
}

std::string remarks(const ScannerResult& result) {
  if (result.status != Status::kOk) return status_text(result.status);
  std::vector<std::string> all;
  if (result.is_projected()) {
    all.push_back(fmt::format("projected from {} of {} parts", grouped(result.parts_run),
                              grouped(result.parts)));
  }
  if (std::any_of(result.samples.begin(), result.samples.end(), std::mem_fn(&Sample::resumed))) {
    all.emplace_back("resumed");
  }
  for (const auto& [name, value] : result.figures) {
    all.push_back(fmt::format("{} {:.3g}", replaced(name, "_", " "), value));
  }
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

Table timing_table(const CaseRecord& case_record) {
  const ScannerResult* first = baseline_for({}, case_record.results);
  Table table{{{"scanner"},
               {"on"},
               {"set-up", true},
               {"median wall", true},
               {"median device", true},
               {"with host", true},
               {"spread", true},
               {"anchors/s", true},
               {"speed vs " + (first != nullptr ? first->label : ""), true},
               {"remarks"}}};
  for (const ScannerResult& result : case_record.results) {
    auto& row = table.rows.emplace_back(table.columns.size());
    if (has_speed(result)) {
      const double setup = result.samples.front().setup_seconds;
      const auto rounds = std::count_if(result.samples.begin(), result.samples.end(),
                                        [](const Sample& sample) { return !sample.warmup; });
      row = {"",
             "",
             setup > 0 ? duration_text(setup) : "",
             time_cell(result, &Sample::wall_seconds),
             time_cell(result, &Sample::device_seconds),
             time_cell(result, &Sample::total_seconds),
             rounds > 1 ? fmt::format("{:.1f}%", 100 * own_timing(result).spread()) : "",
             rate_text(anchors_per_second(result)),
             ratio_text(speed_ratio(result, *baseline_for(result, case_record.results))),
             ""};
    }
    row.front() = scanner_text(result);
    row[1] = device_text(result);
    row.back() = remarks(result);
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace slimelab::host
