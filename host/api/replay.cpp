#include <fmt/format.h>

#include <ostream>
#include <set>

#include "api/lab_state.hpp"
#include "api/search.hpp"
#include "base/text.hpp"
#include "experiment/commands.hpp"
#include "experiment/read_experiment.hpp"
#include "experiment/yaml.hpp"
#include "record/csv_files.hpp"
#include "record/entry.hpp"
#include "record/questions.hpp"
#include "record/sources.hpp"
#include "report/replay_report.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab {

using namespace host;

namespace {

/// The plugins that answered a request in the stored case. So many `namesakes` before it have no
/// label and a file of the same name, as scripts tend to.
std::vector<PluginRecord> plugins_used(const ScannerRequest& request, size_t namesakes,
                                       const CaseRecord& stored) {
  std::vector<PluginRecord> used;
  for (const ScannerResult& result : stored.results) {
    const PluginRecord* plugin = result.plugin();
    if (plugin == nullptr || result.scanner == kAuto) continue;
    const std::string label = result.base_label();
    const bool has_plain_label = label == result.scanner || label.starts_with(result.scanner + ' ');
    const bool is_it = !request.label.empty() ? label == request.label
                       : request.library.empty()
                           ? has_plain_label && result.scanner == request.name
                           : plugin->file == request.library.filename() && has_plain_label;
    if (is_it && std::ranges::count(used, plugin->hash, &PluginRecord::hash) == 0)
      used.push_back(*plugin);
  }
  if (request.label.empty() && !request.library.empty() && namesakes < used.size())
    return {used[namesakes]};
  return used;
}

class StandIns {
 public:
  StandIns(const Record& record, const SourceBuilds& built, Engine& engine,
           const std::vector<fs::path>& folders)
      : record_(record), built_(built), engine_(engine) {
    for (const fs::path& file : plugin_files(folders)) at_hand_[plugin_hash(file)] = file;
    std::set<std::string> preferred;
    for (const PluginRecord& plugin : record.plugins())
      builds_[{plugin.name, plugin.device}].insert(plugin.hash);
    for (const auto& [name, hashes] : builds_) {
      for (const std::string& hash : hashes) {
        if (const auto file = file_for(hash)) preferred.insert(plugin_hash(*file));
      }
    }
    engine.catalog().prefer(std::move(preferred));
  }

  void choose(ScannerRequest& request, size_t namesakes, const std::vector<std::string>& devices,
              const CaseRecord& stored, bool is_trusted) {
    if (request.name == kAuto || (is_trusted && is_regular_file(request.library))) return;
    const std::vector<PluginRecord> used = plugins_used(request, namesakes, stored);
    const fs::path library = std::exchange(request.library, {});
    if (request.name.empty()) {
      request.name = used.empty() ? name_in(library) : used[0].name;
    }
    const bool has_rivals = !used.empty() && builds_.at({used[0].name, used[0].device}).size() > 1;
    if (!library.empty() && !is_trusted && (used.empty() || !built_.in_place_of(used[0].hash))) {
      engine_.note_once(fmt::format(
          "The library {} is not loaded without {}; the scanner {} is looked up "
          "among your plugins.",
          in_quotes(library.string()), key_ref("trust", "true"), in_quotes(request.name)));
    }
    const bool is_on_its_device = used.size() == 1 && (devices.size() != 1 || devices[0] == kAuto ||
                                                       devices[0] == used[0].device);
    if (is_on_its_device && (!library.empty() || has_rivals)) {
      request.library = file_for(used[0].hash).value_or("");
      if (!request.library.empty()) return;
    }
    const Plugin* other = engine_.catalog().find(request.name);
    const bool is_taken =
        other != nullptr && has_rivals && !(library.empty() && other->is_built_in);
    if (other == nullptr || is_taken) request.missing = what_to_ask_for(request, used, is_taken);
  }

 private:
  std::optional<fs::path> file_for(const std::string& hash) const {
    if (auto file = built_.in_place_of(hash)) return file;
    return at_hand_.contains(hash) ? std::optional(at_hand_.at(hash)) : std::nullopt;
  }

