#include "benchmark/race.hpp"

#include <fmt/format.h>

#include "base/numbers.hpp"
#include "base/stopwatch.hpp"
#include "benchmark/statistics.hpp"
#include "engine/scan_session.hpp"
#include "os/facilities.hpp"
#include "search/search.hpp"

namespace slimelab::host {
namespace {

constexpr std::string_view kPhase = SLIMELAB_PHASE_PREFIX;

Sample mean_of(const Repeats& repeats) {
  const auto& [sum, searches] = repeats;
  Sample sample;
  sample.searches = searches;
  sample.wall_seconds = sum.wall / searches;
  sample.device_seconds = sum.device / searches;
  sample.total_seconds = sum.total / searches;
  sample.cpu_seconds = sum.cpu / searches;
  sample.busy_seconds = sum.busy / searches;
  for (const auto& [name, figure] : sum.figures) {
    if (name.starts_with(kPhase))
      sample.phases[name.substr(kPhase.size())] = figure.value / searches;
  }
  return sample;
}

void add_stats(ScannerResult& result, const RoundStats& stats) {
  result.plugins = stats.plugins;
  result.parts = stats.parts;
  result.parts_run = stats.parts_run;
  for (const auto& [name, figure] : stats.timings.figures) {
    if (name.starts_with(kPhase)) continue;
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

void catch_failure(ScannerResult& result, const std::function<void()>& action) {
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

CaseResult Race::run(const std::vector<ScannerSpec>& specs, std::vector<ScannerResult> results) && {
  outcome_.results = std::move(results);
  const Stopwatch watch;
  try {
    for (uint32_t round = 0; wants_round(round, watch.seconds()); ++round) {
      for (size_t scanner = 0; scanner < specs.size(); ++scanner) {
        ScannerResult& result = outcome_.results[scanner];
        if (result.status == Status::kOk)
          catch_failure(result, [&] { run_round(specs[scanner], round, result); });
      }
    }
  } catch (const Interrupted&) {
    std::erase_if(outcome_.results, [](const ScannerResult& result) {
      return result.status == Status::kOk &&
             (result.samples.empty() || result.samples.back().warmup);
    });
    coverage_.end = Coverage::End::kInterrupt;
    return {std::move(outcome_.results), answer_, coverage_};
  }
  if (auto whole = comparison_.judge(outcome_.results))
    return {std::move(outcome_.results), std::move(whole)};
  return std::move(outcome_);
}

bool Race::wants_round(uint32_t round, double seconds_so_far) const {
  if (!case_.repeats_until_sure) return round < case_.warmup + case_.repeats;
  if (round < case_.warmup + 2) return true;  // the fewest that give an interval
  const double margin = widest_margin(outcome_.results);
  if (margin <= kWantedMargin && round >= case_.warmup + case_.repeats) return false;
  if (seconds_so_far < case_.race_time && round < case_.most_rounds()) return true;
  if (margin > kWantedMargin) {
    note(engine_.context(),
         warning(fmt::format(
             "case {} has reached its limit after {} in {}, and is known only to "
             "{:.1f}%.{}",
             index_ + 1, counted(round - case_.warmup, "round"), duration_text(seconds_so_far),
             100 * margin,
             round < case_.most_rounds() ? ' ' + key_ref("race-time") + " allows more." : "")));
  }
  return false;
}

void Race::run_round(const ScannerSpec& spec, uint32_t round, ScannerResult& result) {
  const Stopwatch watch;
  const RoundStats first = search(spec, round, checkpoint_);
  add_stats(result, first);
  Repeats repeats{first.timings, 1};
  if (first.has_stored_parts) {
    repeats = checkpoint_.repeats_of(name_of(spec, round)).value_or(repeats);
  } else if (first.parts > 0 && !coverage_.was_stopped() && !spec.is_best_effort) {
    // An answer that differs from the first ends the round, and stands for it.
    const std::pair answer(answer_->count(), answer_->digest());
    while (result.status == Status::kOk && watch.seconds() - first.timings.setup < case_.min_time &&
           answer == std::pair(answer_->count(), answer_->digest())) {
      Checkpoint none;
      const RoundStats again = search(spec, round, none);
      add_stats(result, again);
      repeats.sum.add(again.timings);
      ++repeats.searches;
    }
    if (repeats.searches > 1) checkpoint_.keep_repeats(name_of(spec, round), repeats);
  }

  Sample& sample = result.samples.emplace_back(mean_of(repeats));
  sample.setup_seconds = first.timings.setup;
  sample.warmup = round < case_.warmup;
  sample.resumed = first.resumed;
  sample.gpu = first.gpu;
  sample.count = answer_->count();
  sample.hits_digest = answer_->digest();
  sample.coverage = coverage_;
  sample.bests = first.bests;
  const double all = case_.question.anchors();
  result.anchors = coverage_.was_stopped() ? all : std::min(first.anchors, all);
  keep_if_best(result);
}

/// Of the answers that cannot be compared, the one with the best row stands, or the widest.
void Race::keep_if_best(const ScannerResult& result) {
  if (result.status != Status::kOk || (coverage_.is_complete() && case_.sample == 0)) return;
  const auto is_better = [&] {
    if (case_.sample != 0) return false;
    const std::optional<Row> own = answer_->best();
    const std::optional<Row> other = outcome_.answer->best();
    if (case_.question.keep() == 0 || case_.question.per_seed || own == other)
      return coverage_.share > outcome_.coverage.share;
    return !other || (own && case_.question.ranking().by_merit()(*own, *other));
  };
  if (outcome_.answer && !is_better()) return;
  outcome_.answer = answer_;
  outcome_.coverage = coverage_;
}

// Journals hold this name.
std::string Race::name_of(const ScannerSpec& spec, uint32_t round) const {
  return fmt::format("{} {} {}", index_, spec.number, round);
}

/// After a GPU is lost, the best or nearest rows so far are kept. A list or a count starts again,
/// as the CPU cuts the search into other parts.
void Race::answer_with(ScanSession& session) {
  const Question& question = case_.question;
  for (std::vector<Row> known;;) {
    answer_ = std::make_shared<Answer>(question, machine_facilities());
    try {
      return case_.sample != 0 ? list_all(question, session, *answer_)
                               : find_answer(question, session, *answer_, known);
    } catch (const DeviceLost&) {
      answer_->finish();
      if (question.keep() != 0) known = answer_->first(SIZE_MAX);
    }
  }
}

RoundStats Race::search(const ScannerSpec& spec, uint32_t round, Checkpoint& checkpoint) {
  const Question& question = case_.question;
  const Resources resources = spec.share_of(case_.resources);
  // Cores differ, above all in a virtual machine, and a worker tends to stay on its own. So all
  // scanners start a round on the same ones.
  const auto first_core = case_.repeats > 1 ? std::optional(round) : std::nullopt;
  ScanSession session(engine_, checkpoint,
                      {name_of(spec, round), spec, resources, question.rule, case_.sample,
                       question.count_by, first_core, case_.seconds_for(spec),
                       spec.may_turn_exact ? std::optional(case_.seconds_for({})) : std::nullopt});
  const auto end_with = [&](Coverage::End end) {
    const RoundStats& stats = session.stats();
    coverage_ = end == Coverage::End::kSample
                    ? Coverage{end, 1.0 * stats.parts_run / stats.parts}
                    : coverage_of(question, stats.covered, end, session.is_best_effort());
    answer_->finish();
  };
  try {
    answer_with(session);
    const bool is_sample = session.stats().parts_run < session.stats().parts;
    end_with(is_sample ? Coverage::End::kSample : Coverage::End::kFinished);
  } catch (const OutOfTime&) {
    end_with(Coverage::End::kStopAfter);
  } catch (const Interrupted&) {
    end_with(Coverage::End::kInterrupt);
    throw;
  }
  session.finish(*answer_);
  // Each scanner samples other parts, so samples are not compared.
  if (coverage_.is_complete() && case_.sample == 0) comparison_.add(answer_);
  return session.stats();
}

}  // namespace slimelab::host
