#include "report/outcome.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/numbers.hpp"
#include "present/remarks.hpp"
#include "report/speed.hpp"

namespace slimelab::host {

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
  return !one.results.empty() && std::ranges::all_of(one.results, [](const ScannerResult& result) {
    return result.status == Status::kSkipped && is_accelerator(result.device);
  });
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
      const bool is_fault = result.status == Status::kFailed || result.status == Status::kWrong;
      lines.push_back(is_fault ? error_note(one_line(line)) : one_line(line));
    }
  }
  if (std::ranges::any_of(record.cases, lacks_only_a_gpu))
    lines.emplace_back("To search on the CPU instead, run it anew with " +
                       key_ref("device", "cpu") + '.');
  return lines;
}

}  // namespace slimelab::host
