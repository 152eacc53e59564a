#include "benchmark/benchmark.hpp"

#include <fmt/format.h>

#include "base/numbers.hpp"
#include "benchmark/answer_comparison.hpp"
#include "benchmark/host_cost.hpp"
#include "engine/scan_session.hpp"
#include "experiment/resolve_scanners.hpp"
#include "query/queries.hpp"
#include "search/search.hpp"

namespace slimelab::host {
namespace {

/// Does `action`, and turns a scanner's failure into the status of its result.
template <class Action>
void catch_failure(ScannerResult& result, Action action) {
  const auto end_with = [&](Status status, const std::exception& cause) {
    result.status = status;
    result.message = cause.what();
  };
  try {
    action();
  } catch (const Declined& reason) {
    end_with(Status::kDeclined, reason);
  } catch (const Unavailable& reason) {
    end_with(Status::kSkipped, reason);
  } catch (const ScannerError& error) {
    end_with(Status::kFailed, error);
  } catch (const BadOption& error) {
    end_with(Status::kFailed, error);
  }
}

void refuse_too_many_hits(const Case& this_case) {
  const Question& question = this_case.question;
  if (question.keep() != 0 || question.count_only() || this_case.sample != 0) return;
  const double expected = question.expected_rows();
  if (expected <= static_cast<double>(this_case.max_hits)) return;
  throw BadInput(fmt::format(
      "{}: chance predicts about {} hits, and the limit is {}. {}, or raise the limit with "
      "--max-hits N",
      question.text(), roughly(expected), grouped(this_case.max_hits),
      question.farm() ? "Ask for the --best K" : "Ask for the --nearest K or only their --count"));
}

void refuse_if_all_decline(const Case& this_case, const SourceLocation& location,
                           const std::vector<CostEstimate>& all) {
  const auto declines = [](const CostEstimate& cost) {
    return cost.result.status == Status::kDeclined;
  };
  // A skipped one would fare no better, if its scanner declined on another device.
  const auto is_out = [&](const CostEstimate& cost) {
    return cost.result.status != Status::kOk && cost.result.status != Status::kFailed &&
           std::any_of(all.begin(), all.end(), [&](const CostEstimate& other) {
             return declines(other) && other.result.label == cost.result.label;
           });
  };
  const auto first = std::find_if(all.begin(), all.end(), declines);
  if (first == all.end() || !std::all_of(all.begin(), all.end(), is_out)) return;
  throw BadInputAt(location, fmt::format("{} cannot search for {}: {}", first->result.label,
                                         this_case.question.goal_text(), first->result.message));
}

void add_round(ScannerResult& result, const RoundStats& stats, const Answer& answer,
               bool is_warmup) {
  const Timings& timings = stats.timings;
  result.samples.push_back({timings.setup, timings.wall, timings.device, timings.total, is_warmup,
                            stats.resumed, answer.count(), answer.digest(), stats.gpu});
  result.plugins = stats.plugins;
  result.parts = stats.parts;
  result.parts_run = stats.parts_run;
  for (const auto& [name, figure] : timings.figures) {
    double& kept = result.figures.try_emplace(name, figure.value).first->second;
    kept = std::max(kept, figure.value);
  }
  if (stats.rejected.count == 0) return;
  result.status = Status::kWrong;
  result.message = stats.rejected.first_cause;
  for (const Hit& hit : stats.rejected.first) result.difference.add_extra(row_of(hit));
  result.difference.extra_count = stats.rejected.count;
}

}  // namespace

double total_seconds(const Experiment& experiment, const Estimates& estimates) {
  double sum = 0;
  for (size_t index = 0; index < estimates.size(); ++index) {
    const uint32_t rounds = experiment.cases[index].warmup + experiment.cases[index].repeats;
    for (const CostEstimate& cost : estimates[index]) {
      if (cost.result.status == Status::kOk) sum += cost.seconds * rounds;
    }
  }
  return sum;
}

Benchmark::Benchmark(const Experiment& experiment, Engine& engine, Checkpoint& checkpoint,
                     bool strict)
    : experiment_(experiment), engine_(engine), checkpoint_(checkpoint) {
  for (const Case& this_case : experiment.cases) {
    refuse_too_many_hits(this_case);
    engine.set_time_limit(this_case.resources.time_limit);
    const auto& specs = specs_.emplace_back(resolve_scanners(this_case, engine.catalog(), strict));
    std::vector<CostEstimate>& costs = estimates_.emplace_back();
    for (const ScannerSpec& spec : specs) costs.push_back(estimate(this_case, spec));
    refuse_if_all_decline(this_case, specs[0].location, costs);

    const auto runs = [](const CostEstimate& cost) { return cost.result.status == Status::kOk; };
    const double rounds =
        std::ranges::count_if(costs, runs) * (this_case.warmup + this_case.repeats);
    const double writing = writing_seconds(this_case);
    for (CostEstimate& cost : costs) cost.seconds += runs(cost) ? writing / rounds : 0;
  }
}

CostEstimate Benchmark::estimate(const Case& this_case, const ScannerSpec& spec) {
  const Question& question = this_case.question;
  CostEstimate cost;
  cost.result.label = spec.label;
  cost.result.scanner = spec.scanner;
  cost.result.device = spec.device;
  ScanSession session(engine_, checkpoint_, {"", spec, this_case.resources, question.rule});
  double once = 0;  // for all rounds together
  catch_failure(cost.result, [&] {
    // A named scanner that would decline in the middle of the search must do so now.
    if (spec.scanner != kAuto && this_case.sample == 0) {
      if (const auto first = opening_query(question)) session.plan(*first);
    }
    for (const Query& query : (this_case.sample != 0 ? main_queries : likely_queries)(question)) {
      const ScanPlan chosen = session.plan(query);
      uint64_t parts = 0;
      double seconds = chosen.seconds - chosen.start_seconds;
      for (const PlannedQuery& planned : chosen.queries) {
        parts += planned.plan.parts;
        seconds += intake_cost(question, planned.query).seconds(this_case.resources.threads);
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
    return writing_cost(this_case.question, format).seconds(this_case.resources.threads);
  };
  const Controls& controls = experiment_.controls;
  return (controls.out || controls.format == "csv" ? as("csv") : 0) +
         (controls.format == "json" ? as("json") : 0);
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
  while (cases.size() < specs_.size() && (cases.empty() || !cases.back().is_partial)) {
    end_workers_not_needed_by(cases.size());
    cases.push_back(run_case(cases.size()));
  }
  return cases;
}

void Benchmark::warn_if_slow(const GpuRecord& gpu) {
  const auto cause = why_slow(gpu);
  if (!cause) return;
  has_warned_of_gpu_ = true;
  note(engine_.context(),
       "warning: the GPU was not at its best, so its times are too long: " + *cause + ".");
}

/// Those of earlier cases would hold on to their memory.
void Benchmark::end_workers_not_needed_by(size_t index) {
  engine_.workers().keep_only([&](const ScannerConfig& config, const Resources& resources) {
    const auto can_use = [&](const ScannerSpec& spec) {
      return std::ranges::count(spec.configs(engine_.catalog(), config.plugin->info.device),
                                config) > 0;
    };
    return resources == experiment_.cases[index].resources &&
           std::ranges::any_of(specs_[index], can_use);
  });
}

CaseResult Benchmark::run_case(size_t index) {
  const Case& this_case = experiment_.cases[index];
  const Question& question = this_case.question;
  const bool is_sampled = this_case.sample != 0;
  CaseResult outcome;
  for (const CostEstimate& cost : estimates_[index]) outcome.results.push_back(cost.result);

  // Rounds are interleaved, so that drift in the machine hits every scanner alike.
  AnswerComparison comparison(this_case, engine_.context());
  for (uint32_t round = 0; round < this_case.warmup + this_case.repeats; ++round) {
    for (size_t scanner = 0; scanner < outcome.results.size(); ++scanner) {
      ScannerResult& result = outcome.results[scanner];
      if (result.status != Status::kOk) continue;
      ScanSession session(engine_, checkpoint_,
                          {fmt::format("{} {} {}", index, scanner, round), specs_[index][scanner],
                           this_case.resources, question.rule, this_case.sample});
      const auto answer = std::make_shared<Answer>(question);
      try {
        catch_failure(result,
                      [&] { (is_sampled ? list_all : find_answer)(question, session, *answer); });
        if (result.status != Status::kOk) continue;
        answer->finish();
        session.finish(*answer);
      } catch (const Interrupted&) {
        answer->finish();
        return {{}, answer, true};
      }
      add_round(result, session.stats(), *answer, round < this_case.warmup);
      if (const auto& gpu = session.stats().gpu; gpu && !has_warned_of_gpu_) warn_if_slow(*gpu);
      result.anchors = std::min(session.stats().anchors, question.anchors());
      if (!is_sampled) comparison.add(answer);
      // Each scanner samples other parts, so samples are not compared.
      if (is_sampled && !outcome.answer && result.status == Status::kOk) outcome.answer = answer;
    }
  }
  if (!is_sampled) outcome.answer = comparison.judge(outcome.results);
  return outcome;
}

}  // namespace slimelab::host
