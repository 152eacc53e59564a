#include "report/finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/numbers.hpp"
#include "present/answer_text.hpp"
#include "report/races.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kMostNamedTies = 8;

std::string tie_text(const Standing& standing, const CaseRecord& case_record) {
  std::vector<std::string> names;
  for (const ScannerResult* tied :
       std::span(standing.tied).first(std::min(standing.tied.size(), kMostNamedTies)))
    names.push_back(row_name(*tied, case_record));
  if (names.size() < standing.tied.size())
    names.push_back(fmt::format("{} more", standing.tied.size() - names.size()));
  return names.empty() ? "" : fmt::format(" Too close to tell from it: {}.", joined(names, ", "));
}

/// The share of their time inside the plugin that its threads had a core. 1 if that is not known.
double share_of_core(const ScannerResult& result) {
  double cpu = 0;
  double busy = 0;
  for (const Sample& sample : result.samples) {
    cpu += sample.cpu_seconds * sample.searches;
    busy += sample.busy_seconds * sample.searches;
  }
  return result.device_used() == kCpu && busy > 0.05 ? cpu / busy : 1;
}

/// How far apart the middle rounds lie, as a ratio. Those are the ones that its interval rests on.
double wildness(const ScannerResult& result) {
  std::vector<double> rounds = own_rounds(result);
  std::ranges::sort(rounds);
  const size_t cut = rounds.size() / 5;
  return rounds[cut] > 0 ? rounds[rounds.size() - 1 - cut] / rounds[cut] : 1;
}

}  // namespace

std::string row_name(const ScannerResult& result, const CaseRecord& case_record) {
  const bool is_mixed = std::ranges::any_of(case_record.results, [&](const ScannerResult& other) {
    return has_speed(other) && other.device_used() != result.device_used();
  });
  return result.label + (is_mixed ? " on " + result.device_used() : "");
}

std::string race_finding(const CaseRecord& case_record) {
  const auto standing = standing_of(case_record.results);
  if (!standing) return "";
  const size_t rounds = own_rounds(*standing->fastest).size();
  std::string text = "Fastest: " + row_name(*standing->fastest, case_record);
  if (standing->next != nullptr) {
    text += fmt::format(", at {} the speed of {}", ratio_text(standing->lead.value),
                        row_name(*standing->next, case_record));
    if (rounds > 1)
      text +=
          fmt::format(" (95% interval {}, from {} rounds)", interval_text(standing->lead), rounds);
  }
  return one_line(
      text + '.' + tie_text(*standing, case_record) +
      (rounds > 1 ? "" : " One round gives no interval; try " + key_ref("repeats", "auto") + '.'));
}

std::string race_finding(const Record& record) {
  struct Wins {
    size_t cases = 0, tied = 0;
    double least = INFINITY, most = 0;
    bool is_measured = true;
  };
  std::map<std::string, Wins> wins;
  std::vector<const CaseRecord*> races;
  for (const CaseRecord& case_record : record.cases) {
    const auto standing = standing_of(case_record.results);
    if (!standing) continue;
    races.push_back(&case_record);
    Wins& own = wins[row_name(*standing->fastest, case_record)];
    ++own.cases;
    own.tied += standing->tied.empty() ? 0 : 1;
    own.is_measured = own.is_measured && own_rounds(*standing->fastest).size() > 1;
    if (!standing->tied.empty()) continue;
    own.least = std::min(own.least, standing->lead.value);
    own.most = std::max(own.most, standing->lead.value);
  }
  if (races.size() < 2) return races.empty() ? "" : race_finding(*races[0]);

  std::multimap<size_t, std::string, std::greater<>> sentences;
  for (const auto& [name, own] : wins) {
    std::string text =
        fmt::format("{} is fastest in {} of {} cases", name, own.cases, races.size());
    if (own.tied < own.cases) {
      text += fmt::format(
          ", at {}{} the speed of the next ({})", ratio_text(own.least),
          ratio_text(own.most) != ratio_text(own.least) ? " to " + ratio_text(own.most) : "",
          own.is_measured ? "each lead is sure at 95%" : "by one round");
    }
    if (own.tied > 0) text += fmt::format("; in {} another is too close to tell from it", own.tied);
    sentences.emplace(own.cases, text + '.');
  }
  std::vector<std::string> first;
  for (const auto& [cases, text] : sentences) {
    if (first.size() < 3) first.push_back(text);
  }
  return one_line(joined(first, " "));
}

