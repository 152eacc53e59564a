#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "base/context.hpp"
#include "base/stopwatch.hpp"

namespace slimelab::host {

/// Tells a context how far one scan has come.
class ProgressMeter {
 public:
  /// `share` is what was done before this call began, from 0 to 1. `estimate` is the seconds
  /// that the whole scan was expected to take, and `limit` those after which it is stopped.
  ProgressMeter(const Context& context, std::string title, double anchors, double share,
                double estimate, double limit = INFINITY)
      : context_(context),
        title_(std::move(title)),
        anchors_(anchors),
        first_share_(share),
        share_(share),
        estimate_(estimate),
        limit_(limit) {}
  ProgressMeter(const ProgressMeter&) = delete;
  ProgressMeter& operator=(const ProgressMeter&) = delete;

  /// Sends the last report.
  ~ProgressMeter();

  void update(double share);

  /// The report for a scan that has reached `share` after `seconds`.
  Progress at(double share, double seconds) const;

  /// What to tell the user if the scan's own pace has shown the estimate to be far off.
  std::optional<std::string> correction(double share, double seconds) const;

 private:
  const Context& context_;
  std::string title_;
  double anchors_, first_share_, share_, estimate_, limit_;
  bool has_corrected_ = false;
  Stopwatch since_start_, since_shown_;
};

}  // namespace slimelab::host
