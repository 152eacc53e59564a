#include "report/speed.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

bool has_device_time(const ScannerResult& result) {
  return timing(result, &Sample::device_seconds).median > 0;
}

double Sample::*common_clock(const ScannerResult& a, const ScannerResult& b) {
  return has_device_time(a) && has_device_time(b) ? &Sample::device_seconds : &Sample::wall_seconds;
}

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
  return fmt::format("{}", fmt::join(all, "; "));
}

}  // namespace

Timing timing(const ScannerResult& result, double Sample::*clock) {
  const double scale =
      result.is_projected() ? 1.0 * result.parts / std::max<uint64_t>(result.parts_run, 1) : 1;
  std::vector<double> seconds;
  for (const Sample& sample : result.samples) {
    if (!sample.warmup) seconds.push_back(sample.*clock * scale);
  }
  if (seconds.empty()) return {};
  std::sort(seconds.begin(), seconds.end());
  const size_t count = seconds.size();
  return {(seconds[(count - 1) / 2] + seconds[count / 2]) / 2, seconds.front(), seconds.back()};
}

bool has_speed(const ScannerResult& result) {
  return result.status == Status::kOk && own_timing(result).median > 0;
}

Timing own_timing(const ScannerResult& result) {
  return timing(result, common_clock(result, result));
}

double anchors_per_second(const ScannerResult& result) {
  return result.anchors / own_timing(result).median;
}

double speed_ratio(const ScannerResult& result, const ScannerResult& other) {
  const auto clock = common_clock(result, other);
  const double own = timing(result, clock).median;
  return own > 0 ? timing(other, clock).median / own : 0;
}

bool too_close_to_call(const ScannerResult& a, const ScannerResult& b) {
  const auto widened = [clock = common_clock(a, b)](const ScannerResult& result) {
    const Timing time = timing(result, clock);
    const double noise = time.least == time.most ? 0.05 : 0.01;  // one round says little
    return std::pair(time.least * (1 - noise), time.most * (1 + noise));
  };
  return widened(a).first <= widened(b).second && widened(b).first <= widened(a).second;
}

const ScannerResult* baseline_for(const ScannerResult& result,
                                  const std::vector<ScannerResult>& results) {
  const auto first = std::find_if(results.begin(), results.end(), has_speed);
  if (first == results.end()) return nullptr;
  const auto same = std::find_if(first, results.end(), [&](const ScannerResult& other) {
    return has_speed(other) && other.label == first->label &&
           other.device_used() == result.device_used();
  });
  return same != results.end() ? &*same : &*first;
}

std::string ratio_text(double ratio) {
  if (ratio <= 0) return "";
  if (ratio >= 1000 && ratio < 1e15) return grouped(std::llround(ratio)) + "x";
  return (ratio < 99.95 ? fmt::format("{:#.3g}", ratio) : fmt::format("{:.0f}", ratio)) + "x";
}

std::string scanner_text(const ScannerResult& result) {
  if (result.scanner != "auto" || result.plugins.empty()) return result.label;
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
