#include "report/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <ostream>

#include "base/context.hpp"
#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "present/json_output.hpp"
#include "report/races.hpp"

namespace slimelab::host {
namespace {

struct Entry {
  const NamedRecord* run;
  const CaseRecord* case_record;
  const ScannerResult* result;
  size_t rank = 0;
  Interval speed{};  ///< against the first
  std::string remark{};

  std::string machine() const {
    const bool on_gpu = !result->plugins.empty() && !result->plugins.back().hardware.empty();
    return on_gpu ? result->plugins.back().hardware : run->record.machine.cpu;
  }
};

/// The results for one question.
struct Division {
  std::string key, title;
  const CaseRecord* answered = nullptr;
  bool answers_differ = false, has_best_effort = false;
  std::vector<Entry> entries{};
};

/// Rows of one case are paired round by round. Separate runs drift, by 1% at the least.
Interval speed_against(const Entry& entry, const Entry& other) {
  if (entry.case_record == other.case_record)
    return Interval(paired_speed(*entry.result, *other.result));
  Interval speed(unpaired_speed(*entry.result, *other.result));
  speed.low /= 1.01;
  speed.high *= 1.01;
  return speed;
}

/// A row shares the rank of the first of its group, unless it can be told from that one.
void rank(std::vector<Entry>& entries) {
  std::ranges::stable_sort(entries, [](const Entry& a, const Entry& b) {
    return own_timing(*a.result).median < own_timing(*b.result).median;
  });
  for (size_t i = 0, leader = 0; i < entries.size(); ++i) {
    Entry& entry = entries[i];
    if (speed_against(entry, entries[leader]).high < 1) leader = i;
    entry.rank = leader + 1;
    entry.speed = speed_against(entry, entries[0]);
    entry.speed.value = speed_ratio(*entry.result, *entries[0].result);
    entry.speed.low = std::min(entry.speed.low, entry.speed.value);
    entry.speed.high = std::max(entry.speed.high, entry.speed.value);
    std::vector<std::string> remarks;
    if (leader != i) remarks.push_back(fmt::format("too close to call against row {}", entry.rank));
    if (entry.result->is_projected()) remarks.emplace_back("projected");
    if (!entry.run->record.imported.empty()) remarks.emplace_back("imported");
    entry.remark = joined(remarks, "; ");
  }
}

std::vector<Division> divisions_of(const std::vector<NamedRecord>& records) {
  std::vector<Division> divisions;
  for (const NamedRecord& run : records) {
    for (const CaseRecord& case_record : run.record.cases) {
      auto division = std::ranges::find_if(
          divisions, [&](const Division& d) { return d.key == case_record.key; });
      if (division == divisions.end())
        division = divisions.insert(division, {case_record.key, case_record.title});
      for (const ScannerResult& result : case_record.results) {
        if (has_speed(result)) division->entries.push_back({&run, &case_record, &result});
      }
      division->has_best_effort |=
          std::ranges::any_of(case_record.results, &ScannerResult::is_best_effort);
      if (!case_record.is_complete() || case_record.sample != 0) continue;
      const CaseRecord* other = std::exchange(division->answered, &case_record);
      if (other &&
          (other->count != case_record.count || other->hits_digest != case_record.hits_digest)) {
        division->answers_differ = true;
      }
    }
  }
  for (Division& division : divisions) rank(division.entries);
  return divisions;
}

Table table_of(const Division& division) {
  Table table{{numbers("rank"), "scanner", "build", "on", "machine", numbers("median"),
               numbers("anchors/s"), numbers("speed"), numbers("95% interval"), "run", "remarks"}};
  const std::vector<const ScannerResult*> all = mapped(division.entries, &Entry::result);
  for (const Entry& entry : division.entries) {
    const ScannerResult& result = *entry.result;
    const bool shares_name = std::ranges::count(all, result.label, &ScannerResult::label) > 1 ||
                             has_other_build(result, all);
    table.rows.push_back(
        {std::to_string(entry.rank), scanner_text(result), shares_name ? build_text(result) : "",
         device_text(result), entry.machine(), duration_text(own_timing(result).median),
         rate_text(anchors_per_second(result)), ratio_text(entry.speed.value),
         &result != all[0] ? interval_text(entry.speed) : "", entry.run->name, entry.remark});
  }
  table.drop_empty_columns();
  return table;
}

OutputJson fields_of(const Division& division, const Entry& entry) {
  const ScannerResult& result = *entry.result;
  return {{"case", division.title},
          {"key", division.key},
          {"rank", entry.rank},
          {"scanner", scanner_text(result)},
          {"device", result.device_used()},
          {"lanes", result.plugins.empty() ? 0 : result.plugins.back().lanes},
          {"machine", entry.machine()},
          {"seconds", own_timing(result).median},
          {"spread", own_timing(result).spread()},
          {"anchors_per_second", anchors_per_second(result)},
          {"speed", entry.speed.value},
          {"run", entry.run->name},
          {"remarks", entry.remark},
          {"speed_low", entry.speed.is_measured ? OutputJson(entry.speed.low) : nullptr},
          {"speed_high", entry.speed.is_measured ? OutputJson(entry.speed.high) : nullptr},
          {"version", result.plugin() ? result.plugin()->version : ""},
          {"hash", result.plugin() ? result.plugin()->hash : ""}};
}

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

Report print_league(std::ostream& out, const std::vector<NamedRecord>& records,
                    const std::string& format, const Context& context) {
  bool all_agree = true;
  auto list = OutputJson::array();
  for (const Division& division : divisions_of(records)) {
    if (division.answers_differ) {
      note(context, error_note(fmt::format(
                        "the runs have different hits for {}, so it is not ranked; replay "
                        "them to see which is right",
                        division.title)));
      all_agree = false;
    }
    if (division.has_best_effort) {
      note(
          context,
          fmt::format("A best effort has no speed, and is ranked only in its own run's report: {}.",
                      division.title));
    }
    if (division.answers_differ || division.entries.empty()) continue;
    for (const Entry& entry : division.entries) list.push_back(fields_of(division, entry));
    if (format == "table" || format == "markdown")
      table_of(division).print_section(out, division.title, format);
  }
  return {all_agree,
          print_rows(out, list, format,
                     "case,key,rank,scanner,device,lanes,machine,seconds,spread,anchors_per_second,"
                     "speed,run,remarks,speed_low,speed_high,version,hash\n")};
}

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

bool GateReport::print(std::ostream& out, const std::string& format, bool answers_agree,
                       const Context& context) const {
  std::vector<std::string> failures;
  for (const std::string& title : lost_cases_)
    failures.push_back("the new run lacks the case " + title);
  for (const auto& [title, changes] : cases_) {
    Table table{{"scanner", "on", "build then", "build now", numbers("time"),
                 numbers("95% interval"), "as a share of", "verdict"}};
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
