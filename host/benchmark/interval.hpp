// 95% intervals. Noise slows a round by a factor, and a few rounds by a large one. So times are
// taken as logarithms, and their middle as a mean without the outer fifths (Yuen, 1974).
#pragma once

#include <vector>

namespace slimelab::host {

/// The middle of some logarithms, and how well it is known.
struct LogMean {
  double value = 0, variance = 0;
  double freedom = 0;  ///< its degrees; 0 if there was only one number

  /// Takes at least one.
  static LogMean of(std::vector<double> logarithms);

  /// For two that were measured apart (Welch, 1947).
  LogMean operator-(const LogMean& other) const;
};

/// A time or a ratio.
struct Interval {
  double value = 0, low = 0, high = 0;
  bool is_measured = false;  ///< otherwise it rests on one round, and its ends are 10% away

  Interval() = default;
  explicit Interval(const LogMean& mean);

  bool holds(double number) const { return low <= number && number <= high; }

  /// 0.02 if it is known to 2%.
  double margin() const { return high / value - 1; }
};

}  // namespace slimelab::host
