// From the samples of rounds to medians and ratios. Only a right answer has any.
#pragma once

#include <vector>

#include "benchmark/scanner_result.hpp"

namespace slimelab::host {

// 95% intervals. Noise slows a round by a factor, and a few rounds by a large one. So times are
// taken as logarithms, and their middle as a mean without the outer fifths (Yuen, 1974).

/// The middle of some numbers, such as those logarithms, and how well it is known.
struct TrimmedMean {
  double value = 0, variance = 0;
  double freedom = 0;  ///< its degrees; 0 if there was only one number

  /// Takes at least one.
  static TrimmedMean of(std::vector<double> numbers);

  /// For two that were measured apart (Welch, 1947).
  TrimmedMean operator-(const TrimmedMean& other) const;

  /// How far its 95% interval reaches each way. It needs some freedom.
  double reach() const;
};

/// A time or a ratio.
struct Interval {
  double value = 0, low = 0, high = 0;
  bool is_measured = false;  ///< otherwise it rests on one round, and its ends are 10% away

  Interval() = default;
  explicit Interval(const TrimmedMean& mean);

  bool holds(double number) const { return low <= number && number <= high; }

  /// 0.02 if it is known to 2%.
  double margin() const { return high / value - 1; }
};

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
TrimmedMean log_seconds(const ScannerResult& result);

// How many times as fast `result` is as `other`: by device time between GPUs, else by wall time.

/// The ratio of their medians.
double speed_ratio(const ScannerResult& result, const ScannerResult& other);

/// For two of one case. Each round gives a ratio, which drift in the machine hardly touches.
TrimmedMean paired_speed(const ScannerResult& result, const ScannerResult& other);

/// For two of separate runs.
TrimmedMean unpaired_speed(const ScannerResult& result, const ScannerResult& other);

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

// Whether scanners have become slower between two runs of one case.

/// That of a new run which has an old row's label and device, or null.
const ScannerResult* same_row(const ScannerResult& old, const std::vector<ScannerResult>& now);

/// A row of the old run that has a speed, and the same row of the new run.
struct Change {
  const ScannerResult* then;
  const ScannerResult* now = nullptr;       ///< null if there is none
  const ScannerResult* baseline = nullptr;  ///< in the old run; it may be this very row
  Interval
      slowdown{};  ///< the new time over the old, each as a share of the baseline's if there is one

  bool is_timed() const { return now != nullptr && has_speed(*now); }
  bool is_baseline() const { return baseline == then; }

  /// `limit` is 1.05 for 5%.
  bool is_surely_over(double limit) const {
    return is_timed() && !is_baseline() && slowdown.is_measured && slowdown.low > limit;
  }
};

/// Separate runs drift, and a scanner that has not changed shows by how much. Each device's
/// baseline is the row with the label `baseline` or, if that is empty, its first row whose build,
/// options and threads are the same in both runs. A device with only one row has none.
std::vector<Change> changes_between(const std::vector<ScannerResult>& then,
                                    const std::vector<ScannerResult>& now,
                                    const std::string& baseline);

}  // namespace slimelab::host
