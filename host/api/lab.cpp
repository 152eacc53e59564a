// The Lab, and its searches: new ones, and those that are resumed. Its other commands have files of
// their own.
#include "api/lab_state.hpp"
#include "api/search.hpp"
#include "base/unicode.hpp"
#include "experiment/commands.hpp"
#include "experiment/read_experiment.hpp"
#include "experiment/seed_list.hpp"
#include "experiment/value.hpp"
#include "experiment/yaml.hpp"
#include "record/entry.hpp"
#include "record/folder.hpp"
#include "record/journal.hpp"
#include "record/questions.hpp"
#include "report/exports.hpp"
#include "slimelab/lab/worker.hpp"
#include "workers/server.hpp"

namespace slimelab {

using namespace host;

namespace {

Result search_anew(EnginePool& engines, const std::optional<fs::path>& runs, Experiment experiment,
                   Inputs& inputs, const Context& context) {
  if (experiment.controls.out || runs) inputs.questions = questions_text(experiment);
  const auto result = std::make_shared<Result::State>(Result::State{{std::move(experiment)}});
  const Controls& controls = result->experiment.controls;
  EnginePool::Lease lease(engines, controls, context);
  if (lease.has_served()) return Result(result);

  note(context, result->experiment.notes);
  RunFolder folder(result->experiment, inputs, {runs, inputs.command != "run"}, context);
  Exports exports(result->experiment, folder.journal(), context);
  search(*result, lease.engine(controls), folder, {.strict = true});
  return conclude(result, exports, context);
}

/// A search that consists of settings alone. `command` is find, farm, largest or run.
Result search_by_settings(EnginePool& engines, const std::optional<fs::path>& runs,
                          const std::string& command, const Settings& settings,
                          const Context& context) {
  Inputs inputs{command, "", "", {}, fs::path()};
  Experiment experiment = read_search(value_of(settings), inputs);
  return search_anew(engines, runs, std::move(experiment), inputs, context);
}

}  // namespace

int64_t parse_seed(const std::string& text, const Context& context) {
  Notes notes;
  SeedList seeds(notes);
  seeds.add_text({{}, text});
  note(context, notes);
  return seeds.merged({})[0];
}

std::vector<KeyHelp> keys_for(const std::string& function) {
  const Command& command = function_called(function);
  std::vector<Key> keys = command.keys;
  if (command.key_called("sample") != nullptr) {  // a search also takes what only files have
    std::ranges::copy_if(all_keys(), std::back_inserter(keys), [&](const Key& key) {
      return !command.key_called(key.name) && (!key.argument || key.group == Group::kAbout);
    });
  }
  std::vector<KeyHelp> helps;
  for (const Key& key : keys) {
    for (const char* name : {key.name, key.plural}) {
      if (name != nullptr) helps.push_back({name, key.argument != nullptr ? key.argument : "ANY"});
    }
  }
  return helps;
}

void serve_as_worker(std::string_view argument,
                     const std::function<const slimelab_scanner*(const fs::path&)>& load) {
  serve_host(argument, [&](const fs::path& file) { return Library(load(file)); });
}

Lab::Lab(std::optional<fs::path> runs) : state_(new State{std::move(runs)}) {}

Lab::~Lab() = default;

void Lab::release_workers() {
  state_->engines.end_idle();
}

Result Lab::find(const Settings& settings, const Context& context) {
  return search_by_settings(state_->engines, state_->runs, "find", settings, context);
}

Result Lab::farm(const Settings& settings, const Context& context) {
  return search_by_settings(state_->engines, state_->runs, "farm", settings, context);
}

Result Lab::largest(const std::string& shape, const Settings& settings, const Context& context) {
  Settings all = settings;
  all.push_back({"largest", shape});
  return search_by_settings(state_->engines, state_->runs, "largest", all, context);
}

Result Lab::run(const fs::path& file, const Settings& settings, const Context& context) {
  if (file.empty())
    return search_by_settings(state_->engines, state_->runs, "run", settings, context);
  const Value overrides = value_of(settings);
  const Value lasting = without_controls(overrides);
  Inputs inputs{"run",
                read_file(file, kLargestExperimentFile),
                lasting.items.empty() ? "" : yaml_text(lasting),
                {},
                file.parent_path()};
  Value written = parse_yaml(decode(inputs.experiment, file), file);
  written.mark_as_experiment_file();
  Experiment experiment = read_experiment(written, overrides, inputs);
  if (experiment.name.empty()) experiment.name = file.stem();
  return search_anew(state_->engines, state_->runs, std::move(experiment), inputs, context);
}

using namespace host;

namespace {

/// The experiment that a journal was started with, on the resources that `settings` name.
Experiment resumed_experiment(const fs::path& folder, const RunStart& start,
                              const Value& settings) {
  Experiment experiment = stored_experiment(load_inputs(folder, start.inputs), folder);
  experiment.name = start.name;
  size_t index = 0;
  for (Case& this_case : experiment.cases) {
    read_resources(settings, this_case.resources);
    read_limits(settings, this_case);
    this_case.finishes_if_exact = settings.find("stop-after") == nullptr;
    for (ScannerRequest& scanner : this_case.scanners)
      scanner.library = start.libraries.at(index++);
  }
  return experiment;
}

/// Takes the results of a run that has nothing left to do, and returns whether it is one.
bool load_if_finished(const fs::path& folder, Result::State& state) try {
  const StoredRun run(folder);
  auto cases = whole_results(run);
  if (!cases) return false;
  state.record = run.record;
  state.cases = std::move(*cases);
  state.stored_in = state.folder = folder;
  return true;
} catch (const BadInput&) {
  return false;  // the journal will give what is missing or damaged
}

/// Puts the run folder's copies of its plugins within reach.
void trust_copies(const fs::path& folder, Experiment& experiment) {
  if (!is_directory(plugin_copies_in(folder))) return;
  std::ranges::copy(plugin_folders_in(folder), std::back_inserter(experiment.controls.plugin_dirs));
  for (Case& this_case : experiment.cases) {
    for (ScannerRequest& scanner : this_case.scanners) {
      if (scanner.library.empty()) continue;
      const fs::path copy = copy_of_library(folder, scanner.library);
      if (exists(copy)) scanner.library = copy;
    }
  }
}

}  // namespace

Result Lab::resume(const fs::path& folder, const Settings& settings, const Context& context) {
  const Value given = checked_settings("resume", settings);
  const Value* threads = given.find("threads");
  if (threads != nullptr && along_axis(*threads).size() > 1)
    threads->fail("a resumed run cannot begin a sweep; give one number of threads");
  const Controls asked = read_controls(given, {});
  const auto result = std::make_shared<Result::State>();
  EnginePool::Lease lease(state_->engines, asked, context);
  if (lease.has_served()) return Result(result);  // the journal is for rank 0 alone

  RunFolder kept(folder);
  const RunStart& start = kept.journal().start();
  Experiment& experiment = result->experiment = resumed_experiment(folder, start, given);
  Controls& controls = experiment.controls = asked;
  if (given.find("format") == nullptr) controls.format = start.format;
  Exports exports(experiment, kept.journal(), context);
  if (load_if_finished(folder, *result)) return conclude(result, exports, context);

  for (const fs::path plugin_dir : start.plugin_dirs) {
    if (is_directory(plugin_dir)) controls.plugin_dirs.push_back(plugin_dir);
  }
  if (given.is_on("trust")) trust_copies(folder, experiment);
  Engine& engine = lease.engine(controls);
  engine.catalog().prefer(kept.journal().first_builds());
  search(*result, engine, kept, {});
  return conclude(result, exports, context);
}

}  // namespace slimelab
