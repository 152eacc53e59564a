#include "run/runner.hpp"

#include <fmt/format.h>

#include "base/numbers.hpp"
#include "run/strategy.hpp"
#include "run/verdict.hpp"

namespace slimelab {
namespace {

/// Does `action`, and turns a scanner's failure into the status of its row.
template <class Action>
void for_row(Result& result, Action action) {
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

void refuse_too_many_hits(const Case& one) {
  const Question& question = one.question;
  if (question.keep != 0 || question.count_only || one.sample != 0) return;
  const double expected = expected_rows(question);
  if (expected <= static_cast<double>(one.max_hits)) return;
  throw BadInput(fmt::format(
      "{}: chance predicts about {} hits, and the limit is {}. {}, or raise the limit with "
      "--max-hits N",
      question.text(), roughly(expected), grouped(one.max_hits),
      question.farm ? "Ask for the --best K" : "Ask for the --nearest K or only their --count"));
}

void refuse_if_all_decline(const Case& one, const Place& place, const std::vector<Forecast>& all) {
  const auto declines = [](const Forecast& f) { return f.result.status == Status::kDeclined; };
  // A skipped row would fare no better, if its scanner declined on another device.
  const auto is_out = [&](const Forecast& f) {
    return f.result.status != Status::kOk && f.result.status != Status::kFailed &&
           std::any_of(all.begin(), all.end(), [&](const Forecast& other) {
             return declines(other) && other.result.label == f.result.label;
           });
  };
  const auto first = std::find_if(all.begin(), all.end(), declines);
  if (first == all.end() || !std::all_of(all.begin(), all.end(), is_out)) return;
  throw BadInput(place, fmt::format("{} cannot search for {}: {}", first->result.label,
                                    one.question.goal_text(), first->result.message));
}

void add_round(Result& result, const Effort& effort, const Answer& answer, bool is_warmup) {
  const Tally& tally = effort.tally;
  result.samples.push_back({tally.setup, tally.wall, tally.device, tally.total, is_warmup,
                            effort.resumed, answer.count(), answer.digest()});
  result.plugins = effort.plugins;
  result.parts = effort.parts;
  result.parts_run = effort.parts_run;
  for (const auto& [name, figure] : tally.figures) {
    double& kept = result.figures.try_emplace(name, figure.value).first->second;
    kept = std::max(kept, figure.value);
  }
  if (effort.rejections.count == 0) return;
  result.status = Status::kWrong;
  result.message = effort.rejections.first_cause;
  for (const Hit& hit : effort.rejections.first) result.difference.add_extra(row_of(hit));
  result.difference.extra_count = effort.rejections.count;
}

}  // namespace

Runner::Runner(const Experiment& experiment, Bench& bench, bool strict)
    : experiment_(experiment), bench_(bench) {
  for (const Case& one : experiment.cases) {
    refuse_too_many_hits(one);
    bench.catalog().set_time_limit(one.resources.time_limit);
    LinedUp& lined = cases_.emplace_back(LinedUp{line_up(one, bench.catalog(), strict), {}});
    for (const Contender& contender : lined.contenders) {
      lined.forecasts.push_back(forecast(one, contender));
    }
    refuse_if_all_decline(one, lined.contenders[0].place, lined.forecasts);
  }
}

Forecast Runner::forecast(const Case& one, const Contender& contender) {
  Forecast made;
  made.result.label = contender.label;
  made.result.scanner = contender.scanner;
  made.result.device = contender.device;
  for_row(made.result, [&] {
    for (const Query& query :
         main_queries(one.sample != 0 ? one.question : likely_extent(one.question))) {
      const Choice choice = bench_.choose(contender, one.resources, query);
      uint64_t parts = 0;
      for (const PlannedQuery& planned : choice.queries) parts += planned.plan.parts;
      const double share = one.sample == 0 ? 1 : 1.0 * one.sample * choice.queries.size() / parts;
      made.chosen = choice.setup.plugin->info.name + " on " + choice.setup.plugin->info.device;
      made.parts += parts;
      made.seconds += choice.seconds * std::min(share, 1.0);
    }
  });
  return made;
}

double Runner::seconds() const {
  double sum = 0;
  for (size_t index = 0; index < cases_.size(); ++index) {
    const Case& one = experiment_.cases[index];
    for (const Forecast& forecast : cases_[index].forecasts) {
      if (forecast.result.status == Status::kOk)
        sum += forecast.seconds * (one.warmup + one.repeats);
    }
  }
  return sum;
}

void Runner::skip_longer_than(double seconds) {
  for (LinedUp& lined : cases_) {
    for (Forecast& forecast : lined.forecasts) {
      if (forecast.result.status != Status::kOk || forecast.seconds <= seconds) continue;
      forecast.result.status = Status::kOverBudget;
      forecast.result.message = "it would take about " + duration_text(forecast.seconds);
    }
  }
}

std::vector<CaseOutcome> Runner::run() {
  std::vector<CaseOutcome> outcomes;
  while (outcomes.size() < cases_.size() && (outcomes.empty() || !outcomes.back().is_partial)) {
    outcomes.push_back(run_case(outcomes.size()));
  }
  bench_.keep_teams_for({}, {});
  return outcomes;
}

CaseOutcome Runner::run_case(size_t index) {
  const Case& one = experiment_.cases[index];
  const auto& [contenders, forecasts] = cases_[index];
  bench_.keep_teams_for(contenders, one.resources);

  CaseOutcome outcome{case_record(one), nullptr};
  std::vector<Result>& results = outcome.record.results;
  for (const Forecast& forecast : forecasts) results.push_back(forecast.result);

  // Rounds are interleaved, so that drift in the machine hits every contender alike.
  Verdict verdict(one);
  for (uint32_t round = 0; round < one.warmup + one.repeats; ++round) {
    for (size_t row = 0; row < contenders.size(); ++row) {
      Result& result = results[row];
      if (result.status != Status::kOk) continue;
      Searcher searcher(bench_, one, contenders[row], fmt::format("{} {} {}", index, row, round));
      const auto answer = std::make_shared<Answer>(one.question.ranking());
      try {
        for_row(result, [&] {
          find_answer(one.question, one.sample != 0, searcher, *answer);
          answer->finish();
          add_round(result, searcher.effort(), *answer, round < one.warmup);
          result.anchors = std::min(searcher.effort().anchors, one.question.anchors());
          if (one.sample == 0) verdict.add(answer);
          if (one.sample != 0 && !outcome.answer && result.status == Status::kOk) {
            outcome.answer = answer;  // each scanner samples other parts, so none are compared
          }
        });
      } catch (const Interrupted&) {
        answer->finish();
        return {case_record(one), answer, true};
      }
    }
  }
  if (one.sample == 0) outcome.answer = verdict.judge(results);
  if (outcome.answer) {
    outcome.record.count = outcome.answer->count();
    outcome.record.hits_digest = outcome.answer->digest();
    outcome.record.first_hits = outcome.answer->first(CaseRecord::kFirstHits);
  }
  return outcome;
}

}  // namespace slimelab
