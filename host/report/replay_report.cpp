#include "report/replay_report.hpp"

#include <fmt/format.h>

#include <ostream>

#include "base/context.hpp"
#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "present/answer_text.hpp"
#include "present/json_output.hpp"
#include "report/races.hpp"
#include "report/score_races.hpp"

namespace slimelab::host {
namespace {

constexpr std::string_view kReplayHeader =
    "run,case,title,label,hits,then_device,then_status,then_seconds,then_speed,then_version,then_"
    "hash,"
    "now_device,now_status,now_seconds,now_speed,now_version,now_hash,"
    "then_score,then_score_low,then_score_high,now_score,now_score_low,now_score_high\n";

/// The new row for an old one: the same scanner on its device or, for a GPU row, on the CPU.
const ScannerResult* counterpart(const ScannerResult& old, const CaseRecord& then,
                                 const CaseRecord& now) {
  const auto on = [](const CaseRecord& one, const std::string& label, const std::string& device) {
    return first_where(one.results,
                       [&](auto& r) { return r.label == label && r.device == device; });
  };
  if (const ScannerResult* same = on(now, old.label, old.device)) return same;
  const ScannerResult* missing = on(now, old.base_label(), kAuto);
  if (missing != nullptr && missing->status == Status::kSkipped) return missing;
  return on(then, old.label, kCpu) != nullptr ? nullptr : on(now, old.label, kCpu);
}

double speed_in(const ScannerResult& result, const CaseRecord& case_record) {
  return Interval(paired_speed(result, *baseline_for(result, case_record.results))).value;
}

bool is_ahead(const ScannerResult& a, const ScannerResult& b) {
  return Interval(paired_speed(a, b)).low > 1;
}

bool are_one_build(const ScannerResult& a, const ScannerResult& b) {
  return a.plugin() != nullptr && b.plugin() != nullptr && a.plugin()->hash == b.plugin()->hash;
}

std::string ranking_text(std::vector<RowPair> pairs) {
  std::erase_if(pairs, [](RowPair pair) { return !pair.then || !has_speed(*pair.then); });
  const size_t left_out =
      std::erase_if(pairs, [](RowPair pair) { return !pair.now || !has_speed(*pair.now); });
  if (pairs.size() < 2)
    return left_out > 0 && left_out + pairs.size() > 1
               ? "Too few rows ran again to try the old ranking."
               : "";
  bool some_are_close = false;
  for (const auto& [a_then, a_now] : pairs) {
    for (const auto& [b_then, b_now] : pairs) {
      if (are_one_build(*a_now, *b_now) && !are_one_build(*a_then, *b_then))
        return fmt::format("The old ranking is not tried: {} and {} are now one build.",
                           a_now->label, b_now->label);
      if (!is_ahead(*a_then, *b_then) || is_ahead(*a_now, *b_now)) continue;
      some_are_close = true;
      if (!is_ahead(*b_now, *a_now)) continue;
      return fmt::format("The old ranking does not hold here: {} on {} is now ahead of {} on {}.",
                         b_now->label, b_now->device_used(), a_now->label, a_now->device_used());
    }
  }
  return fmt::format("The old ranking holds here{}{}.",
                     left_out > 0 ? " among the rows that ran again" : "",
                     some_are_close ? ", though some rows are now too close to call" : "");
}

/// What a best effort of either run has reached in the time that both had.
std::optional<Reached> reached_by(const ScannerResult* result, const ReplayedCase& replayed) {
  if (result == nullptr || !result->is_best_effort() || !has_scores(*result)) return std::nullopt;
  return Reached(*result, replayed.then.sign,
                 std::min(replayed.then.seconds_given(), replayed.now.seconds_given()));
}

std::string scores_text(const ReplayedCase& replayed) {
  std::vector<std::string> sentences;
  for (const auto& [old, fresh] : rows_side_by_side(replayed.then, replayed.now)) {
    const auto then = reached_by(old, replayed);
    const auto now = reached_by(fresh, replayed);
    if (!then || !now) continue;
    sentences.push_back(fmt::format("In equal time, {} {}.", fresh->label,
                                    now->is_surely_behind(*then) ? "now scores worse"
                                    : then->is_surely_behind(*now)
                                        ? "now scores better"
                                        : "cannot be told from what it was"));
  }
  return joined(sentences, " ");
}

std::string hits_text(const ReplayedCase& replayed) {
  if (replayed.problem) return "The hits differ: " + *replayed.problem + '.';
  if (replayed.is_compared) return fmt::format("The hits are equal ({}).", replayed.then.count);
  return "The same search was not run again, so its hits are not compared; those that are stored "
         "pass the plain reference.";
}

Table then_and_now_table(const ReplayedCase& replayed) {
  Table table{{"scanner", "then on", numbers("then"), numbers("speed then"), numbers("score then"),
               "now on", numbers("now"), numbers("speed now"), numbers("score now"), "build then",
               "build now"}};
  const auto cells_of = [&](const ScannerResult* result,
                            const CaseRecord& case_record) -> std::array<std::string, 4> {
    if (result == nullptr) return {};
    if (const auto reached = reached_by(result, replayed)) {
      const std::string interval = score_interval_text(reached->score());
      return {device_text(*result), "", "",
              score_text(*reached) + (interval.empty() ? "" : " (" + interval + ")")};
    }
    if (!has_speed(*result))
      return {result->device == kAuto ? "" : result->device, status_text(result->status)};
    return {device_text(*result), duration_text(own_timing(*result).median),
            ratio_text(speed_in(*result, case_record))};
  };
  for (const auto& [old, fresh] : rows_side_by_side(replayed.then, replayed.now)) {
    auto& row = table.rows.emplace_back(1, (old != nullptr ? old : fresh)->label);
    std::ranges::copy(cells_of(old, replayed.then), std::back_inserter(row));
    std::ranges::copy(cells_of(fresh, replayed.now), std::back_inserter(row));
    const bool has_changed = old != nullptr && fresh != nullptr && !are_one_build(*old, *fresh);
    for (const ScannerResult* side : {old, fresh})
      row.push_back(has_changed ? build_text(*side) : "");
  }
  table.drop_empty_columns();
  return table;
}

void add_side(OutputJson& fields, const std::string& side, const ScannerResult* result,
              const CaseRecord& case_record) {
  const bool is_timed = result != nullptr && has_speed(*result);
  const PluginRecord* plugin = result != nullptr ? result->plugin() : nullptr;
  fields[side + "_device"] = result != nullptr ? result->device_used() : "";
  fields[side + "_status"] = result != nullptr ? status_text(result->status) : "";
  fields[side + "_seconds"] = is_timed ? OutputJson(own_timing(*result).median) : nullptr;
  fields[side + "_speed"] = is_timed ? OutputJson(speed_in(*result, case_record)) : nullptr;
  fields[side + "_version"] = plugin != nullptr ? plugin->version : "";
  fields[side + "_hash"] = plugin != nullptr ? plugin->hash : "";
}

}  // namespace

std::vector<RowPair> rows_side_by_side(const CaseRecord& then, const CaseRecord& now) {
  std::vector<RowPair> pairs = mapped(then.results, [&](auto& old) {
    return RowPair{&old, counterpart(old, then, now)};
  });
  for (const ScannerResult& fresh : now.results) {
    if (std::ranges::count(pairs, &fresh, &RowPair::now) == 0) pairs.push_back({nullptr, &fresh});
  }
  return pairs;
}

std::vector<Report::Fields> print_replay(std::ostream& out, const fs::path& folder,
                                         const std::vector<ReplayedCase>& cases, size_t all_cases,
                                         const std::string& format, const Context& context) {
  auto list = OutputJson::array();
  for (const ReplayedCase& replayed : cases) {
    const size_t index = replayed.index;
    const std::vector<RowPair> pairs = rows_side_by_side(replayed.then, replayed.now);
    const std::string heading =
        case_heading(replayed.then.name, replayed.then.title, index, all_cases);
    const std::string verdict =
        trim(trim(ranking_text(pairs) + ' ' + scores_text(replayed)) + ' ' + hits_text(replayed));
    if (format == "table" || format == "markdown") {
      then_and_now_table(replayed).print_section(out << '\n', heading, format);
      out << (format == "table" ? one_line(verdict) : markdown_text(verdict)) << '\n';
    } else {
      note(context, one_line(fmt::format("{}. {}", heading, verdict)));
    }
    for (const auto& [old, fresh] : pairs) {
      OutputJson& fields =
          list.emplace_back(OutputJson{{"run", folder.string()},
                                       {"case", index + 1},
                                       {"title", replayed.then.title},
                                       {"label", (old != nullptr ? old : fresh)->label},
                                       {"hits", replayed.problem       ? "differ"
                                                : replayed.is_compared ? "equal"
                                                                       : "not compared"}});
      add_side(fields, "then", old, replayed.then);
      add_side(fields, "now", fresh, replayed.now);
      for (const auto& [name, side] :
           {std::pair("then_score", old), std::pair("now_score", fresh)}) {
        const auto reached = reached_by(side, replayed);
        add_score(fields, name, reached ? reached->score() : std::nullopt);
      }
    }
  }
  return print_rows(out, list, format, kReplayHeader);
}

std::string joined_replays(const std::vector<std::string>& texts, const std::string& format) {
  std::string csv;
  auto list = OutputJson::array();
  for (const std::string& text : texts) {
    if (format == "csv") csv += text.substr(csv.empty() ? 0 : text.find('\n') + 1);
    for (const OutputJson& fields : OutputJson::parse(format == "json" ? text : "[]"))
      list.push_back(fields);
  }
  return texts.empty() ? "" : format == "csv" ? csv : output_text(list) + '\n';
}

}  // namespace slimelab::host
