#include "record/run_folder.hpp"

#include <fmt/format.h>

#include "record/folder.hpp"

namespace slimelab::host {
namespace {

RunStart start_of(const Experiment& experiment, const Inputs& inputs) {
  RunStart start{manifest_of(inputs), experiment.name, now_text(), experiment.controls.format};
  for (const fs::path& folder : experiment.controls.plugin_dirs)
    start.plugin_dirs.push_back(absolute(folder));
  for (const Case& this_case : experiment.cases) {
    for (const ScannerRequest& scanner : this_case.scanners) {
      start.libraries.push_back(scanner.library.empty() ? "" : absolute(scanner.library));
    }
  }
  return start;
}

}  // namespace

RunFolder::RunFolder(const Experiment& experiment, const Inputs& inputs, const Fallback& fallback,
                     const Context& context)
    : is_required_(experiment.controls.out || (fallback.parent && !fallback.only_if_it_lasts)),
      journal_(
          start_of(experiment, inputs), !is_required_ && !fallback.parent
                                            ? Journal::MakeFolder()
                                            : [&, parent = fallback.parent.value_or("")] {
                                                return make(experiment, inputs, parent, context);
                                              }) {
  if (!experiment.controls.out) return;
  refuse_used_folder(*experiment.controls.out);
  if (std::max(inputs.experiment.size(), inputs.overrides.size()) > kLargestExperimentFile) {
    throw BadInput(
        "the settings are too long for a run folder to read back; give long lists of seeds in a "
        "file");
  }
}

std::optional<fs::path> RunFolder::make(const Experiment& experiment, const Inputs& inputs,
                                        const fs::path& parent, const Context& context) {
  try {
    const std::string day = journal_.start().started.substr(0, 10);
    const auto& out = experiment.controls.out;
    if (out) refuse_used_folder(*out);
    const fs::path folder = out ? *out : make_new_folder(parent, day + "-" + slug(experiment.name));
    store_inputs(folder, inputs);
    path_ = folder;
  } catch (const fs::filesystem_error& error) {
    const std::string cause = fmt::format("cannot make the run folder {}: {}",
                                          error.path1().string(), error.code().message());
    if (is_required_) throw BadInput(cause + "; name another with --out");
    note(context, "warning: " + cause + ". The search goes on, but cannot be resumed.");
  }
  if (path_ && !is_required_)
    note(context, fmt::format("Keeping this search in {}.", path_->string()));
  return path_;
}

}  // namespace slimelab::host
