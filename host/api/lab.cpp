// The Lab, and its searches. Each of its other commands has a file of its own.
#include "api/command_keys.hpp"
#include "api/lab_state.hpp"
#include "api/search.hpp"
#include "base/unicode.hpp"
#include "experiment/read_experiment.hpp"
#include "experiment/yaml.hpp"
#include "query/seeds.hpp"
#include "record/entry.hpp"

namespace slimelab {

using namespace host;

namespace {

/// The experiment that a journal was started with, on the resources that `settings` name.
Experiment resumed_experiment(const fs::path& folder, const RunStart& start,
                              const Value& settings) {
  Inputs inputs = load_inputs(folder, start.inputs);
  Experiment experiment = read_experiment(inputs, folder / kExperimentFile);
  experiment.name = start.name;
  size_t index = 0;
  for (Case& this_case : experiment.cases) {
    read_resources(settings, this_case.resources);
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
  state.folder = folder;
  return true;
} catch (const BadInput&) {
  return false;  // the journal will give what is missing or damaged
}

}  // namespace

int64_t parse_seed(const std::string& text, const Context& context) {
  std::vector<std::string> notes;
  SeedList seeds(notes);
  seeds.add_text({{}, text});
  for (const std::string& line : notes) note(context, line);
  return seeds.merged({})[0];
}

Lab::Lab(std::optional<fs::path> runs) : state_(new State{std::move(runs)}) {}

Lab::~Lab() = default;

void Lab::release_workers() {
  state_->engines.end_idle();
}

Result Lab::State::search_anew(Experiment experiment, const Inputs& inputs,
                               const Context& context) {
  const auto result = std::make_shared<Result::State>(Result::State{{std::move(experiment)}});
  const Controls& controls = result->experiment.controls;
  EnginePool::Lease lease(engines, controls, context);
  if (lease.has_served()) return Result(result);

  for (const std::string& line : result->experiment.notes) note(context, line);
  RunFolder folder(result->experiment, inputs, {runs, inputs.command != "run"}, context);
  search(*result, lease.engine(controls), folder, {.strict = true});
  return conclude(result);
}

Result Lab::State::search_by_settings(const std::string& command, const Settings& settings,
                                      const Context& context) {
  Value written = value_of(settings);
  if (command == "farm" && !written.find("farm"))
    written.set({.kind = Value::Kind::kMap, .key = "farm"});
  Inputs inputs{command, yaml_text(without_controls(written)), "", {}, fs::path()};
  Experiment experiment = read_experiment(written, {.kind = Value::Kind::kMap}, inputs);
  if (experiment.name.empty()) experiment.name = command;
  return search_anew(std::move(experiment), inputs, context);
}

Result Lab::find(const Settings& settings, const Context& context) {
  return state_->search_by_settings("find", settings, context);
}

Result Lab::farm(const Settings& settings, const Context& context) {
  return state_->search_by_settings("farm", settings, context);
}

Result Lab::run(const fs::path& file, const Settings& settings, const Context& context) {
  if (file.empty()) return state_->search_by_settings("run", settings, context);
  const Value overrides = value_of(settings);
  const Value lasting = without_controls(overrides);
  Inputs inputs{"run",
                read_file(file, kLargestExperimentFile),
                lasting.items.empty() ? "" : yaml_text(lasting),
                {},
                file.parent_path()};
  Experiment experiment =
      read_experiment(parse_yaml(decode(inputs.experiment, file), file), overrides, inputs);
  if (experiment.name.empty()) experiment.name = file.stem();
  return state_->search_anew(std::move(experiment), inputs, context);
}

Result Lab::resume(const fs::path& folder, const Settings& settings, const Context& context) {
  const Value given = checked_settings(settings, resume_keys());
  Controls controls = read_controls(given, {});
  const auto result = std::make_shared<Result::State>();
  EnginePool::Lease lease(state_->engines, controls, context);
  if (lease.has_served()) return Result(result);  // the journal is for rank 0 alone

  RunFolder kept(folder);
  const RunStart& start = kept.journal().start();
  if (given.find("format") == nullptr) controls.format = start.format;
  if (controls.plugin_dirs.empty())
    controls.plugin_dirs.assign(start.plugin_dirs.begin(), start.plugin_dirs.end());
  result->experiment = resumed_experiment(folder, start, given);
  result->experiment.controls = controls;
  if (!load_if_finished(folder, *result)) search(*result, lease.engine(controls), kept, {});
  return conclude(result);
}

}  // namespace slimelab
