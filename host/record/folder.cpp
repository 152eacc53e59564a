#include "record/folder.hpp"
#include "base/hash.hpp"
#include "base/unicode.hpp"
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
  throw BadInput(
      fmt::format("{} was edited after the run, so the record is not about it. Restore "
                  "it, or run the experiment anew with: slimelab run {}",
                  file.string(), shell_word(folder / kExperimentFile)));
}

}  // namespace

void refuse_used_folder(const fs::path& folder) {
  if (!exists(folder) || (is_directory(folder) && is_empty(folder))) return;
  throw BadInput(fmt::format(
      "{} already exists, and slimelab overwrites nothing; name a new folder", folder.string()));
}

fs::path make_new_folder(const fs::path& parent, const std::string& stem) {
  fs::create_directories(parent);
  for (int number = 1;; ++number) {
    fs::path folder = parent / (number == 1 ? stem : fmt::format("{}-{}", stem, number));
    if (fs::create_directory(folder)) return folder;
  }
}

std::string slug(const std::string& name) {
  std::string plain = lower(name.substr(0, 60));
  std::replace_if(
      plain.begin(), plain.end(), [](unsigned char c) { return !std::isalnum(c); }, ' ');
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
      throw BadInput(fmt::format("{} leads outside {} or through a link, so it is not read",
                                 in_quotes(name.string()), folder.string()));
    }
  }
  if (!is_regular_file(file)) throw BadInput(file.string() + " is missing");
  return file;
}

}  // namespace slimelab::host
