// Finished runs and archive entries, read back.
#include "api/search.hpp"
#include "os/files.hpp"
#include "record/entry.hpp"
#include "report/html.hpp"

namespace slimelab {

using namespace host;

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): all commands are a Lab's
Result Lab::load(const fs::path& folder, const Context& context) {
  StoredRun run(folder);
  refuse_unless_whole(run, false);
  check_interrupt(context);
  const auto state = std::make_shared<Result::State>();
  state->cases = stored_results(run);
  state->experiment = std::move(run.experiment);
  state->record = std::move(run.record);
  state->stored_in = state->folder = folder;
  state->has_only_first_hits = state->count() < Result(state).count();
  return Result(state);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): all commands are a Lab's
fs::path Lab::report(const fs::path& folder) {
  const StoredRun run(folder);
  write_file(folder / kReportFile, report_page(run.experiment, run.record));
  return folder / kReportFile;
}

}  // namespace slimelab
