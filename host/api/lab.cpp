// The Lab, and its new searches. Each of its other commands has a file of its own.
#include "api/lab_state.hpp"
#include "api/search.hpp"
#include "base/unicode.hpp"
#include "experiment/read_experiment.hpp"
#include "experiment/requests.hpp"
#include "experiment/seed_list.hpp"
#include "experiment/yaml.hpp"
#include "query/seeds.hpp"
#include "record/folder.hpp"
#include "record/questions.hpp"
#include "report/exports.hpp"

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

}  // namespace slimelab
