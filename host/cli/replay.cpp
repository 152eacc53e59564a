#include <fmt/format.h>

#include <iostream>

#include "api/search.hpp"
#include "experiment/yaml.hpp"
#include "record/entry.hpp"
#include "report/league.hpp"

namespace slimelab::host {
namespace {

bool has_gpu(const Controls& controls) {
  Catalog catalog(controls.plugin_dirs, false);
  for (const Plugin* plugin : catalog.on("cuda")) {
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
std::string overrides_for(const StoredRun& run, Value flags, const Controls& controls) {
  std::erase_if(flags.items, [](const Value& f) { return f.key == "budget" || f.key == "trust"; });
  const bool used_gpu = any_result(run.record, [](const ScannerResult& result) {
    return result.device_used() == "cuda" && result.status != Status::kSkipped;
  });
  if (used_gpu && flags.find("device") == nullptr && !has_gpu(controls)) {
    note("This run used a GPU, and none is here: the CPU plugins of the same names stand in.");
    flags.set({.kind = Value::Kind::kText, .key = "device", .scalar = "cpu"});
  }
  const std::string& recorded = run.inputs.overrides;
  const Value earlier = flatten(parse_yaml(recorded.empty() ? "{}" : recorded, kRecordFile));
  return yaml_text(lasting_flags(overlay(earlier, flags)));
}

/// A library that the folder names is loaded only on the user's word. Otherwise the scanner is
/// looked up by its name among the user's own plugins.
void forget_libraries(Experiment& experiment, const Record& record) {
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
      note(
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
bool print_comparison(const StoredRun& run, const Results& results) {
  HitsReader hits(file_inside(run.folder, kHitsFile));
  bool all_equal = true;
  for (size_t index = 0; index < results.outcomes.size(); ++index) {
    const Question& question = run.experiment.cases[index].question;
    const CaseRecord& then = run.record.cases[index];
    const CaseOutcome& now = results.outcomes[index];
    if (now.is_partial) break;
    std::cout << '\n'
              << case_heading(then.name, then.title, index, run.record.cases.size()) << '\n';
    print_then_and_now(std::cout, then, now.record);

    const RowSource stored = hits.rows_of_case(index + 1);
    const bool compared = is_comparable(then, now.record);
    const auto problem = compared ? differs_from_stored(question, then, stored, *now.answer)
                                  : refute_stored(question, then, stored);
    all_equal = all_equal && !problem;
    std::cout << (problem    ? printable("The hits differ: " + *problem)
                  : compared ? fmt::format("The hits are equal ({})", then.count)
                             : "The same search was not run again, so its hits are not compared; "
                               "those that are stored pass the plain reference")
              << ".\n";
  }
  return all_equal;
}

int replay_one(const fs::path& folder, const Value& flags) {
  const StoredRun run(folder);
  file_inside(folder, kHitsFile);
  const Controls controls = read_controls(flags, {});
  std::cout << printable(fmt::format("Replaying {}, of {}. {}", folder.string(),
                                     run.record.started.substr(0, 10), run.record.imported))
            << std::endl;

  Inputs inputs = run.inputs;
  inputs.overrides = overrides_for(run, flags, controls);
  Experiment experiment = read_experiment(inputs, folder / kExperimentFile);
  experiment.name = run.record.name;
  experiment.controls = controls;
  if (flags.find("trust") == nullptr) forget_libraries(experiment, run.record);

  Search search(experiment, inputs, nullptr, Search::Folder::kNever);
  if (const Value* budget = flags.find("budget")) {
    search.benchmark().skip_longer_than(static_cast<double>(budget->integer(0, INT32_MAX)));
  }
  const bool all_equal = print_comparison(run, search.run());
  const int status = search.conclude();
  if (!all_equal) note(fmt::format("error: the replay of {} gave other hits", folder.string()));
  return status == kDone && !all_equal ? kFailed : status;
}

int replay_all(const Arguments& arguments) {
  std::vector<std::string> folders = arguments.words;
  if (folders.size() > 1) {  // as from archive/*, which may list a README too
    std::erase_if(folders, [](const std::string& word) { return fs::is_regular_file(word); });
  }
  if (folders.size() != 1 && arguments.flags.find("out") != nullptr) {
    throw BadInput("--out takes the replay of one folder");
  }
  if (folders.empty()) throw BadInput("replay takes run folders, not files");
  int worst = kDone;
  for (const std::string& folder : folders) {
    if (&folder != folders.data()) std::cout << '\n';
    try {
      worst = std::max(worst, replay_one(folder, arguments.flags));
    } catch (const BadInput& error) {
      note(std::string("error: ") + error.what());
      worst = kBadInput;
    }
    if (worst == kInterrupted) break;
  }
  return worst;
}

}  // namespace

Command replay_command() {
  return {
      "replay",
      "DIR...",
      "Run archive entries or run folders again, and compare hits and timings",
      "slimelab replay archive/* --budget 10",
      flags_of(
          {}, {"device", "threads", "gpus", "plugin-dir", "time-limit", "warmup", "repeats", "out"},
          {{Group::kRun, "budget", "SECONDS", "leave out a scanner whose round would take longer"},
           {Group::kRun, "trust", "", "load the libraries that the folder's experiment names"}}),
      replay_all};
}

}  // namespace slimelab::host
