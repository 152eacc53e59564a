#include <fmt/format.h>

#include <ostream>

#include "api/lab_state.hpp"
#include "api/search.hpp"
#include "api/stand_ins.hpp"
#include "experiment/commands.hpp"
#include "experiment/read_experiment.hpp"
#include "experiment/yaml.hpp"
#include "record/entry.hpp"
#include "record/hits_reader.hpp"
#include "record/questions.hpp"
#include "report/replay_report.hpp"

namespace slimelab {

using namespace host;

namespace {

bool can_run_on(const std::string& device, Catalog& catalog) {
  for (const Plugin* plugin : catalog.on(device)) {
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

/// Without those that only a replay has.
Value run_flags_among(Value given) {
  const auto own = {"budget", "trust", "build-sources", "format"};
  std::erase_if(given.items,
                [&](const Value& flag) { return std::ranges::count(own, flag.key) > 0; });
  return given;
}

/// The recorded flags, with those of the replay laid over them.
std::string overrides_for(const StoredRun& run, Value flags, Engine& engine) {
  const auto lacks_its_gpu = [&](const ScannerResult& result) {
    return is_accelerator(result.device_used()) && result.status != Status::kSkipped &&
           !can_run_on(result.device_used(), engine.catalog());
  };
  if (flags.find("device") == nullptr && any_result(run.record, lacks_its_gpu)) {
    note(engine.context(),
         "This run used a GPU, and none is here: the CPU plugins of the same names stand in.");
    flags.set({.kind = Value::Kind::kText, .key = "device", .scalar = kCpu});
  }
  const std::string& recorded = run.inputs.overrides;
  const Value earlier = flatten(parse_yaml(recorded.empty() ? "{}" : recorded, kRecordFile));
  return yaml_text(without_controls(overlay(earlier, flags)));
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
  const auto is_repeatable = [](const CaseRecord& one) {
    return one.has_answer() && !one.coverage.was_stopped() && !one.coverage.is_best_effort;
  };
  return is_repeatable(then) && is_repeatable(now) &&
         (then.sample == 0 || sampler(then) == sampler(now));
}

/// Each case beside its record.
std::vector<ReplayedCase> hold_against_record(const StoredRun& run, const Results& results,
                                              const Context& context) {
  HitsReader hits(hits_file_in(run.folder));
  std::vector<ReplayedCase> cases;
  for (size_t index = 0; index < results.cases.size() && !results.cases[index].was_interrupted();
       ++index) {
    const Question& question = run.experiment.cases[index].question;
    const CaseRecord& then = run.record.cases[index];
    const CaseRecord& now = results.record.cases[index];
    const RowSource stored = hits.rows_of_case(index + 1);
    const bool is_compared = is_comparable(then, now);
    cases.push_back({then, now, is_compared,
                     is_compared ? differs_from_stored(question, then, stored,
                                                       *results.cases[index].answer, context)
                                 : refute_stored(question, then, stored, context)});
  }
  return cases;
}

/// Built-in plugins differ from one installation to the next, so only their versions count.
void warn_of_other_builds(const std::vector<ReplayedCase>& cases, const SourceBuilds& built,
                          Engine& engine) {
  for (const ReplayedCase& replayed : cases) {
    for (const auto& [then, now] : rows_side_by_side(replayed.then, replayed.now)) {
      const PluginRecord* old = then ? then->plugin() : nullptr;
      const PluginRecord* fresh = now ? now->plugin() : nullptr;
      if (!old || !fresh || old->name != fresh->name || old->device != fresh->device ||
          old->hash == fresh->hash)
        continue;
      const Plugin* listed = engine.catalog().find(fresh->name, fresh->device);
      const bool is_built_in =
          listed && listed->is_built_in && engine.catalog().hash(*listed) == fresh->hash;
      if (old->version == fresh->version && (is_built_in || built.in_place_of(old->hash))) continue;
      engine.note_once(warning(fmt::format(
          "another build of {} on {} stands in: version {}, hash {}. The run used version "
          "{}, hash {}.",
          fresh->name, fresh->device, fresh->version, fresh->hash, old->version, old->hash)));
    }
  }
}

Report replay_run(EnginePool& engines, const fs::path& folder, std::ostream& out,
                  const Settings& settings, const Context& context) {
  const Value given = checked_settings("replay", settings);
  const std::string format = table_format(given);
  SearchOptions options;
  if (const Value* budget = given.find("budget")) options.budget = budget->seconds();
  const Value flags = run_flags_among(given);
  const StoredRun run(folder);
  hits_file_in(folder);
  Controls controls = read_controls(flags, {});
  const std::string opening =
      one_line(fmt::format("Replaying {}, of {}. {}", folder.string(),
                           run.record.started.substr(0, 10), run.record.imported));
  if (format == "table") out << opening << std::endl;
  if (format != "table") note(context, opening);

  SourceBuilds built;
  bool all_build = true;
  if (given.is_on("build-sources")) {
    if (run.record.sources.empty()) note(context, "It keeps no source to build.");
    for (const Source& source : run.record.sources) {
      const auto failure = built.build(stored_source(folder, source), source, context);
      if (failure)
        note(context,
             error_note(fmt::format("{} does not build here:{}", one_line(source.path), *failure)));
      all_build = all_build && !failure;
    }
    controls.plugin_dirs.insert(controls.plugin_dirs.end(), built.folders().begin(),
                                built.folders().end());
  }
  EnginePool::Lease lease(engines, controls, context);
  Engine& engine = lease.engine(controls);
  engine.catalog().prefer({});  // can_run_on() must not mind two plugins of one name
  Inputs inputs = run.inputs;
  inputs.overrides = overrides_for(run, flags, engine);
  const auto result = std::make_shared<Result::State>();
  Experiment& experiment = result->experiment = stored_experiment(inputs, folder);
  experiment.name = run.record.name;
  experiment.controls = controls;
  for (size_t index = 0; index < experiment.cases.size(); ++index) {
    experiment.cases[index].finishes_if_exact =
        run.record.cases[index].coverage.is_complete() && flags.find("stop-after") == nullptr;
  }
  choose_stand_ins(experiment, run.record, given.is_on("trust"), built, engine);

  RunFolder kept(experiment, inputs, {}, context);
  search(*result, engine, kept, options);

  const std::vector<ReplayedCase> cases = hold_against_record(run, *result, context);
  const bool all_equal =
      std::ranges::none_of(cases, [](const ReplayedCase& one) { return one.problem.has_value(); });
  auto rows = print_replay(out, folder, cases, run.record.cases.size(), format, context);
  out.flush();
  warn_of_other_builds(cases, built, engine);
  note(context, Result(result).messages());
  if (!all_equal)
    note(context, error_note(fmt::format("the replay of {} gave other hits", folder.string())));
  if (result->was_interrupted()) throw Interrupted();
  return {all_equal && all_build && result->went_well() && result->write_failures.empty(),
          std::move(rows)};
}

}  // namespace

Report Lab::replay(const fs::path& folder, const Settings& settings, const Context& context) {
  return with_text([&](std::ostream& out) {
    return replay_run(state_->engines, folder, out, settings, context);
  });
}

bool Lab::replay(const fs::path& folder, std::ostream& out, const Settings& settings,
                 const Context& context) {
  return replay_run(state_->engines, folder, out, settings, context).passed;
}

}  // namespace slimelab
