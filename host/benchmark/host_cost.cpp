#include "benchmark/host_cost.hpp"

#include <algorithm>

#include "os/task_group.hpp"

namespace slimelab::host {
namespace {

constexpr HostCost kListedHit{1.2e-8, 9e-8};
constexpr double kKeptRow = 6e-7;  ///< of `nearest` or `best`
constexpr HostCost kCsvRow{3e-8, 4e-8}, kJsonRow{7e-8, 1.5e-7}, kTableRow{1e-7, 1.2e-6};

double kept_rows(const Question& question) {
  if (question.count_only()) return 0;
  const double all = question.expected_rows();
  return question.keep() == 0 ? all : std::min<double>(all, question.keep());
}

}  // namespace

double HostCost::seconds(uint32_t threads, const Pace& pace) const {
  threads = host_threads(threads);
  return pace.of_device(kCpu) * std::max(alone, (alone + shared) / threads);
}

HostCost intake_cost(const Question& question, const Query& query) {
  HostCost cost;
  if (query.count_only) return cost;
  for (const Stencil& stencil : query.stencils) {
    const double hits = query.anchors() * question.chance_of(stencil);
    cost.alone += hits * kListedHit.alone;
    cost.shared += hits * (kListedHit.shared + question.work(stencil).of_a_hit);
  }
  const HostWork work = question.work({});
  cost.shared += kept_rows(question) * (work.of_a_row + work.of_a_survey);
  if (question.keep() != 0) cost.alone += kept_rows(question) * kKeptRow;
  return cost;
}

HostCost writing_cost(const Question& question, const std::string& format) {
  const HostCost row = format == "csv" ? kCsvRow : format == "json" ? kJsonRow : kTableRow;
  const double rows = kept_rows(question);
  return {rows * row.alone + (format == "table" ? rows * question.work({}).of_a_survey : 0),
          rows * row.shared};
}

}  // namespace slimelab::host
