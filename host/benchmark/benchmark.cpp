#include "benchmark/benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "engine/scan_session.hpp"
#include "experiment/resolve_scanners.hpp"
#include "os/facilities.hpp"
#include "query/queries.hpp"
#include "search/search.hpp"

namespace slimelab::host {
namespace {

constexpr HostCost kListedHit{1.2e-8, 9e-8};
constexpr double kKeptRow = 6e-7;  ///< of `nearest` or `best`
constexpr HostCost kCsvRow{3e-8, 4e-8}, kJsonRow{7e-8, 1.5e-7}, kTableRow{1e-7, 1.2e-6};

double kept_rows(const Question& question) {
  if (question.count_only()) return 0;
  const double all = question.expected_rows();
  return question.keep() == 0 ? all : std::min<double>(all, question.most_rows());
}

/// `share` is that of the search which there may be time for.
void refuse_too_many_hits(const Case& this_case, double share) {
  const Question& question = this_case.question;
  if (question.keep() != 0 || question.count_only() || this_case.sample != 0 || question.why_moot())
    return;
  const double expected = share * question.expected_rows();
  if (expected <= static_cast<double>(this_case.max_hits)) return;
  throw BadInput(fmt::format("{}: chance predicts about {} hits, and the limit is {}.",
                             question.text(), roughly(expected), grouped(this_case.max_hits)),
                 fmt::format("Ask for the {}, or raise the limit with {}",
                             question.farm() ? key_ref("best", "K")
                                             : key_ref("nearest", "K") + " or only their " +
                                                   key_ref("count", "true"),
                             key_ref("max-hits", "N")));
}

std::vector<Query> queries_to_price(const Case& this_case, const ScannerSpec& spec) {
  const Question& question = this_case.question;
  if (!spec.is_best_effort || question.why_moot())
    return (this_case.sample != 0 ? main_queries : likely_queries)(question);
  if (!takes_best_effort(question) || this_case.sample != 0)
    throw Declined(fmt::format(
        "it may miss hits, so it only looks for the {} farms or groups, and takes no {}",
        key_ref("best", "K"), key_ref("sample")));
  const auto query = best_effort_query(question);
  return query ? std::vector{*query} : std::vector<Query>{};
}

void refuse_if_all_decline(const Case& this_case, const SourceLocation& location,
                           const std::vector<CostEstimate>& all) {
  const auto declines = [](const CostEstimate& cost) {
    return cost.result.status == Status::kDeclined;
  };
  // A skipped one would fare no better, if its scanner declined on another device.
  const auto is_out = [&](const CostEstimate& cost) {
    return cost.result.status != Status::kOk && cost.result.status != Status::kFailed &&
           std::ranges::any_of(all, [&](const CostEstimate& other) {
             return declines(other) && other.result.label == cost.result.label;
           });
  };
  const auto first = std::ranges::find_if(all, declines);
  if (first == all.end() || !std::ranges::all_of(all, is_out)) return;
  location.refuse("{} cannot search for {}: {}", first->result.label,
                  this_case.question.goal_text(), first->result.message);
}

/// To take in, verify, score and sort the hits that chance predicts for one of the question's
/// queries.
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

}  // namespace

double HostCost::seconds(uint32_t threads, const Pace& pace) const {
  threads = host_threads(threads);
  return pace.of_device(kCpu) * std::max(alone, (alone + shared) / threads);
}

HostCost writing_cost(const Question& question, const std::string& format) {
  const HostCost row = format == "csv" ? kCsvRow : format == "json" ? kJsonRow : kTableRow;
  const double rows = kept_rows(question);
  return {rows * row.alone + (format == "table" ? rows * question.work({}).of_a_survey : 0),
          rows * row.shared};
}

double total_seconds(const Experiment& experiment, const Estimates& estimates) {
  double sum = 0;
  for (size_t index = 0; index < estimates.size(); ++index) {
    const Case& this_case = experiment.cases[index];
    double round = 0;
    for (const CostEstimate& cost : estimates[index]) {
      if (cost.result.status == Status::kOk) round += std::max(cost.seconds, this_case.min_time);
    }
    const double all = round * this_case.most_rounds();
    sum += this_case.repeats_until_sure
               ? std::clamp(this_case.race_time, round * (this_case.warmup + 2), all)
               : all;
  }
  return sum;
}

Benchmark::Benchmark(const Experiment& experiment, Engine& engine, Checkpoint& checkpoint,
                     bool strict)
    : experiment_(experiment), engine_(engine), checkpoint_(checkpoint) {
  for (const Case& this_case : experiment.cases) {
    const bool may_stop = std::isfinite(this_case.stop_after) && !this_case.finishes_if_exact;
    if (!may_stop) refuse_too_many_hits(this_case, 1);
    engine.set_time_limit(this_case.resources.time_limit);
    auto& specs = specs_.emplace_back(resolve_scanners(this_case, engine.catalog(), strict));
    std::vector<CostEstimate>& costs = estimates_.emplace_back();
    double share = 0;
    for (ScannerSpec& spec : specs) {
      CostEstimate& cost = costs.emplace_back(choose_effort(this_case, spec));
      if (cost.result.status != Status::kOk) continue;
      const double seconds = std::min(cost.seconds, this_case.seconds_for(spec));
      share = std::max(share, cost.seconds > 0 ? seconds / cost.seconds : 1);
      cost.seconds = seconds;
    }
    if (may_stop) refuse_too_many_hits(this_case, share);
    refuse_if_all_decline(this_case, specs[0].location, costs);

    const auto runs = [](const CostEstimate& cost) { return cost.result.status == Status::kOk; };
    const double rounds =
        std::ranges::count_if(costs, runs) * (this_case.warmup + this_case.repeats);
    const double writing = share * writing_seconds(this_case);
    for (CostEstimate& cost : costs) cost.seconds += runs(cost) ? writing / rounds : 0;
  }
}

/// Sets whether the scanner gives a best effort. `auto` does if no exact scanner would finish.
CostEstimate Benchmark::choose_effort(const Case& this_case, ScannerSpec& spec) {
  spec.is_best_effort = spec.names_best_effort(engine_.catalog());
  CostEstimate cost = estimate(this_case, spec);
  if (spec.scanner != kAuto || std::isinf(this_case.stop_after)) return cost;

  spec.is_best_effort = true;
  CostEstimate effort = estimate(this_case, spec);
  const bool is_too_slow =
      cost.result.status == Status::kDeclined || cost.seconds > this_case.seconds_for({});
  spec.is_best_effort = checkpoint_.settle(
      fmt::format("best effort {} {}", &this_case - experiment_.cases.data(), spec.number),
      is_too_slow && effort.result.status == Status::kOk && effort.parts > 0);
  spec.may_turn_exact = spec.is_best_effort && cost.result.status == Status::kOk;
  return spec.is_best_effort ? effort : cost;
}

CostEstimate Benchmark::estimate(const Case& this_case, const ScannerSpec& spec) {
  const Question& question = this_case.question;
  CostEstimate cost;
  cost.result.label = spec.label;
  cost.result.scanner = spec.scanner;
  cost.result.device = spec.device;
  cost.result.axes = spec.axes;
  const Resources resources = spec.share_of(this_case.resources);
  ScanSession session(engine_, checkpoint_,
                      {"", spec, resources, question.rule, 0, question.count_by});
  double once = 0;  // for all rounds together
  catch_failure(cost.result, [&] {
    // A named scanner that would decline in the middle of the search must do so now.
    if (spec.scanner != kAuto && this_case.sample == 0 && !spec.is_best_effort) {
      if (const auto first = opening_query(question)) session.plan(*first);
    }
    for (const Query& query : queries_to_price(this_case, spec)) {
      const ScanPlan chosen = session.plan(query);
      uint64_t parts = 0;
      double seconds = chosen.seconds - chosen.start_seconds;
      for (const PlannedQuery& planned : chosen.queries) {
        parts += planned.plan.parts;
        if (spec.is_best_effort) continue;
        seconds += intake_cost(question, planned.query).seconds(resources.threads, engine_.pace());
      }
      const double share =
          this_case.sample == 0
              ? 1
              : std::min(1.0 * this_case.sample * chosen.queries.size() / parts, 1.0);
      cost.chosen = chosen.config.plugin->title();
      cost.parts += parts;
      cost.seconds += seconds * share;
      once = std::max(once, chosen.start_seconds);
    }
  });
  if (cost.result.status == Status::kOk)
    cost.seconds += once / (this_case.warmup + this_case.repeats);
  return cost;
}

/// The seconds to write a case's rows. How many a table shows depends on where it goes.
double Benchmark::writing_seconds(const Case& this_case) const {
  if (this_case.sample != 0) return 0;
  const auto as = [&](const std::string& format) {
    return writing_cost(this_case.question, format)
        .seconds(this_case.resources.threads, engine_.pace());
  };
  const Controls& controls = experiment_.controls;
  return (controls.out || controls.format == "csv" ? as("csv") : 0) +
         (controls.format == "json" ? as("json") : 0);
}

bool Benchmark::has_endless_effort() const {
  for (size_t index = 0; index < specs_.size(); ++index) {
    if (std::isinf(experiment_.cases[index].stop_after) &&
        std::ranges::any_of(specs_[index], &ScannerSpec::is_best_effort))
      return true;
  }
  return false;
}

void Benchmark::skip_longer_than(double seconds) {
  for (std::vector<CostEstimate>& costs : estimates_) {
    for (CostEstimate& cost : costs) {
      if (cost.result.status != Status::kOk || cost.seconds <= seconds) continue;
      cost.result.status = Status::kOverBudget;
      cost.result.message = "it would take about " + duration_text(cost.seconds);
    }
  }
}

std::vector<CaseResult> Benchmark::run() {
  std::vector<CaseResult> cases;
  while (cases.size() < specs_.size() && (cases.empty() || !cases.back().was_interrupted())) {
    const size_t index = cases.size();
    end_workers_not_needed_by(index);

    cases.push_back(Race(experiment_.cases[index], index, engine_, checkpoint_)
                        .run(specs_[index], mapped(estimates_[index], &CostEstimate::result)));
    warn_if_slow(cases.back());
  }
  return cases;
}

void Benchmark::warn_if_slow(const CaseResult& outcome) {
  for (const ScannerResult& result : outcome.results) {
    for (const Sample& sample : result.samples) {
      const auto cause = sample.gpu ? why_slow(*sample.gpu) : std::nullopt;
      if (!cause || std::exchange(has_warned_of_gpu_, true)) continue;
      note(engine_.context(),
           warning("the GPU was not at its best, so its times are too long: " + *cause + "."));
    }
  }
}

/// Those of earlier cases would hold on to their memory.
void Benchmark::end_workers_not_needed_by(size_t index) {
  engine_.workers().keep_only([&](const ScannerConfig& config, const Resources& resources) {
    const auto can_use = [&](const ScannerSpec& spec) {
      return resources == spec.share_of(experiment_.cases[index].resources) &&
             std::ranges::count(spec.configs(engine_.catalog(), config.plugin->info.device),
                                config) > 0;
    };
    return std::ranges::any_of(specs_[index], can_use);
  });
}

}  // namespace slimelab::host
