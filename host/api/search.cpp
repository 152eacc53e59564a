#include "api/search.hpp"

#include <fmt/format.h>

#include "base/numbers.hpp"
#include "record/folder.hpp"
#include "report/html.hpp"
#include "report/remarks.hpp"

namespace slimelab::host {
namespace {

constexpr double kDay = 86'400;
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

void store_results(const fs::path& folder, const Results& results, const Context& context) {
  write_file(folder / kHitsFile, [&](std::ostream& out) { write_all_hits(out, results, context); });
  write_file(folder / kReportFile, report_page(results.experiment, results.record));
  store_record(folder, results.record);  // last, as it marks the run as finished
}

void run_and_store(Result::State& state, Benchmark& benchmark, RunFolder& folder,
                   const Context& context) {
  state.cases = benchmark.run();
  for (size_t index = 0; index < state.cases.size(); ++index) {
    state.record.cases.push_back(record_of(state.experiment.cases[index], state.cases[index]));
  }
  if (state.is_partial() || folder.path()) folder.journal().commit();
  state.folder = folder.path();
  if (state.folder && !state.is_partial()) store_results(*state.folder, state, context);
}

}  // namespace

void search(Result::State& state, Engine& engine, RunFolder& folder, SearchOptions options) {
  const Context& context = engine.context();
  Journal& journal = folder.journal();
  Benchmark benchmark(state.experiment, engine, journal, options.strict);
  benchmark.skip_longer_than(options.budget);
  state.estimates = benchmark.estimates();
  state.record = empty_record(state.experiment, journal.start());
  if (state.experiment.controls.dry_run) return;

  const double seconds = total_seconds(state.experiment, state.estimates);
  if (folder.is_required() || seconds > kLongSeconds) journal.commit();
  if (seconds > kDay && !journal.is_resumed()) {
    note(context,
         fmt::format("warning: this search will take about {} here. {}", duration_text(seconds),
                     folder.path() ? "Ctrl-C stops it, and `slimelab resume` goes on from there."
                                   : "Without --out, it cannot be resumed."));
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

Result conclude(const std::shared_ptr<const Result::State>& state) {
  if (state->is_partial()) throw Interrupted(std::make_shared<Result>(state));
  if (state->went_well()) return Result(state);
  const std::string message = replaced(joined(problems(state->record), "\n"), "error: ", "");
  throw ScannerFailed(message, std::make_shared<Result>(state));
}

}  // namespace slimelab::host
