#include "report/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "base/context.hpp"
#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "present/json_output.hpp"
#include "report/races.hpp"
#include "report/score_races.hpp"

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
  bool answers_differ = false;
  std::vector<Entry> entries{};

  std::vector<Entry> efforts{};  ///< best efforts, which are ranked apart
  double seconds = INFINITY;     ///< that all of those had
  std::optional<int32_t> optimum{};

  Reached reached_by(const Entry& effort) const {
    return {*effort.result, effort.case_record->sign, seconds};
  }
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

void rank_efforts(Division& division) {
  std::vector<Entry>& efforts = division.efforts;
  const auto reached = [&](const Entry& effort) { return division.reached_by(effort); };
  std::ranges::stable_sort(efforts, &Reached::is_ahead_of, reached);
  for (size_t i = 0, leader = 0; i < efforts.size(); ++i) {
    if (reached(efforts[i]).is_surely_behind(reached(efforts[leader]))) leader = i;
    efforts[i].rank = leader + 1;
    if (leader != i)
      efforts[i].remark = fmt::format("too close to call against row {}", leader + 1);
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
        if (!result.is_best_effort() || !has_scores(result)) continue;
        division->efforts.push_back({&run, &case_record, &result});
        division->seconds = std::min(division->seconds, case_record.seconds_given());
      }
      if (!division->optimum) division->optimum = run.record.optimum(case_record.key);
      if (!case_record.is_complete() || case_record.sample != 0) continue;
      const CaseRecord* other = std::exchange(division->answered, &case_record);
      if (other &&
          (other->count != case_record.count || other->hits_digest != case_record.hits_digest)) {
        division->answers_differ = true;
      }
    }
  }
  for (Division& division : divisions) {
    rank(division.entries);
    rank_efforts(division);
  }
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

Table table_of_efforts(const Division& division) {
  Table table{
      {numbers("rank"), "scanner", "build", "on", "machine",
       numbers(std::isfinite(division.seconds) ? "score in " + duration_text(division.seconds)
                                               : "score"),
       numbers("95% interval"), numbers("gap to the optimum"), "run", "remarks"}};
  for (const Entry& effort : division.efforts) {
    const Reached reached = division.reached_by(effort);
    const ScannerResult& result = *effort.result;
    table.rows.push_back({std::to_string(effort.rank), scanner_text(result), build_text(result),
                          device_text(result), effort.machine(), score_text(reached),
                          score_interval_text(reached.score()), gap_text(reached, division.optimum),
                          effort.run->name, effort.remark});
  }
  table.drop_empty_columns();
  return table;
}

OutputJson fields_of(const Division& division, const Entry& entry) {
  const ScannerResult& result = *entry.result;
  OutputJson fields = {
      {"case", division.title},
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
  const auto score = result.is_best_effort() ? division.reached_by(entry).score() : std::nullopt;
  add_score(fields, "score", score);
  fields["gap"] =
      score && division.optimum ? OutputJson(std::abs(*division.optimum - score->value)) : nullptr;
  if (!result.is_best_effort()) return fields;
  fields["seconds"] = std::isfinite(division.seconds) ? OutputJson(division.seconds) : nullptr;
  fields["spread"] = fields["anchors_per_second"] = fields["speed"] = nullptr;
  return fields;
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
    if (division.answers_differ) continue;
    for (const auto* entries : {&division.entries, &division.efforts}) {
      for (const Entry& entry : *entries) list.push_back(fields_of(division, entry));
    }
    for (const Table& table : {table_of(division), table_of_efforts(division)}) {
      if ((format == "table" || format == "markdown") && !table.rows.empty())
        table.print_section(out, division.title, format);
    }
  }
  return {
      all_agree,
      print_rows(
          out, list, format,
          "case,key,rank,scanner,device,lanes,machine,seconds,spread,anchors_per_second,"
          "speed,run,remarks,speed_low,speed_high,version,hash,score,score_low,score_high,gap\n")};
}

}  // namespace slimelab::host
