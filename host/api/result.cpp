#include "api/search.hpp"

#include <sstream>

#include <fmt/format.h>

#include "base/lists.hpp"
#include "query/floors.hpp"
#include "record/csv_files.hpp"
#include "record/entry.hpp"
#include "record/folder.hpp"
#include "report/finding.hpp"
#include "report/results.hpp"

namespace slimelab {

using namespace host;

bool Result::State::went_well() const {
  return std::ranges::all_of(record.cases, &CaseRecord::went_well);
}

bool Result::complete() const {
  return state_->record.is_complete() && !state_->has_only_first_hits;
}

double Result::covered() const {
  return state_->covered();
}

size_t Result::cases() const {
  return state_->cases.size();
}

uint64_t Result::count() const {
  uint64_t sum = 0;
  for (const CaseRecord& one : state_->record.cases) sum += one.count;
  return sum;
}

uint64_t Result::count(size_t case_index) const {
  return state_->record.cases.at(case_index).count;
}

std::vector<Row> Result::hits(size_t case_index) const {
  std::vector<Row> all;
  read_hits(case_index,
            [&](std::span<const Row> some) { all.insert(all.end(), some.begin(), some.end()); });
  return all;
}

void Result::read_hits(size_t case_index, const std::function<void(std::span<const Row>)>& take,
                       const Context& context) const {
  const auto& answer = state_->cases.at(case_index).answer;
  const Question& question = state_->question(case_index);
  const int32_t usual_stand = Floors::lowest_usual(question.spawning);
  for (size_t index = 0; answer && index < answer->rows().slices(); ++index) {
    if (index > 0) check_interrupt(context);
    std::vector<Row> rows = answer->rows().slice(index);
    for (Row& row : rows) row.block_y = question.farm() ? question.stand_of(row) : usual_stand;
    take(rows);
  }
}

const std::vector<Count>& Result::counts(size_t case_index) const {
  return state_->record.cases.at(case_index).counts;
}

std::string Result::timings() const {
  std::ostringstream text;
  write_timings(text, state_->record);
  return text.str();
}

std::string Result::record() const {
  return record_text(state_->record, false);
}

std::string Result::estimates() const {
  std::ostringstream text;
  print_estimates(text, state_->experiment, state_->estimates, "json");
  return text.str();
}

const std::optional<fs::path>& Result::folder() const {
  return state_->folder;
}

void Result::print(std::ostream& out, PrintStyle style, const Context& context) const {
  const Experiment& experiment = state_->experiment;
  if (cases() > 0) {
    print_results(out, *state_, style, context);
  } else if (!state_->estimates.empty()) {
    print_estimates(out, experiment, state_->estimates, experiment.controls.format, style, context);
  }
}

std::vector<std::string> Result::remarks() const {
  return mapped(messages(), [](const Message& message) { return message.labelled(); });
}

std::vector<Message> Result::messages() const {
  Notes lines = problems(state_->record);
  for (const std::string& line : timing_warnings(state_->record)) lines.push_back(warning(line));
  for (const std::string& cause : state_->write_failures) lines.push_back(error_note(cause));
  if (state_->was_interrupted()) lines.emplace_back("Interrupted, so the results are partial.");
  if (state_->has_only_first_hits)
    lines.push_back(warning(
        fmt::format("the entry keeps only the first {} hits of each case; a replay finds them all.",
                    kArchivedHits)));
  if (!folder()) return lines;

  if (state_->stored_in) {
    lines.push_back("The report is " + (*state_->stored_in / kReportFile).string() +
                    ", beside the record and the hits.");
  }
  const auto has_failure = [](const CaseResult& outcome) {
    return std::ranges::count(outcome.results, Status::kFailed, &ScannerResult::status) > 0;
  };
  // A new run that has no device here would fail again in the same way.
  if (!state_->is_resumed && std::ranges::all_of(state_->record.cases, lacks_only_a_gpu))
    return lines;
  if (!state_->stored_in || state_->was_stopped() ||
      std::ranges::any_of(state_->cases, has_failure)) {
    lines.push_back(how_to_resume(*folder()));
  }
  return lines;
}

}  // namespace slimelab
