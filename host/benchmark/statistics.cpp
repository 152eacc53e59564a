#include "benchmark/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

#include "base/lists.hpp"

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

bool is_unchanged(const Change& change) {
  const PluginRecord* then = change.then->plugin();
  const PluginRecord* now = change.now->plugin();
  return then != nullptr && now != nullptr && then->hash == now->hash &&
         then->options == now->options && then->lanes == now->lanes;
}

const Change* baseline_of(const Change& change, const std::vector<Change>& all,
                          const std::string& label) {
  const auto is_rival = [&](const Change& other) {
    return other.is_timed() && other.then->device_used() == change.then->device_used();
  };
  if (std::ranges::count_if(all, is_rival) < 2) return nullptr;
  return first_where(all, [&](const Change& other) {
    return is_rival(other) && (label.empty() ? is_unchanged(other) : other.then->label == label);
  });
}

}  // namespace

TrimmedMean TrimmedMean::of(std::vector<double> numbers) {
  std::ranges::sort(numbers);
  const auto cut = std::ssize(numbers) / 5;
  const auto first = numbers.begin() + cut;
  const auto end = numbers.end() - cut;
  const auto kept = static_cast<double>(end - first);
  const double middle = std::accumulate(first, end, 0.0) / kept;
  if (kept < 2) return {middle};

  // Its variance comes from all numbers, with the outer ones moved to the nearest that is kept.
  std::fill(numbers.begin(), first, *first);
  std::fill(end, numbers.end(), end[-1]);
  const double mean = std::accumulate(numbers.begin(), numbers.end(), 0.0) / numbers.size();
  double squares = 0;
  for (const double number : numbers) squares += (number - mean) * (number - mean);
  return {middle, squares / (kept * (kept - 1)), kept - 1};
}

TrimmedMean TrimmedMean::operator-(const TrimmedMean& other) const {
  const double sum = variance + other.variance;
  const double fewest = std::min(freedom, other.freedom);
  if (fewest == 0 || sum == 0) return {value - other.value, sum, fewest};
  return {value - other.value, sum,
          sum * sum /
              (variance * variance / freedom + other.variance * other.variance / other.freedom)};
}

double TrimmedMean::reach() const {
  return std::sqrt(variance) * quantile(boost::math::students_t(freedom), 0.975);
}

Interval::Interval(const TrimmedMean& mean)
    : value(std::exp(mean.value)), is_measured(mean.freedom > 0) {
  const double factor = is_measured ? std::exp(mean.reach()) : 1.1;
  low = value / factor;
  high = value * factor;
}

Timing timing(const ScannerResult& result, double Sample::*clock) {
  std::vector<double> seconds = rounds_of(result, clock);
  if (seconds.empty()) return {};
  std::ranges::sort(seconds);
  const size_t count = seconds.size();
  return {(seconds[(count - 1) / 2] + seconds[count / 2]) / 2, seconds.front(), seconds.back()};
}

std::vector<double> own_rounds(const ScannerResult& result) {
  return rounds_of(result, common_clock(result, result));
}

TrimmedMean log_seconds(const ScannerResult& result) {
  return TrimmedMean::of(log_rounds(result, common_clock(result, result)));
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

TrimmedMean paired_speed(const ScannerResult& result, const ScannerResult& other) {
  const auto clock = common_clock(result, other);
  const std::vector<double> own = log_rounds(result, clock);
  std::vector<double> ratios = log_rounds(other, clock);
  ratios.resize(std::min(ratios.size(), own.size()));
  for (size_t round = 0; round < ratios.size(); ++round) ratios[round] -= own[round];
  return TrimmedMean::of(std::move(ratios));
}

TrimmedMean unpaired_speed(const ScannerResult& result, const ScannerResult& other) {
  const auto clock = common_clock(result, other);
  return TrimmedMean::of(log_rounds(other, clock)) - TrimmedMean::of(log_rounds(result, clock));
}

std::vector<const ScannerResult*> by_speed(const std::vector<ScannerResult>& results) {
  std::multimap<double, const ScannerResult*> timed;
  for (const ScannerResult& result : results) {
    if (has_speed(result)) timed.emplace(own_timing(result).median, &result);
  }
  return mapped(timed, [](const auto& entry) { return entry.second; });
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
  const ScannerResult* first = first_where(results, has_speed);
  const ScannerResult* same = first_where(results, [&](const ScannerResult& other) {
    return has_speed(other) && other.label == first->label &&
           other.device_used() == result.device_used();
  });
  return same != nullptr ? same : first;
}

const ScannerResult* same_row(const ScannerResult& old, const std::vector<ScannerResult>& now) {
  return first_where(now, [&](const ScannerResult& result) {
    return result.label == old.label && (result.device_used() == old.device_used() ||
                                         (!has_speed(result) && result.device == old.device));
  });
}

std::vector<Change> changes_between(const std::vector<ScannerResult>& then,
                                    const std::vector<ScannerResult>& now,
                                    const std::string& baseline) {
  std::vector<Change> changes;
  for (const ScannerResult& old : then) {
    if (has_speed(old)) changes.push_back({&old, same_row(old, now)});
  }
  for (Change& change : changes) {
    if (!change.is_timed()) continue;
    const Change* base = baseline_of(change, changes, baseline);
    if (base != nullptr) change.baseline = base->then;
    change.slowdown =
        Interval(base == nullptr || base == &change ? unpaired_speed(*change.then, *change.now)
                                                    : paired_speed(*change.then, *base->then) -
                                                          paired_speed(*change.now, *base->now));
  }
  return changes;
}

}  // namespace slimelab::host
