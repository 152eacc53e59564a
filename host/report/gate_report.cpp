#include "report/gate_report.hpp"

#include <fmt/format.h>

#include <list>
#include <ostream>

#include "base/context.hpp"
#include "base/numbers.hpp"
#include "report/speed.hpp"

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
      if (std::ranges::any_of(old.results, has_speed)) lost_cases_.push_back(old.title);
      continue;
    }
    cases_.push_back({old.title, changes_between(old.results, same->get().results, baseline)});
    unmatched.erase(same);
  }

  bool is_shared = false, can_fail = false, has_baseline = false, may_drift = false;
  for (const auto& [title, changes] : cases_) {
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
    throw BadInput("a gate needs two timed rounds or more in both runs",
                   "run them with " + key_ref("repeats", "auto"));
  if (!baseline.empty() && !has_baseline)
    throw BadInput(
        fmt::format("the baseline {} is not the label of a row that both runs have beside another",
                    in_quotes(baseline)));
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

bool GateReport::print(std::ostream& out, const std::string& format, bool answers_agree,
                       const Context& context) const {
  std::vector<std::string> failures;
  for (const std::string& title : lost_cases_)
    failures.push_back("the new run lacks the case " + title);
  for (const auto& [title, changes] : cases_) {
    Table table{{{"scanner"},
                 {"on"},
                 {"build then"},
                 {"build now"},
                 {"time", true},
                 {"95% interval", true},
                 {"as a share of"},
                 {"verdict"}}};
    for (const Change& change : changes) {
      const bool is_timed = change.is_timed();
      table.rows.push_back({change.then->label, change.then->device_used(),
                            build_text(*change.then), change.now ? build_text(*change.now) : "",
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
          title));
    }
    table.drop_empty_columns();
    if ((format == "table" || format == "markdown") && !changes.empty())
      table.print_section(out, "The gate: " + title, format);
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
