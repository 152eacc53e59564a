#include "record/folder.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "experiment/yaml.hpp"
#include "os/files.hpp"
#include "record/migration.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace slimelab::host {
namespace {

/// A copy keeps its relative path where it can, so that the copied experiment runs as it stands.
std::string path_for_copy(const std::string& name, size_t index) {
  const auto reserved = {kExperimentFile, kQuestionsFile, kRecordFile,  kHitsFile,
                         kReportFile,     kAllHitsFile,   kTimingsFile, kCountsFile,
                         kSourceFolder,   "readme.md",    "files",      ".."};
  const fs::path path(name);
  const std::string top = lower(path.begin()->string());
  const bool can_stay = path.is_relative() && path == path.lexically_normal() &&
                        std::ranges::count(reserved, top) == 0 && !top.starts_with("journal.") &&
                        !top.starts_with("flag:") && !top.starts_with("save:") &&
                        !top.starts_with('.') && !top.ends_with(".part");
  return can_stay ? name : fmt::format("files/{}-{}", index, slug(path.filename()));
}

std::string read_unedited(const fs::path& folder, const std::string& name, const std::string& hash,
                          size_t limit) {
  const fs::path file = file_inside(folder, name);
  std::string bytes = read_file(file, limit);
  if (hash_of(bytes) == hash) return bytes;
  refuse(
      "{} was edited after the run, so the record is not about it. Restore it, or run the "
      "experiment anew with: slimelab run {}",
      file.string(), shell_word(folder / kExperimentFile));
}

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
  const auto cannot_hold = [](const std::string& cause) {
    throw BadInput("a run folder could not hold this search: " + cause);
  };
  try {
    for (const std::string* text : {&inputs.experiment, &inputs.overrides}) {
      if (text->size() > kLargestExperimentFile) throw BadInput("they are over the limit of 1 MiB");
      parse_yaml(decode(*text, "flags"), "flags");
    }
  } catch (const BadInput& error) {
    cannot_hold(std::string("its flags cannot be read back (") + error.what() +
                "); give long lists in files");
  }
  size_t bytes = 0;
  for (const auto& [name, content] : inputs.files) bytes += content.size();
  if (bytes > kLargestStoredInputs)
    cannot_hold(
        fmt::format("its files are over the limit of {} MiB", kLargestStoredInputs / kMebibyte));
  for (const auto* paths : {&start.plugin_dirs, &start.libraries}) {
    for (const std::string& path : *paths) {
      if (!is_utf8(path))
        cannot_hold(fmt::format("the path {} is not UTF-8; rename it", in_quotes(path)));
    }
  }
}

/// Throws BadInput unless `folder` is absent or empty, since a run overwrites nothing.
void refuse_used_folder(const fs::path& folder) {
  if (!exists(folder) || (is_directory(folder) && is_empty(folder))) return;
  refuse("{} already exists, and slimelab overwrites nothing; name a new folder", folder.string());
}

}  // namespace

fs::path make_new_folder(const fs::path& parent, const std::string& stem) {
  fs::create_directories(parent);
  for (int number = 1;; ++number) {
    fs::path folder = parent / (number == 1 ? stem : fmt::format("{}-{}", stem, number));
    if (fs::create_directory(folder)) return folder;
  }
}

std::string slug(const std::string& name) {
  std::string plain = lower(name.substr(0, 60));
  std::ranges::replace_if(
      plain, [](unsigned char c) { return !std::isalnum(c); }, ' ');
  const std::string words = joined(split(plain, " "), "-");
  return words.empty() ? "run" : words;
}

Manifest manifest_of(const Inputs& inputs) {
  Manifest manifest{
      inputs.command, hash_of(inputs.experiment), inputs.overrides, {}, hash_of(inputs.questions)};
  for (const auto& [name, bytes] : inputs.files) {
    manifest.files.push_back(
        {name, path_for_copy(name, manifest.files.size() + 1), hash_of(bytes)});
  }
  return manifest;
}

void store_inputs(const fs::path& folder, const Inputs& inputs) {
  fs::create_directories(folder);
  write_file(folder / kExperimentFile, inputs.experiment);
  write_file(folder / kQuestionsFile, inputs.questions);
  for (const StoredFile& file : manifest_of(inputs).files) {
    fs::create_directories((folder / file.path).parent_path());
    write_file(folder / file.path, inputs.files.at(file.name));
  }
}

Inputs load_inputs(const fs::path& folder, const Manifest& manifest) {
  if (manifest.reading > Manifest().reading)
    throw BadInput(folder.string() + " is of a newer format; upgrade slimelab");
  Inputs inputs{
      manifest.command,
      read_unedited(folder, kExperimentFile, manifest.experiment_hash, kLargestExperimentFile),
      manifest.overrides,
      {},
      std::nullopt};
  size_t room = kLargestStoredInputs;
  for (const StoredFile& file : manifest.files) {
    if (file.name.empty()) throw BadInput(folder.string() + " is damaged: a file has no name");
    room -= (inputs.files[file.name] = read_unedited(folder, file.path, file.hash, room)).size();
  }
  if (manifest.questions_hash.empty()) return migrated(std::move(inputs), manifest.reading, folder);
  inputs.questions =
      read_unedited(folder, kQuestionsFile, manifest.questions_hash, kLargestStoredInputs);
  return inputs;
}

void store_record(const fs::path& folder, Record record) {
  std::string text = record_text(record, true);
  if (text.size() >= kLargestRecord) {  // of very many wrong hits, only the numbers are kept
    for (CaseRecord& case_record : record.cases) {
      for (ScannerResult& result : case_record.results)
        result.difference.missing = result.difference.extra = {};
    }
    text = record_text(record, true);
  }
  write_file(folder / kRecordFile, text + '\n');
}

Record load_record(const fs::path& folder) {
  if (!exists(folder / kRecordFile)) {
    throw BadInput(
        exists(folder / kExperimentFile)
            ? fmt::format("the run in {} is not finished; try: slimelab resume {}", folder.string(),
                          shell_word(folder))
            : fmt::format("{} is not a run folder: it has no {}", folder.string(), kRecordFile));
  }
  const fs::path file = file_inside(folder, kRecordFile);
  return parse_record(decode(read_file(file, kLargestRecord), file), file);
}

fs::path hits_file_in(const fs::path& folder) {
  return file_inside(folder, exists(folder / kAllHitsFile) ? kAllHitsFile : kHitsFile);
}

fs::path file_inside(const fs::path& folder, const fs::path& name) {
  fs::path file = folder;
  for (const fs::path& step : name) {
    file /= step;
    if (name.is_absolute() || step == ".." || is_symlink(file)) {
      refuse("{} leads outside {} or through a link, so it is not read", in_quotes(name.string()),
             folder.string());
    }
  }
  if (!is_regular_file(file)) throw BadInput(file.string() + " is missing");
  return file;
}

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
