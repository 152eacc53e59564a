#include "report/league.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "base/context.hpp"
#include "base/numbers.hpp"
#include "record/hits_csv.hpp"
#include "report/json_output.hpp"
#include "report/speed.hpp"

namespace slimelab::host {
namespace {

struct Entry {
  const NamedRecord* run;
  const ScannerResult* result;
  size_t rank = 0;
  double speed = 0;  ///< against the first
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
};

void rank(std::vector<Entry>& entries) {
  std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return own_timing(*a.result).median < own_timing(*b.result).median;
  });
  for (size_t i = 0; i < entries.size(); ++i) {
    Entry& entry = entries[i];
    const bool is_close = i > 0 && too_close_to_call(*entry.result, *entries[i - 1].result);
    entry.rank = is_close ? entries[i - 1].rank : i + 1;
    entry.speed = speed_ratio(*entry.result, *entries[0].result);
    std::vector<std::string> remarks;
    if (is_close) remarks.emplace_back("too close to call against the row above");
    if (entry.result->is_projected()) remarks.emplace_back("projected");
    if (!entry.run->record.imported.empty()) remarks.emplace_back("imported");
    entry.remark = joined(remarks, "; ");
  }
}

std::vector<Division> divisions_of(const std::vector<NamedRecord>& records) {
  std::vector<Division> divisions;
  for (const NamedRecord& run : records) {
    for (const CaseRecord& case_record : run.record.cases) {
      auto division = std::find_if(divisions.begin(), divisions.end(),
                                   [&](const Division& d) { return d.key == case_record.key; });
      if (division == divisions.end())
        division = divisions.insert(division, {case_record.key, case_record.title});
      for (const ScannerResult& result : case_record.results) {
        if (has_speed(result)) division->entries.push_back({&run, &result});
      }
      if (!case_record.has_answer() || case_record.sample != 0) continue;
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
  Table table{{{"rank", true},
               {"scanner"},
               {"on"},
               {"machine"},
               {"median", true},
               {"spread", true},
               {"anchors/s", true},
               {"speed", true},
               {"run"},
               {"remarks"}}};
  for (const Entry& entry : division.entries) {
    const ScannerResult& result = *entry.result;
    const Timing time = own_timing(result);
    table.rows.push_back({std::to_string(entry.rank), scanner_text(result), device_text(result),
                          entry.machine(), duration_text(time.median),
                          time.spread() > 0 ? fmt::format("{:.1f}%", 100 * time.spread()) : "",
                          rate_text(anchors_per_second(result)), ratio_text(entry.speed),
                          entry.run->name, entry.remark});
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
          {"speed", entry.speed},
          {"run", entry.run->name},
          {"remarks", entry.remark}};
}

void print_league_csv(std::ostream& out, const OutputJson& list) {
  out << "case,key,rank,scanner,device,lanes,machine,seconds,spread,anchors_per_second,speed,run,"
         "remarks\n";
  for (const auto& fields : list) {
    const char* separator = "";
    for (const auto& field : fields) {
      out << std::exchange(separator, ",") << (field.is_string() ? csv_cell(field) : field.dump());
    }
    out << '\n';
  }
}

/// The new row for an old one: the same scanner on its device or, for a GPU row, on the CPU.
const ScannerResult* counterpart(const ScannerResult& old, const CaseRecord& then,
                                 const CaseRecord& now) {
  const auto on = [&](const CaseRecord& case_record,
                      const std::string& device) -> const ScannerResult* {
    const auto found = std::find_if(
        case_record.results.begin(), case_record.results.end(),
        [&](const ScannerResult& r) { return r.label == old.label && r.device == device; });
    return found == case_record.results.end() ? nullptr : &*found;
  };
  const ScannerResult* same = on(now, old.device);
  return same != nullptr || on(then, kCpu) != nullptr ? same : on(now, kCpu);
}

using Pair = std::pair<const ScannerResult*, const ScannerResult*>;

std::string ranking_text(const std::vector<Pair>& pairs) {
  if (pairs.size() < 2) return "";
  bool some_are_close = false;
  for (const auto& [a_then, a_now] : pairs) {
    for (const auto& [b_then, b_now] : pairs) {
      if (too_close_to_call(*a_then, *b_then) || speed_ratio(*a_then, *b_then) <= 1) continue;
      if (too_close_to_call(*a_now, *b_now)) {
        some_are_close = true;
      } else if (speed_ratio(*a_now, *b_now) < 1) {
        return fmt::format(
            "The old ranking does not hold here: {} on {} is now ahead of {} on {}.\n",
            b_now->label, b_now->device_used(), a_now->label, a_now->device_used());
      }
    }
  }
  return fmt::format("The old ranking holds here{}.\n",
                     some_are_close ? ", though some rows are now too close to call" : "");
}

}  // namespace

bool print_league(std::ostream& out, const std::vector<NamedRecord>& records,
                  const std::string& format, const Context& context) {
  bool all_agree = true;
  auto list = OutputJson::array();
  for (const Division& division : divisions_of(records)) {
    if (division.answers_differ) {
      note(context,
           fmt::format("error: the runs have different hits for {}, so it is not ranked; replay "
                       "them to see which is right",
                       division.title));
      all_agree = false;
    }
    if (division.answers_differ || division.entries.empty()) continue;
    for (const Entry& entry : division.entries) list.push_back(fields_of(division, entry));
    if (format == "table") {
      out << one_line(division.title) << "\n\n";
      table_of(division).print(out);
      out << '\n';
    } else if (format == "markdown") {
      out << "### " << markdown_text(division.title) << "\n\n";
      table_of(division).print_markdown(out);
      out << '\n';
    }
  }
  if (format == "csv") print_league_csv(out, list);
  if (format == "json") out << output_text(list) << '\n';
  return all_agree;
}

void print_then_and_now(std::ostream& out, const CaseRecord& then, const CaseRecord& now) {
  Table table{{{"scanner"},
               {"then on"},
               {"then", true},
               {"speed then", true},
               {"now on"},
               {"now", true},
               {"speed now", true}}};
  const auto cells_of = [](const ScannerResult* result,
                           const CaseRecord& case_record) -> std::array<std::string, 3> {
    if (result == nullptr) return {};
    if (!has_speed(*result)) return {result->device, status_text(result->status), ""};
    return {device_text(*result), duration_text(own_timing(*result).median),
            ratio_text(speed_ratio(*result, *baseline_for(*result, case_record.results)))};
  };
  const auto add_row = [&](const ScannerResult* old, const ScannerResult* fresh) {
    const auto [a, b, c] = cells_of(old, then);
    const auto [d, e, f] = cells_of(fresh, now);
    table.rows.push_back({(old != nullptr ? old : fresh)->label, a, b, c, d, e, f});
  };

  std::vector<Pair> timed;
  std::vector<const ScannerResult*> shown;
  for (const ScannerResult& old : then.results) {
    const ScannerResult* fresh = shown.emplace_back(counterpart(old, then, now));
    add_row(&old, fresh);
    if (fresh != nullptr && has_speed(old) && has_speed(*fresh)) timed.emplace_back(&old, fresh);
  }
  for (const ScannerResult& fresh : now.results) {
    if (std::find(shown.begin(), shown.end(), &fresh) == shown.end()) add_row(nullptr, &fresh);
  }
  table.drop_empty_columns();
  table.print(out);
  out << printable(ranking_text(timed));
}

}  // namespace slimelab::host
