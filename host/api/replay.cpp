#include <fmt/format.h>

#include <ostream>

#include "api/command_keys.hpp"
#include "api/lab_state.hpp"
#include "api/search.hpp"
#include "experiment/read_experiment.hpp"
#include "experiment/yaml.hpp"
#include "record/entry.hpp"
#include "report/league.hpp"
#include "report/remarks.hpp"

namespace slimelab {

using namespace host;

namespace {

bool has_gpu(Catalog& catalog) {
  for (const Plugin* plugin : catalog.on(kCuda)) {
    try {
      return catalog.devices(*plugin).count > 0;
    } catch (const Unavailable&) {
    } catch (const ScannerError&) {
    }
  }
  return false;
}

bool any_result(const Record& record, const std::function<bool(const ScannerResult&)>& test) {
  return std::any_of(record.cases.begin(), record.cases.end(), [&](const CaseRecord& case_record) {
    return std::any_of(case_record.results.begin(), case_record.results.end(), test);
  });
}

/// The recorded flags, with those of the replay laid over them.
std::string overrides_for(const StoredRun& run, Value flags, Engine& engine) {
  std::erase_if(flags.items, [](const Value& f) { return f.key == "budget" || f.key == "trust"; });
  const bool used_gpu = any_result(run.record, [](const ScannerResult& result) {
    return result.device_used() == kCuda && result.status != Status::kSkipped;
  });
  if (used_gpu && flags.find("device") == nullptr && !has_gpu(engine.catalog())) {
    note(engine.context(),
         "This run used a GPU, and none is here: the CPU plugins of the same names stand in.");
    flags.set({.kind = Value::Kind::kText, .key = "device", .scalar = kCpu});
  }
  const std::string& recorded = run.inputs.overrides;
  const Value earlier = flatten(parse_yaml(recorded.empty() ? "{}" : recorded, kRecordFile));
  return yaml_text(without_controls(overlay(earlier, flags)));
}

/// A library that the folder names is loaded only on the user's word. Otherwise the scanner is
/// looked up by its name among the user's own plugins.
void forget_libraries(Experiment& experiment, const Record& record, const Context& context) {
  for (Case& this_case : experiment.cases) {
    for (ScannerRequest& scanner : this_case.scanners) {
      const fs::path library = std::exchange(scanner.library, {});
      if (library.empty()) continue;
      any_result(record, [&](const ScannerResult& result) {
        const bool is_it = !result.plugins.empty() && result.plugins[0].file == library.filename();
        if (is_it && scanner.name.empty()) scanner.name = result.plugins[0].name;
        return is_it;
      });
      if (scanner.name.empty())
        scanner.name = replaced(replaced(library.stem(), "-cpu", ""), "-cuda", "");
      note(context,
           fmt::format("The library {} is not loaded without --trust; the scanner {} is looked up "
                       "among your plugins.",
                       in_quotes(library.string()), in_quotes(scanner.name)));
    }
  }
}

/// The hits of a sample are those of certain parts, which only the same scanner cuts alike.
bool is_comparable(const CaseRecord& then, const CaseRecord& now) {
  const auto sampler = [](const CaseRecord& case_record) {
    for (const ScannerResult& result : case_record.results) {
      if (result.status != Status::kOk || result.plugins.empty()) continue;
      const PluginRecord& plugin = result.plugins.back();
      return fmt::format("{} {} {} {}", plugin.name, plugin.device, plugin.version, result.parts);
    }
    return std::string();
  };
  return then.has_answer() && now.has_answer() &&
         (then.sample == 0 || sampler(then) == sampler(now));
}

/// Prints each case beside its record, and returns whether all hits are equal.
bool print_comparison(std::ostream& out, const StoredRun& run, const Results& results,
                      const Context& context) {
  HitsReader hits(file_inside(run.folder, kHitsFile));
  bool all_equal = true;
  for (size_t index = 0; index < results.cases.size(); ++index) {
    const Question& question = run.experiment.cases[index].question;
    const CaseRecord& then = run.record.cases[index];
    const CaseRecord& now = results.record.cases[index];
    if (results.cases[index].is_partial) break;
    out << '\n' << case_heading(then.name, then.title, index, run.record.cases.size()) << '\n';
    print_then_and_now(out, then, now);

    const RowSource stored = hits.rows_of_case(index + 1);
    const bool compared = is_comparable(then, now);
    const auto problem = compared ? differs_from_stored(question, then, stored,
                                                        *results.cases[index].answer, context)
                                  : refute_stored(question, then, stored);
    all_equal = all_equal && !problem;
    out << (problem    ? printable("The hits differ: " + *problem)
            : compared ? fmt::format("The hits are equal ({})", then.count)
                       : "The same search was not run again, so its hits are not compared; "
                         "those that are stored pass the plain reference")
        << ".\n";
  }
  return all_equal;
}

}  // namespace

bool Lab::replay(const fs::path& folder, std::ostream& out, const Settings& settings,
                 const Context& context) {
  const Value given = checked_settings(settings, replay_keys());
  const StoredRun run(folder);
  file_inside(folder, kHitsFile);
  const Controls controls = read_controls(given, {});
  out << one_line(fmt::format("Replaying {}, of {}. {}", folder.string(),
                              run.record.started.substr(0, 10), run.record.imported))
      << std::endl;

  EnginePool::Lease lease(state_->engines, controls, context);
  Engine& engine = lease.engine(controls);
  Inputs inputs = run.inputs;
  inputs.overrides = overrides_for(run, given, engine);
  const auto result = std::make_shared<Result::State>();
  Experiment& experiment = result->experiment = read_experiment(inputs, folder / kExperimentFile);
  experiment.name = run.record.name;
  experiment.controls = controls;
  if (!given.is_on("trust")) forget_libraries(experiment, run.record, context);

  SearchOptions options;
  if (const Value* budget = given.find("budget")) options.budget = budget->integer(0, INT32_MAX);
  RunFolder kept(experiment, inputs, {}, context);
  search(*result, engine, kept, options);

  const bool all_equal = print_comparison(out, run, *result, context);
  out.flush();
  for (const std::string& line : Result(result).remarks()) note(context, line);
  if (!all_equal)
    note(context, fmt::format("error: the replay of {} gave other hits", folder.string()));
  if (result->is_partial()) throw Interrupted();
  return all_equal && result->went_well();
}

}  // namespace slimelab
