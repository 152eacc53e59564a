#include "record/run_folder.hpp"

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "experiment/yaml.hpp"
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

/// What a run folder could not give back is refused now, and not when the run is to be resumed.
void refuse_unless_readable(const Inputs& inputs, const RunStart& start) {
  const auto refuse = [](const std::string& cause) {
    throw BadInput("a run folder could not hold this search: " + cause);
  };
  try {
    for (const std::string* text : {&inputs.experiment, &inputs.overrides}) {
      if (text->size() > kLargestExperimentFile) throw BadInput("they are over the limit of 1 MiB");
      parse_yaml(decode(*text, "flags"), "flags");
    }
  } catch (const BadInput& error) {
    refuse(std::string("its flags cannot be read back (") + error.what() +
           "); give long lists in files");
  }
  size_t bytes = 0;
  for (const auto& [name, content] : inputs.files) bytes += content.size();
  if (bytes > kLargestStoredInputs)
    refuse(fmt::format("its files are over the limit of {} MiB", kLargestStoredInputs / kMebibyte));
  for (const auto* paths : {&start.plugin_dirs, &start.libraries}) {
    for (const std::string& path : *paths) {
      if (!is_utf8(path))
        refuse(fmt::format("the path {} is not UTF-8; rename it", in_quotes(path)));
    }
  }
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
  if (experiment.controls.out) refuse_used_folder(*experiment.controls.out);
  if (may_be_kept()) refuse_unless_readable(inputs, journal_.start());
  if (is_required_) return;
  journal_.make_optional([this, &context](const std::string& cause) {
    remove();
    note(context, warning(cause + ". The search goes on, but cannot be resumed."));
  });
}

RunFolder::~RunFolder() {
  if (!journal_.is_stored()) remove();
}

void RunFolder::remove() {
  if (!path_) return;
  // It was empty or absent before, and can be neither resumed nor, as it is, used again.
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(*path_, ignored)) fs::remove_all(entry, ignored);
  if (!was_there_) fs::remove(*path_, ignored);
  path_.reset();
}

std::optional<fs::path> RunFolder::make(const Experiment& experiment, const Inputs& inputs,
                                        const fs::path& parent, const Context& context) {
  try {
    const std::string day = journal_.start().started.substr(0, 10);
    const auto& out = experiment.controls.out;
    if (out) refuse_used_folder(*out);
    was_there_ = out && exists(*out);
    const fs::path folder = out ? *out : make_new_folder(parent, day + "-" + slug(experiment.name));
    create_directories(folder);
    path_ = folder;
  } catch (const fs::filesystem_error& error) {
    const std::string cause = fmt::format("cannot make the run folder {}: {}",
                                          error.path1().string(), error.code().message());
    if (is_required_) throw BadInput(cause, "name another with " + key_ref("out"));
    note(context, warning(cause + ". The search goes on, but cannot be resumed."));
  }
  if (path_) store_inputs(*path_, inputs);
  if (path_ && !is_required_)
    note(context, fmt::format("Keeping this search in {}.", path_->string()));
  return path_;
}

}  // namespace slimelab::host
