#include "schedule/progress_meter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.hpp"

namespace slimelab::host {

ProgressMeter::~ProgressMeter() {
  Progress last = at(share_, since_start_.seconds());
  last.is_last = true;
  show_progress(context_, last);
}

void ProgressMeter::update(double share) {
  share_ = share;
  if (share >= 1 || since_shown_.seconds() < 0.2) return;
  since_shown_.restart();
  const double seconds = since_start_.seconds();
  if (const auto line = has_corrected_ ? std::nullopt : correction(share, seconds)) {
    has_corrected_ = true;
    note(context_, *line);
  }
  show_progress(context_, at(share, seconds));
}

std::optional<std::string> ProgressMeter::correction(double share, double seconds) const {
  constexpr double kSecondsToSettle = 3, kSecondsWorthALine = 10, kTolerance = 1.5;
  if (seconds < kSecondsToSettle || share <= first_share_ || std::isfinite(limit_))
    return std::nullopt;
  const double left = at(share, seconds).seconds_left;
  const double expected = estimate_ * (1 - share);
  if (std::max(left, expected) <
      std::max(kSecondsWorthALine, kTolerance * std::min(left, expected)))
    return std::nullopt;
  return fmt::format(
      "At the pace of its first parts, this scan has about {1} left. The estimate for {0} was {2}.",
      title_, duration_text(left), duration_text(expected));
}

Progress ProgressMeter::at(double share, double seconds) const {
  if (share <= first_share_) return {title_, share};
  const double speed = (share - first_share_) / seconds;
  return {title_, share, speed * anchors_, std::clamp(limit_ - seconds, 0.0, (1 - share) / speed)};
}

}  // namespace slimelab::host
