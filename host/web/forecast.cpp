#include "web/forecast.hpp"

#include <algorithm>
#include <cmath>

namespace slimelab::host::web {

double host_seconds(const Question& question, const Query& query) {
  constexpr double kPositionsOfASite = 700;
  const FarmGoal* farm = question.farm();
  if (farm == nullptr) return 0;  // little beside a scanner's, for as many hits as the page lists
  const HostWork work = question.work(query.stencil());
  const double hits = query.anchors() * question.chance_of(query.stencil());
  const double all_rows = query.anchors() / (farm->all_positions ? 1 : kPositionsOfASite);
  const double wanted =
      std::min<double>(question.most_rows(), farm->limit ? std::min(all_rows, hits) : all_rows);

  // Where most of a region's sites are wanted, no threshold spares a position its exact score. That
  // is the work of a count.
  Question counting = question;
  counting.count_by = CountBy::kScore;
  const double share_in_full =
      question.keep() == 0 ? std::pow(hits / query.anchors(), 2) : std::pow(wanted / all_rows, 3);
  const double in_full = query.anchors() * share_in_full * counting.work(query.stencil()).of_a_hit;
  return std::max(hits * work.of_a_hit, in_full) + std::max(wanted, 1.0) * work.of_a_row;
}

void Forecast::expect(Stage stage, double host_seconds) {
  smallest_ = std::min(smallest_, stage.anchors);
  scanner_seconds_ += stage.seconds;
  host_seconds_ += host_seconds;
}

TimeLeft Forecast::left(std::span<const Stage> stages, const Job& job) const {
  constexpr double kSecondsToSettle = 4;
  const auto is_sample = [&](const Stage& stage) { return stage.anchors < smallest_ / 2; };
  double not_begun = scanner_seconds_;
  for (const Stage& stage : stages) not_begun -= is_sample(stage) ? 0 : stage.seconds;
  not_begun = std::max(not_begun, 0.0);

  const double with_host = scanner_seconds_ > 0 ? seconds() / scanner_seconds_ : 1;
  const double expected =
      (1 - job.share()) * job.estimate() * (is_sample(stages.back()) ? 1 : with_host);
  // A job's first hits are its slowest, so its own pace counts only by and by.
  const double trust = std::min(job.age() / kSecondsToSettle, 1.0);
  const double measured =
      std::pow(job.seconds_left().value_or(expected), trust) * std::pow(expected, 1 - trust);
  const double pace =
      expected > 0 && !is_sample(stages.back()) ? std::clamp(measured / expected, 0.5, 2.0) : 1;
  return {measured + pace * with_host * not_begun,
          not_begun == 0 && job.anchors() < 0.99 * anchors_};
}

}  // namespace slimelab::host::web
