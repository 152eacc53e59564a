// From the samples of rounds to medians and ratios. Only a right answer has any.
#pragma once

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

/// How many times as fast `result` is as `other`: by device time between GPUs, else by wall time.
double speed_ratio(const ScannerResult& result, const ScannerResult& other);

/// Whether their ranges overlap once each is widened by the least noise that a machine has.
bool too_close_to_call(const ScannerResult& a, const ScannerResult& b);

/// The first scanner's result on the same device, or else the first with a speed. May be null.
const ScannerResult* baseline_for(const ScannerResult& result,
                                  const std::vector<ScannerResult>& results);

}  // namespace slimelab::host
