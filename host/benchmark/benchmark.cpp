#include "benchmark/benchmark.hpp"

#include <fmt/format.h>

#include "base/numbers.hpp"
#include "benchmark/answer_comparison.hpp"
#include "engine/scan_session.hpp"
#include "query/queries.hpp"
#include "search/search.hpp"

namespace slimelab::host {
namespace {

/// Does `action`, and turns a scanner's failure into the status of its row.
template <class Action>
void for_row(ScannerResult& result, Action action) {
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
  const auto declines = [](const CostEstimate& f) { return f.result.status == Status::kDeclined; };
  // A skipped row would fare no better, if its scanner declined on another device.
  const auto is_out = [&](const CostEstimate& f) {
    return f.result.status != Status::kOk && f.result.status != Status::kFailed &&
           std::any_of(all.begin(), all.end(), [&](const CostEstimate& other) {
             return declines(other) && other.result.label == f.result.label;
           });
  };
  const auto first = std::find_if(all.begin(), all.end(), declines);
  if (first == all.end() || !std::all_of(all.begin(), all.end(), is_out)) return;
  throw BadInput(location, fmt::format("{} cannot search for {}: {}", first->result.label,
                                       this_case.question.goal_text(), first->result.message));
}

void add_round(ScannerResult& result, const RoundStats& stats, const Answer& answer,
               bool is_warmup) {
  const Timings& timings = stats.timings;
  result.samples.push_back({timings.setup, timings.wall, timings.device, timings.total, is_warmup,
                            stats.resumed, answer.count(), answer.digest()});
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

Benchmark::Benchmark(const Experiment& experiment, ScannerSelector& selector, bool strict)
    : experiment_(experiment), selector_(selector) {
  for (const Case& this_case : experiment.cases) {
    refuse_too_many_hits(this_case);
    selector.catalog().set_time_limit(this_case.resources.time_limit);
    ResolvedCase& resolved = cases_.emplace_back(
        ResolvedCase{resolve_scanners(this_case, selector.catalog(), strict), {}});
    for (const ScannerSpec& spec : resolved.specs) {
      resolved.estimates.push_back(estimate(this_case, spec));
    }
    refuse_if_all_decline(this_case, resolved.specs[0].location, resolved.estimates);
  }
}

CostEstimate Benchmark::estimate(const Case& this_case, const ScannerSpec& spec) {
  CostEstimate cost;
  cost.result.label = spec.label;
  cost.result.scanner = spec.scanner;
  cost.result.device = spec.device;
  for_row(cost.result, [&] {
    for (const Query& query : main_queries(
             this_case.sample != 0 ? this_case.question : likely_extent(this_case.question))) {
      const ScanPlan choice = selector_.choose(spec, this_case.resources, query);
      uint64_t parts = 0;
      for (const PlannedQuery& planned : choice.queries) parts += planned.plan.parts;
      const double share =
          this_case.sample == 0 ? 1 : 1.0 * this_case.sample * choice.queries.size() / parts;
      cost.chosen = choice.config.plugin->info.name + " on " + choice.config.plugin->info.device;
      cost.parts += parts;
      cost.seconds += choice.seconds * std::min(share, 1.0);
    }
  });
  return cost;
}

double Benchmark::seconds() const {
  double sum = 0;
  for (size_t index = 0; index < cases_.size(); ++index) {
    const Case& this_case = experiment_.cases[index];
    for (const CostEstimate& estimate : cases_[index].estimates) {
      if (estimate.result.status == Status::kOk)
        sum += estimate.seconds * (this_case.warmup + this_case.repeats);
    }
  }
  return sum;
}

void Benchmark::skip_longer_than(double seconds) {
  for (ResolvedCase& resolved : cases_) {
    for (CostEstimate& estimate : resolved.estimates) {
      if (estimate.result.status != Status::kOk || estimate.seconds <= seconds) continue;
      estimate.result.status = Status::kOverBudget;
      estimate.result.message = "it would take about " + duration_text(estimate.seconds);
    }
  }
}

std::vector<CaseOutcome> Benchmark::run() {
  std::vector<CaseOutcome> outcomes;
  while (outcomes.size() < cases_.size() && (outcomes.empty() || !outcomes.back().is_partial)) {
    outcomes.push_back(run_case(outcomes.size()));
  }
  selector_.keep_teams_for({}, {});
  return outcomes;
}

CaseOutcome Benchmark::run_case(size_t index) {
  const Case& this_case = experiment_.cases[index];
  const auto& [specs, estimates] = cases_[index];
  selector_.keep_teams_for(specs, this_case.resources);

  CaseOutcome outcome{record_of(this_case), nullptr};
  std::vector<ScannerResult>& results = outcome.record.results;
  for (const CostEstimate& estimate : estimates) results.push_back(estimate.result);

  // Rounds are interleaved, so that drift in the machine hits every contender alike.
  AnswerComparison verdict(this_case);
  for (uint32_t round = 0; round < this_case.warmup + this_case.repeats; ++round) {
    for (size_t row = 0; row < specs.size(); ++row) {
      ScannerResult& result = results[row];
      if (result.status != Status::kOk) continue;
      ScanSession session(selector_, this_case, specs[row],
                          fmt::format("{} {} {}", index, row, round));
      const auto answer = std::make_shared<Answer>(this_case.question.ranking());
      try {
        for_row(result, [&] {
          (this_case.sample != 0 ? list_all : find_answer)(this_case.question, session, *answer);
          answer->finish();
          add_round(result, session.stats(), *answer, round < this_case.warmup);
          result.anchors = std::min(session.stats().anchors, this_case.question.anchors());
          if (this_case.sample == 0) verdict.add(answer);
          if (this_case.sample != 0 && !outcome.answer && result.status == Status::kOk) {
            outcome.answer = answer;  // each scanner samples other parts, so none are compared
          }
        });
      } catch (const Interrupted&) {
        answer->finish();
        return {record_of(this_case), answer, true};
      }
    }
  }
  if (this_case.sample == 0) outcome.answer = verdict.judge(results);
  if (outcome.answer) {
    outcome.record.count = outcome.answer->count();
    outcome.record.hits_digest = outcome.answer->digest();
    outcome.record.first_hits = outcome.answer->first(CaseRecord::kFirstHits);
  }
  return outcome;
}

}  // namespace slimelab::host
