#include "benchmark/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace slimelab::host {
namespace {

bool has_device_time(const ScannerResult& result) {
  return timing(result, &Sample::device_seconds).median > 0;
}

double Sample::*common_clock(const ScannerResult& a, const ScannerResult& b) {
  return has_device_time(a) && has_device_time(b) ? &Sample::device_seconds : &Sample::wall_seconds;
}

std::vector<double> rounds_of(const ScannerResult& result, double Sample::*clock) {
  std::vector<double> seconds;
  for (const Sample& sample : result.samples) {
    const double share = sample.coverage.share > 0 ? sample.coverage.share : 1;
    if (!sample.warmup) seconds.push_back(sample.*clock / share);
  }
  return seconds;
}

std::vector<double> log_rounds(const ScannerResult& result, double Sample::*clock) {
  std::vector<double> rounds = rounds_of(result, clock);
  for (double& seconds : rounds) seconds = std::log(std::clamp(seconds, 1e-9, 1e30));
  return rounds;
}

}  // namespace

Timing timing(const ScannerResult& result, double Sample::*clock) {
  std::vector<double> seconds = rounds_of(result, clock);
  if (seconds.empty()) return {};
  std::sort(seconds.begin(), seconds.end());
  const size_t count = seconds.size();
  return {(seconds[(count - 1) / 2] + seconds[count / 2]) / 2, seconds.front(), seconds.back()};
}

std::vector<double> own_rounds(const ScannerResult& result) {
  return rounds_of(result, common_clock(result, result));
}

LogMean log_seconds(const ScannerResult& result) {
  return LogMean::of(log_rounds(result, common_clock(result, result)));
}

bool has_speed(const ScannerResult& result) {
  return result.status == Status::kOk && !result.is_best_effort() && own_timing(result).median > 0;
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

LogMean paired_speed(const ScannerResult& result, const ScannerResult& other) {
  const auto clock = common_clock(result, other);
  const std::vector<double> own = log_rounds(result, clock);
  std::vector<double> ratios = log_rounds(other, clock);
  ratios.resize(std::min(ratios.size(), own.size()));
  for (size_t round = 0; round < ratios.size(); ++round) ratios[round] -= own[round];
  return LogMean::of(std::move(ratios));
}

LogMean unpaired_speed(const ScannerResult& result, const ScannerResult& other) {
  const auto clock = common_clock(result, other);
  return LogMean::of(log_rounds(other, clock)) - LogMean::of(log_rounds(result, clock));
}

std::vector<const ScannerResult*> by_speed(const std::vector<ScannerResult>& results) {
  std::multimap<double, const ScannerResult*> timed;
  for (const ScannerResult& result : results) {
    if (has_speed(result)) timed.emplace(own_timing(result).median, &result);
  }
  std::vector<const ScannerResult*> sorted;
  sorted.reserve(timed.size());
  for (const auto& [seconds, result] : timed) sorted.push_back(result);
  return sorted;
}

std::optional<Standing> standing_of(const std::vector<ScannerResult>& results) {
  const std::vector<const ScannerResult*> sorted = by_speed(results);
  if (sorted.size() < 2) return std::nullopt;
  Standing standing{sorted[0]};
  for (const ScannerResult* other : std::span(sorted).subspan(1)) {
    const Interval lead(paired_speed(*sorted[0], *other));
    if (lead.low <= 1) {
      standing.tied.push_back(other);
    } else if (standing.next == nullptr) {
      standing.next = other;
      standing.lead = lead;
    }
  }
  return standing;
}

double widest_margin(const std::vector<ScannerResult>& results) {
  const std::vector<const ScannerResult*> sorted = by_speed(results);
  if (sorted.size() == 1) return Interval(log_seconds(*sorted[0])).margin();
  double widest = 0;
  for (const ScannerResult* result : sorted) {
    for (const ScannerResult* other : {sorted[0], baseline_for(*result, results)})
      widest = std::max(widest, Interval(paired_speed(*result, *other)).margin());
  }
  return widest;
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

}  // namespace slimelab::host
