#include "web/forecast.hpp"

#include <algorithm>

namespace slimelab::host::web {

void Forecast::expect(Stage stage, double host_seconds) {
  smallest_ = std::min(smallest_, stage.anchors);
  scanner_seconds_ += stage.seconds;
  host_seconds_ += host_seconds;
}

TimeLeft Forecast::left(std::span<const Stage> stages, const Job& job) const {
  const auto is_sample = [&](const Stage& stage) { return stage.anchors < smallest_ / 2; };
  double not_begun = scanner_seconds_;
  for (const Stage& stage : stages) not_begun -= is_sample(stage) ? 0 : stage.seconds;
  not_begun = std::max(not_begun, 0.0);

  const double with_host = scanner_seconds_ > 0 ? seconds() / scanner_seconds_ : 1;
  const double expected = (1 - job.share()) * job.estimate() * (is_sample(stages.back()) ? 1 : with_host);
  const double measured = job.seconds_left().value_or(expected);
  const double pace = expected > 0 && !is_sample(stages.back()) ? std::clamp(measured / expected, 0.5, 2.0) : 1;
  return {measured + pace * with_host * not_begun, not_begun == 0 && job.anchors() < 0.99 * anchors_};
}

}  // namespace slimelab::host::web
