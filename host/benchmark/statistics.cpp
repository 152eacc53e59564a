#include "benchmark/statistics.hpp"

#include <algorithm>

namespace slimelab::host {
namespace {

bool has_device_time(const ScannerResult& result) {
  return timing(result, &Sample::device_seconds).median > 0;
}

double Sample::*common_clock(const ScannerResult& a, const ScannerResult& b) {
  return has_device_time(a) && has_device_time(b) ? &Sample::device_seconds : &Sample::wall_seconds;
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

}  // namespace slimelab::host
