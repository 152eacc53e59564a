// From the samples of rounds to medians and ratios. Only a right answer has any.
#pragma once

#include "benchmark/interval.hpp"
#include "benchmark/scanner_result.hpp"

namespace slimelab::host {

/// Seconds over the timed rounds, projected to all parts if only a sample was run.
struct Timing {
  double median = 0, least = 0, most = 0;

  double spread() const { return median > 0 ? (most - least) / median : 0; }
};

bool has_speed(const ScannerResult& result);

Timing timing(const ScannerResult& result, double Sample::*clock);

/// Device time on a GPU, and otherwise wall time.
Timing own_timing(const ScannerResult& result);

double anchors_per_second(const ScannerResult& result);

/// The seconds of each timed round, by the clock of own_timing().
std::vector<double> own_rounds(const ScannerResult& result);

/// The logarithm of those.
LogMean log_seconds(const ScannerResult& result);

// How many times as fast `result` is as `other`: by device time between GPUs, else by wall time.

/// The ratio of their medians.
double speed_ratio(const ScannerResult& result, const ScannerResult& other);

/// For two of one case. Each round gives a ratio, which drift in the machine hardly touches.
LogMean paired_speed(const ScannerResult& result, const ScannerResult& other);

/// For two of separate runs.
LogMean unpaired_speed(const ScannerResult& result, const ScannerResult& other);

/// Those that have a speed, the fastest first.
std::vector<const ScannerResult*> by_speed(const std::vector<ScannerResult>& results);

/// The outcome of a race.
struct Standing {
  const ScannerResult* fastest = nullptr;
  std::vector<const ScannerResult*> tied{};  ///< others that cannot be told from it
  const ScannerResult* next = nullptr;       ///< the fastest of the rest, if there is any
  Interval lead{};                           ///< over that
};

/// Nothing, unless two have a speed.
std::optional<Standing> standing_of(const std::vector<ScannerResult>& results);

/// The widest margin of a ratio to the fastest or to the baseline, or of a lone scanner's time.
double widest_margin(const std::vector<ScannerResult>& results);

/// The first scanner's result on the same device, or else the first with a speed. May be null.
const ScannerResult* baseline_for(const ScannerResult& result,
                                  const std::vector<ScannerResult>& results);

}  // namespace slimelab::host