std::vector<std::string> timing_warnings(const Record& record) {
  std::pair<double, const ScannerResult*> starved(0.85, nullptr);
  std::pair<double, const ScannerResult*> wild(1.5, nullptr);
  for (const CaseRecord& case_record : record.cases) {
    for (const ScannerResult* result : by_speed(case_record.results)) {
      if (own_rounds(*result).size() < 2) continue;
      if (share_of_core(*result) < starved.first) starved = {share_of_core(*result), result};
      if (wildness(*result) > wild.first) wild = {wildness(*result), result};
    }
  }
  std::vector<std::string> lines;
  if (starved.second != nullptr) {
    lines.push_back(one_line(fmt::format(
        "the machine was busy, or the scanner waits: the threads of {} had a core only {:.0f}% of "
        "the time. Stop other programs, or take fewer {}.",
        starved.second->label, 100 * starved.first, key_ref("threads"))));
  }
  if (wild.second != nullptr) {
    lines.push_back(one_line(fmt::format(
        "the rounds are wild: the usual ones of {} differ by {}. Try {}, more {} or a quieter "
        "machine.",
        wild.second->label, ratio_text(wild.first), key_ref("warmup", "1"), key_ref("repeats"))));
  }
  return lines;
}

std::string summary(const Question& question, const CaseResult& outcome) {
  if (!outcome.answer) return "No answer.";
  std::string line = answer_line(question, outcome.answer->count(), outcome.coverage);
  if (outcome.results.size() != 1 || question.why_moot() || outcome.was_interrupted() ||
      outcome.coverage.end == Coverage::End::kSample)
    return line;
  const ScannerResult& only = outcome.results[0];
  if (only.status != Status::kOk || only.plugins.empty()) return line;
  const double seconds = outcome.coverage.is_complete()
                             ? timing(only, &Sample::total_seconds).median
                             : only.samples.back().total_seconds;
  return fmt::format("{} Searched by {} on {} in {}.", line, only.plugins.back().name,
                     device_text(only), duration_text(seconds));
}

bool lacks_only_a_gpu(const CaseRecord& one) {
  return !one.results.empty() && std::ranges::all_of(one.results, &ScannerResult::lacks_its_gpu);
}

std::string how_to_resume(const fs::path& folder) {
  return "To go on from here, run: slimelab resume " + shell_word(folder);
}

Notes problems(const Record& record) {
  Notes lines;
  std::set<std::string> said;
  for (size_t index = 0; index < record.cases.size(); ++index) {
    const std::string where = record.cases.size() > 1 ? fmt::format(" in case {}", index + 1) : "";
    for (const ScannerResult& result : record.cases[index].results) {
      const std::string who =
          fmt::format("{} on {}{}", scanner_text(result), result.device_used(), where);
      std::string line;
      if (result.status == Status::kFailed) line = fmt::format("{} failed: ", who);
      if (result.status == Status::kWrong) line = fmt::format("{} is wrong: ", who);
      if (result.status == Status::kDeclined) line = fmt::format("{} declined: ", who);
      if (result.status == Status::kSkipped)
        line = result.device == kAuto ? "Skipped: " : fmt::format("Skipped on {}: ", result.device);
      if (line.empty() || !said.insert(line += result.message).second) continue;
      lines.push_back(result.is_at_fault() ? error_note(one_line(line)) : one_line(line));
    }
  }
  if (std::ranges::any_of(record.cases, lacks_only_a_gpu))
    lines.emplace_back("To search on the CPU instead, run it anew with " +
                       key_ref("device", "cpu") + '.');
  return lines;
}

}  // namespace slimelab::host
