#include "report/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <ostream>

#include "base/context.hpp"
#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "report/races.hpp"
#include "report/score_races.hpp"

namespace slimelab::host {
namespace {

std::string percent_text(double ratio) {
  return fmt::format("{:+.1f}%", 100 * (ratio - 1));
}

std::string range_text(const Interval& ratio) {
  return ratio.is_measured ? percent_text(ratio.low) + " to " + percent_text(ratio.high) : "";
}

std::string drift_text(const Change& change) {
  return change.baseline == nullptr ? "nothing"
         : change.is_baseline()     ? ""
                                    : change.baseline->label;
}

}  // namespace

GateReport::GateReport(const Record& then, const Record& now, double limit,
                       const std::string& baseline)
    : limit_(limit) {
  std::list<std::reference_wrapper<const CaseRecord>> unmatched(now.cases.begin(), now.cases.end());
  for (const CaseRecord& old : then.cases) {
    const auto same = std::ranges::find(unmatched, old.key, &CaseRecord::key);
    if (same == unmatched.end()) {
      if (std::ranges::any_of(old.results, has_speed) || old.has_best_effort())
        lost_cases_.push_back(old.title);
      continue;
    }
    cases_.push_back({old.title, changes_between(old.results, same->get().results, baseline),
                      score_changes(old, *same)});
    unmatched.erase(same);
  }

  bool is_shared = false, can_fail = false, has_baseline = false, may_drift = false;
  for (const auto& [title, changes, scores] : cases_) {
    for (const ScoreChange& change : scores) {
      is_shared |= change.row != nullptr;
      if (!change.then.score())
        warnings_.push_back(
            fmt::format("{} found no hit in the old run, so its scores are not gated in {}.",
                        change.then.result().title(), title));
      can_fail |= change.fails() ||
                  (change.then.score() &&
                   std::min(change.then.rounds().size(), change.now->rounds().size()) > 1);
    }
    for (const Change& change : changes) {
      is_shared |= change.now != nullptr;
      can_fail |= fails(change) || (change.is_timed() && change.slowdown.is_measured);
      has_baseline |= change.is_baseline();
      may_drift |= change.is_timed() && change.baseline == nullptr;
    }
  }
  if (!is_shared)
    throw BadInput(
        "the two runs share no case, label and device, so the gate has nothing to compare");
  if (!can_fail && lost_cases_.empty())
    throw BadInput(
        "a gate needs two timed rounds or more in both runs, and hits of a best effort in the old "
        "one",
        "run them with " + key_ref("repeats", "auto"));
  if (!baseline.empty() && !has_baseline)
    refuse("the baseline {} is not the label of a row that both runs have beside another",
           in_quotes(baseline));
  if (may_drift)
    warnings_.emplace_back(
        "some rows have no baseline, so drift between the runs counts against them. Add a scanner "
        "that does not change, or name one with " +
        key_ref("baseline") + '.');
}

bool GateReport::fails(const Change& change) const {
  return change.is_surely_over(limit_) || !change.is_timed();
}

std::string GateReport::verdict_on(const Change& change) const {
  if (!change.is_timed())
    return change.now != nullptr ? status_text(change.now->status) : "not run";
  if (change.is_baseline()) return "baseline";
  if (fails(change)) return "SLOWER";
  if (!change.slowdown.is_measured) return "one round says too little";
  return change.slowdown.high > limit_ ? "passes; more rounds would tell more" : "passes";
}

Table GateReport::speed_table(const SharedCase& shared, std::vector<std::string>& failures) const {
  Table table{{"scanner", "on", "build then", "build now", numbers("time"), numbers("95% interval"),
               "as a share of", "verdict"}};
  for (const Change& change : shared.changes) {
    const bool is_timed = change.is_timed();
    table.rows.push_back({change.then->label, change.then->device_used(), build_text(*change.then),
                          change.now ? build_text(*change.now) : "",
                          is_timed ? percent_text(change.slowdown.value) : "",
                          range_text(change.slowdown), is_timed ? drift_text(change) : "",
                          verdict_on(change)});
    if (!fails(change)) continue;
    failures.push_back(fmt::format(
        "{} on {} {} in {}", change.then->label, change.then->device_used(),
        is_timed                ? fmt::format("is slower: its time is {} (95% interval {})",
                                              percent_text(change.slowdown.value), range_text(change.slowdown))
        : change.now == nullptr ? "is missing from the new run"
                                : "has the status " + verdict_on(change),
        shared.title));
  }
  table.drop_empty_columns();
  return table;
}

// A score changes in steps, so rounds that all agree cannot show how far the machine has drifted.
std::vector<GateReport::ScoreChange> GateReport::score_changes(const CaseRecord& then,
                                                               const CaseRecord& now) const {
  constexpr double kDrift = 1.1;
  const double seconds = std::min(then.seconds_given(), now.seconds_given());
  std::vector<ScoreChange> changes;
  for (const ScannerResult& old : then.results) {
    if (!old.is_best_effort() || !has_scores(old)) continue;
    ScoreChange& change = changes.emplace_back(ScoreChange{
        {old, then.sign, seconds / limit_ / kDrift}, same_row(old, now.results), std::nullopt});
    if (change.row != nullptr && change.row->status == Status::kOk)
      change.now.emplace(*change.row, now.sign, seconds);
  }
  return changes;
}

Table GateReport::score_table(const SharedCase& shared, std::vector<std::string>& failures) {
  Table table{{"scanner", "on", "build then", "build now", numbers("score then"),
               numbers("score now"), numbers("95% interval of the gain"), "verdict"}};
  for (const ScoreChange& change : shared.scores) {
    const auto& [then, row, now] = change;
    const std::string gain = now ? score_interval_text(now->gain_over(then)) : "";
    const std::string verdict = !row             ? "not run"
                                : !now           ? status_text(row->status)
                                : change.fails() ? "WORSE"
                                : gain.empty()   ? "too little to tell"
                                                 : "passes";
    table.rows.push_back({then.result().label, then.result().device_used(),
                          build_text(then.result()), row ? build_text(*row) : "", score_text(then),
                          now ? score_text(*now) : "", gain, verdict});
    if (!change.fails()) continue;
    failures.push_back(
        fmt::format("{} {} in {}", then.result().title(),
                    now   ? fmt::format("is worse: in equal time it reaches {}, against {}",
                                        score_text(*now), score_text(then))
                    : row ? "has the status " + verdict
                          : "is missing from the new run",
                    shared.title));
  }
  table.drop_empty_columns();
  return table;
}

bool GateReport::print(std::ostream& out, const std::string& format, bool answers_agree,
                       const Context& context) const {
  std::vector<std::string> failures;
  for (const std::string& title : lost_cases_)
    failures.push_back("the new run lacks the case " + title);
  for (const SharedCase& shared : cases_) {
    for (const Table& table : {speed_table(shared, failures), score_table(shared, failures)}) {
      if ((format == "table" || format == "markdown") && !table.rows.empty())
        table.print_section(out, "The gate: " + shared.title, format);
    }
  }
  out.flush();
  for (const std::string& line : warnings_) note(context, warning(one_line(line)));
  for (const std::string& line : failures) note(context, error_note(one_line(line)));
  const bool passes = answers_agree && failures.empty();
  note(context,
       fmt::format("The gate at {:g}% is {}.", 100 * (limit_ - 1), passes ? "passed" : "missed"));
  return passes;
}

}  // namespace slimelab::host