  std::string what_to_ask_for(const ScannerRequest& request, const std::vector<PluginRecord>& used,
                              bool is_taken) const {
    std::vector<std::string> files;
    bool has_source = false;
    for (const PluginRecord& plugin : used) {
      files.push_back(
          fmt::format("{} (version {}, hash {})", plugin.file, plugin.version, plugin.hash));
      for (const Source& source : record_.sources)
        has_source |= source.builds.empty() || source.builds.contains(plugin.hash);
    }
    return fmt::format(
        "the scanner {} is missing{}. {}its folder as {}{}",
        in_quotes(request.label.empty() ? request.name : request.label),
        is_taken ? fmt::format(": the run raced several builds of {}, so no other stands in",
                               request.name)
                 : "",
        files.empty() ? "Give " : fmt::format("Ask for {}, and give ", joined(files, " or ")),
        key_ref("plugin-dir"),
        has_source && built_.folders().empty()
            ? "; or add " + key_ref("build-sources", "true") + ", which runs the entry's code"
            : "");
  }

  const Record& record_;
  const SourceBuilds& built_;
  Engine& engine_;
  std::map<std::string, fs::path> at_hand_;  ///< by hash
  std::map<std::pair<std::string, std::string>, std::set<std::string>>
      builds_;  ///< hashes by name and device
};

/// A library that the folder names is loaded only if it `is_trusted`. Otherwise a scanner gets the
/// very build that ran, a build from its source, or another of its name, in that order. One of
/// several builds that raced gets no other. A scanner with no plugin is marked as missing; if all
/// are, this throws BadInput.
void choose_stand_ins(Experiment& experiment, const Record& record, std::span<const size_t> indices,
                      bool is_trusted, const SourceBuilds& built, Engine& engine) {
  StandIns stand_ins(record, built, engine, experiment.controls.plugin_dirs);
  std::set<std::string> missing;
  bool has_any = false;
  for (size_t index = 0; index < experiment.cases.size(); ++index) {
    std::map<fs::path, std::vector<fs::path>> by_name;
    for (ScannerRequest& request : experiment.cases[index].scanners) {
      std::vector<fs::path>& files =
          by_name[request.label.empty() ? request.library.filename() : ""];
      const size_t namesakes = std::ranges::find(files, request.library) - files.begin();
      if (namesakes == files.size()) files.push_back(request.library);
      stand_ins.choose(request, namesakes,
                       request.devices.empty() ? experiment.cases[index].devices : request.devices,
                       record.cases.at(indices[index]), is_trusted);
      has_any = has_any || request.missing.empty();
      missing.insert(request.missing);
    }
  }
  if (!has_any) throw BadInput(joined({missing.begin(), missing.end()}, "; "));
}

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
  if (flags.find("device") == nullptr && std::ranges::any_of(run.record.results(), lacks_its_gpu)) {
    note(engine.context(),
         "This run used a GPU, and none is here: the CPU plugins of the same names stand in.");
    flags.set("device", kCpu);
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
                                              std::span<const size_t> indices,
                                              const Context& context) {
  HitsReader hits(hits_file_in(run.folder));
  std::vector<ReplayedCase> cases;
  for (size_t index = 0; index < results.cases.size() && !results.cases[index].was_interrupted();
       ++index) {
    const Question& question = results.question(index);
    const CaseRecord& then = run.record.cases[indices[index]];
    const CaseRecord& now = results.record.cases[index];
    const RowSource stored = hits.rows_of_case(indices[index] + 1);
    const bool is_compared = is_comparable(then, now);
    cases.push_back({indices[index], then, now, is_compared,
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
  SearchOptions options{.seconds_worth_a_word = 10};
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
  const std::vector<size_t> indices = keep_chosen_cases(given.find("case"), experiment);
  if (given.find("case")) inputs.questions = questions_text(experiment);
  choose_stand_ins(experiment, run.record, indices, given.is_on("trust"), built, engine);

  RunFolder kept(experiment, inputs, {}, context);
  search(*result, engine, kept, options);
  if (controls.dry_run)
    return {all_build, print_estimates(out, experiment, result->estimates, format, {}, context)};

  const std::vector<ReplayedCase> cases = hold_against_record(run, *result, indices, context);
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
