#include "api/search.hpp"

#include <fmt/format.h>

#include <set>

#include "base/numbers.hpp"
#include "os/files.hpp"
#include "record/csv_files.hpp"
#include "record/journal.hpp"
#include "record/sources.hpp"
#include "report/finding.hpp"
#include "report/html.hpp"

namespace slimelab::host {
namespace {

constexpr double kLongSeconds = 5;

Record empty_record(const Experiment& experiment, const RunStart& start) {
  return {.slimelab_version = SLIMELAB_VERSION,
          .name = experiment.name,
          .description = experiment.description,
          .started = start.started,
          .imported = "",
          .machine = this_machine(),
          .inputs = start.inputs,
          .cases = {}};
}

void refuse_too_large_a_record(const Results& results) {
  const size_t bytes = most_record_bytes(results.experiment, results.estimates);
  if (bytes <= kLargestRecord) return;
  refuse(
      "the record of this experiment could take {} MiB, and the limit is {} MiB; split it, or ask "
      "for fewer rounds",
      bytes / kMebibyte, kLargestRecord / kMebibyte);
}

/// A case is still open if a scanner has failed and none has answered. One that was skipped for
/// want of a GPU is open only in a run that has nothing else to show, or that began with a GPU.
bool has_open_case(const Record& record, bool is_resumed) {
  const bool has_answers = std::ranges::any_of(record.cases, &CaseRecord::has_answer);
  return std::ranges::any_of(record.cases, [&](const CaseRecord& one) {
    return one.lacks_answer_for(Status::kFailed) ||
           (one.lacks_answer_for(Status::kSkipped) && (is_resumed || !has_answers));
  });
}

/// Whether a scanner that went well in the folder's record has not done so now.
bool would_lose_results(const fs::path& folder, const Record& record) try {
  const auto good_results = [](const Record& of) {
    std::set<std::tuple<size_t, std::string, std::string>> good;
    for (size_t index = 0; index < of.cases.size(); ++index) {
      for (const ScannerResult& result : of.cases[index].results) {
        if (result.status == Status::kOk) good.emplace(index, result.label, result.device);
      }
    }
    return good;
  };
  return !std::ranges::includes(good_results(record), good_results(load_record(folder)));
} catch (const BadInput&) {
  return false;  // there is no record to lose
}

void store_results(const fs::path& folder, Results& results, const Journal& journal,
                   const Context& context) {
  for (const std::string name : {kHitsFile, kReportFile, kRecordFile, kTimingsFile, kCountsFile})
    fs::remove(folder / (name + ".part"));  // of a process that was killed
  write_file(folder / kHitsFile, [&](std::ostream& out) { write_all_hits(out, results, context); });
  if (const auto stamp = stamp_of(folder / kHitsFile))
    results.hits_file.emplace(folder / kHitsFile, *stamp);
  store_scripts(folder, journal, results.record);
  store_tables(folder, results.experiment, results.record);
  write_file(folder / kReportFile, report_page(results.experiment, results.record));
  store_record(folder, results.record);  // last, as it marks the run as ended
  std::error_code ignored;
  if (!results.was_stopped() && std::ranges::all_of(results.record.cases, &CaseRecord::went_well))
    fs::remove_all(plugin_copies_in(folder), ignored);
}

void store(Result::State& state, RunFolder& folder, const Context& context) {
  Journal& journal = folder.journal();
  if (!state.was_stopped() && state.went_well()) journal.stop_copying();
  state.folder = folder.path();
  if (state.was_stopped() || folder.path()) journal.commit();
  state.folder = folder.path();
  if (!state.folder) return;
  const fs::path partial = *state.folder / kPartialFolder;
  std::error_code ignored;
  fs::remove_all(partial, ignored);
  if (state.was_interrupted()) {
    // Ctrl-C is answered at once, so a long list stays in the journal alone.
    if (state.listed() > Results::kMostPartialRows) return;
    create_directory(partial);
    store_results(partial, state, journal, {});
    state.stored_in = partial;
  } else if (!has_open_case(state.record, journal.is_resumed()) &&
             !(journal.is_resumed() && would_lose_results(*state.folder, state.record))) {
    store_results(*state.folder, state, journal, context);
    state.stored_in = state.folder;
  }
}

void run_and_store(Result::State& state, Benchmark& benchmark, RunFolder& folder,
                   const Context& context) {
  state.cases = benchmark.run();
  for (size_t index = 0; index < state.cases.size(); ++index)
    state.record.cases.push_back(record_of(state.experiment.cases[index], state.cases[index]));
  try {
    store(state, folder, context);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {  // the answer is worth more than its folder
    if (folder.is_required()) state.write_failures.emplace_back(error.what());
    if (!folder.is_required()) note(context, warning(fmt::format("{}.", error.what())));
  }
}

}  // namespace

void search(Result::State& state, Engine& engine, RunFolder& folder, SearchOptions options) {
  const Context& context = engine.context();
  Journal& journal = folder.journal();
  Benchmark benchmark(state.experiment, engine, journal, options.strict);
  benchmark.skip_longer_than(options.budget);
  state.estimates = benchmark.estimates();
  state.is_resumed = journal.is_resumed();
  state.record = empty_record(state.experiment, journal.start());
  if (folder.may_be_kept() && !journal.is_resumed()) refuse_too_large_a_record(state);
  if (state.experiment.controls.dry_run) return;

  const double seconds = total_seconds(state.experiment, state.estimates);
  if (folder.is_required() || seconds > kLongSeconds) journal.commit();
  if (seconds > options.seconds_worth_a_word && benchmark.has_endless_effort()) {
    note(context, "This search goes on until Ctrl-C. " + key_ref("stop-after", "SECONDS") +
                      " gives it an end.");
  } else if (seconds > options.seconds_worth_a_word &&
             (!journal.is_resumed() || std::isfinite(state.experiment.cases[0].stop_after))) {
    note(context,
         warning(fmt::format("this search will take about {} here.", duration_text(seconds)),
                 folder.path() ? "Ctrl-C stops it, and `slimelab resume` goes on from there."
                               : "Without " + key_ref("out") + ", it cannot be resumed."));
  }
  try {
    run_and_store(state, benchmark, folder, context);
  } catch (const BadInput&) {
    throw;
  } catch (const std::exception&) {
    if (folder.path()) note(context, how_to_resume(*folder.path()));
    throw;
  }
}

Result conclude(const std::shared_ptr<Result::State>& state, Exports& exports,
                const Context& context) {
  if (state->was_interrupted()) throw Interrupted(std::make_shared<Result>(state));
  if (state->went_well()) {
    std::vector<std::string>& failures = state->write_failures;
    std::ranges::copy(exports.write(*state, context), std::back_inserter(failures));
    if (failures.empty()) return Result(state);
    throw WriteFailed(joined(failures, "\n"), std::make_shared<Result>(state));
  }
  std::vector<std::string> lines;
  for (const Message& problem : problems(state->record))
    lines.push_back(problem.text(context.spelling));
  throw ScannerFailed(joined(lines, "\n"), std::make_shared<Result>(state));
}

}  // namespace slimelab::host
