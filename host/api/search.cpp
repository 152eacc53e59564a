#include "api/search.hpp"

#include <fmt/format.h>

#include <iostream>

#include "base/numbers.hpp"
#include "experiment/yaml.hpp"
#include "record/folder.hpp"
#include "report/html.hpp"

namespace slimelab::host {
namespace {

constexpr double kDay = 86'400;
constexpr double kLongSeconds = 5;

/// What `resume` needs beside the folder's own files.
Json about_run(const Experiment& experiment, const Inputs& inputs) {
  const Controls& controls = experiment.controls;
  Json about = {{"inputs", manifest_of(inputs)}, {"name", experiment.name},
                {"started", now_text()},         {"format", controls.format},
                {"plugin_dirs", Json::array()},  {"libraries", Json::array()}};
  for (const fs::path& folder : controls.plugin_dirs) {
    about["plugin_dirs"].push_back(absolute(folder).string());
  }
  for (const Case& this_case : experiment.cases) {
    for (const ScannerRequest& scanner : this_case.scanners) {
      about["libraries"].push_back(scanner.library.empty() ? ""
                                                           : absolute(scanner.library).string());
    }
  }
  return about;
}

}  // namespace

MpiSession::MpiSession(const Controls& controls) {
  if (!controls.mpi) return;
  cluster_.emplace();
  if (!has_served()) return;
  Catalog catalog(controls.plugin_dirs, false);
  cluster_->relay(catalog);
}

Search::Search(const Experiment& experiment, const Inputs& inputs, Cluster* cluster, Folder when)
    : experiment_(experiment),
      inputs_(inputs),
      needs_folder_(when == Folder::kAlways || experiment.controls.out),
      catalog_(experiment.controls.plugin_dirs, experiment.controls.in_process),
      journal_(about_run(experiment, inputs),
               [this, when] {
                 return needs_folder_ || when != Folder::kNever ? make_folder() : std::nullopt;
               }),
      selector_(catalog_, journal_, cluster),
      benchmark_(experiment, selector_, inputs.folder.has_value()) {
  if (experiment.controls.out) refuse_used_folder(*experiment.controls.out);
}

Search::Search(const Experiment& experiment, const Inputs& inputs, Cluster* cluster,
               const fs::path& folder, Journal journal)
    : experiment_(experiment),
      inputs_(inputs),
      folder_(folder),
      needs_folder_(true),
      catalog_(experiment.controls.plugin_dirs, experiment.controls.in_process),
      journal_(std::move(journal)),
      selector_(catalog_, journal_, cluster),
      benchmark_(experiment, selector_, false) {}

std::optional<fs::path> Search::make_folder() {
  try {
    const std::string day = journal_.about().at("started").get<std::string>().substr(0, 10);
    const auto& out = experiment_.controls.out;
    if (out) refuse_used_folder(*out);
    const fs::path folder =
        out ? *out : make_new_folder("runs", day + "-" + slug(experiment_.name));
    store_inputs(folder, inputs_);
    folder_ = folder;
  } catch (const fs::filesystem_error& error) {
    const std::string cause = fmt::format("cannot make the run folder {}: {}",
                                          error.path1().string(), error.code().message());
    if (needs_folder_) throw BadInput(cause + "; name another with --out");
    note("warning: " + cause + ". The search goes on, but cannot be resumed.");
  }
  if (folder_ && !needs_folder_) note(fmt::format("Keeping this search in {}.", folder_->string()));
  return folder_;
}

Results Search::run() {
  const double seconds = benchmark_.seconds();
  if (seconds > kDay && !journal_.is_resumed()) {
    note(
        fmt::format("warning: this search will take about {} here. Ctrl-C stops it, and `slimelab "
                    "resume` goes on from there.",
                    duration_text(seconds)));
  }
  catch_interrupts();
  if (needs_folder_ || seconds > kLongSeconds) journal_.commit();

  record_ = {SLIMELAB_VERSION,
             experiment_.name,
             experiment_.description,
             journal_.about().at("started"),
             "",
             this_machine(),
             manifest_of(inputs_),
             {}};
  const Results results{experiment_, record_, outcomes_};
  try {
    outcomes_ = benchmark_.run();
    for (const CaseOutcome& outcome : outcomes_) record_.cases.push_back(outcome.record);
    if (results.is_partial() || folder_) journal_.commit();
    if (results.is_partial() || !folder_) return results;

    write_file(*folder_ / kHitsFile, [&](std::ostream& out) { write_all_hits(out, results); });
    write_file(*folder_ / kReportFile, report_page(experiment_, record_));
    store_record(*folder_, record_);  // last, as it marks the run as finished
    return results;
  } catch (const BadInput&) {
    throw;
  } catch (const std::exception&) {
    note_how_to_resume();
    throw;
  }
}

void Search::note_how_to_resume() const {
  if (folder_) note("To go on from here, run: slimelab resume " + shell_word(*folder_));
}

int Search::conclude() const {
  std::cout.flush();
  note_problems(record_);
  if (outcomes_.back().is_partial) {
    note("Interrupted, so the results are partial.");
    note_how_to_resume();
    return kInterrupted;
  }
  if (folder_)
    note("Wrote " + (*folder_ / kReportFile).string() + ", with the record and the hits.");
  bool went_well = true;
  bool some_failed = false;
  for (const CaseRecord& case_record : record_.cases) {
    went_well = went_well && case_record.went_well();
    for (const ScannerResult& result : case_record.results)
      some_failed |= result.status == Status::kFailed;
  }
  if (some_failed) note_how_to_resume();
  return went_well ? kDone : kFailed;
}

Value lasting_flags(Value flags) {
  std::erase_if(flags.items, [](const Value& flag) { return is_control(flag.key); });
  return flags;
}

int search_and_print(const Experiment& experiment, const Inputs& inputs) {
  MpiSession mpi(experiment.controls);
  if (mpi.has_served()) return kDone;
  for (const std::string& line : experiment.notes) note(line);

  Search search(experiment, inputs, mpi.cluster(),
                inputs.command == "run" ? Search::Folder::kAlways : Search::Folder::kIfItLasts);
  if (experiment.controls.dry_run) {
    print_estimates(experiment, search.benchmark(), experiment.controls.format);
    return kDone;
  }
  print_results(search.run(), experiment.controls.format);
  return search.conclude();
}

int search_by_flags(const std::string& command, const Value& flags) {
  Value settings = flags;
  if (command == "farm") settings.set({.kind = Value::Kind::kMap, .key = "farm"});
  Inputs inputs{command, yaml_text(lasting_flags(settings)), "", {}, fs::path()};
  Experiment experiment = read_experiment(settings, {.kind = Value::Kind::kMap}, inputs);
  if (experiment.name.empty()) experiment.name = command;
  return search_and_print(experiment, inputs);
}

}  // namespace slimelab::host
