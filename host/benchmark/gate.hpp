// Whether scanners have become slower between two runs of one case.
#pragma once

#include "benchmark/statistics.hpp"

namespace slimelab::host {

/// A row of the old run that has a speed, and that of the new run with its label and device.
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
