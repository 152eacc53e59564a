#include "record/sources.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "record/folder.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {
namespace {

constexpr const char* kProjectFile = "CMakeLists.txt";
constexpr size_t kMostSourceFiles = 2000;
constexpr size_t kMostSourceBytes = 16 * kMebibyte;

bool is_built(const fs::path& file) {
  return file.extension() == ".so" || file.extension() == ".o" || file.extension() == ".a";
}

bool is_compiled(const fs::path& file) {
  const auto endings = {".c", ".cc", ".cpp", ".cu", ".h", ".hpp", ".cuh"};
  return std::ranges::count(endings, file.extension().string()) > 0;
}

std::vector<fs::path> libraries_below(const fs::path& folder) {
  std::vector<fs::path> libraries;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path().extension() == ".so")
      libraries.push_back(entry.path());
  }
  return libraries;
}

std::vector<fs::path> scripts_in(const fs::path& folder) {
  std::vector<fs::path> scripts;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder, missing)) {
    if (entry.is_regular_file() && source_of(entry).is_script) scripts.push_back(entry);
  }
  return scripts;
}

/// Returns the last lines of the output if it fails.
std::optional<std::string> build_project(const fs::path& source, const fs::path& build,
                                         const Context& context) {
  ProgramResult step = run_program(
      {"cmake", "-S", source, "-B", build, "-DCMAKE_PREFIX_PATH=" + installation_root().string()},
      context);
  if (step.has_succeeded)
    step = run_program({"cmake", "--build", build, "-j", std::to_string(usable_cores())}, context);
  if (step.has_succeeded) return std::nullopt;
  const std::vector<std::string> lines = split(step.output, "\n");
  return "\n  " +
         joined({lines.end() - std::min<ptrdiff_t>(std::ssize(lines), 12), lines.end()}, "\n  ");
}

void read_commit(const fs::path& folder, const SourceTree& tree, Source& source,
                 const Context& context) {
  const ProgramResult head =
      run_program({"git", "-C", folder, "rev-parse", "--verify", "HEAD"}, context);
  if (!head.has_succeeded) return;
  source.commit = trim(head.output);
  std::vector<std::string> status = {"git",    "--literal-pathspecs", "-C", folder,
                                     "status", "--porcelain",         "--"};
  for (const auto& [name, bytes] : tree.files) status.push_back(name);
  source.has_changes = !run_program(status, context).output.empty();
}

}  // namespace

SourceTree::SourceTree(const fs::path& folder) {
  if (!is_regular_file(folder / kProjectFile) && scripts_in(folder).empty())
    refuse("{} has no {} and no Python file; name the folder of a plugin's project",
           folder.string(), kProjectFile);
  size_t bytes = 0;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const fs::path& path = entry->path();
    const bool is_left_out = path.filename().string().starts_with('.') ||
                             path.filename() == "__pycache__" || entry->is_symlink() ||
                             is_built(path);
    const auto holds = [&](const char* file) {
      return !is_left_out && entry->is_directory() && exists(path / file);
    };
    const bool is_build = holds("CMakeCache.txt");
    if (is_build) build_folders.push_back(path);
    if (is_left_out || is_build || holds(kRecordFile) || holds(Journal::kFileName)) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      bytes += entry->file_size();
      if (bytes > kMostSourceBytes || files.size() == kMostSourceFiles) {
        refuse("{} is over the limit of {} files or {} MiB of source", folder.string(),
               grouped(kMostSourceFiles), kMostSourceBytes / kMebibyte);
      }
      files[path.lexically_relative(folder)] = read_file(path, kMostSourceBytes);
      if (is_compiled(path)) last_change = std::max(last_change, entry->last_write_time());
    }
  }
}

std::string SourceTree::hash() const {
  std::string listing;
  for (const auto& [name, bytes] : files) listing += fmt::format("{} {}\n", hash_of(bytes), name);
  return hash_of(listing);
}

void SourceTree::store(const fs::path& folder) const {
  for (const auto& [name, bytes] : files) {
    create_directories((folder / name).parent_path());
    write_file(folder / name, bytes);
  }
}

std::string path_for_source(const std::string& name, const Record& record) {
  const std::string stem = fs::path(kSourceFolder) / joined(mapped(split(name, "_"), slug), "_");
  std::string path = stem;
  for (int number = 2; std::ranges::count(record.sources, path, &Source::path) > 0; ++number)
    path = fmt::format("{}-{}", stem, number);
  return path;
}

void store_scripts(const fs::path& folder, const Journal& journal, Record& record) {
  for (const auto& [hash, script] : journal.scripts()) {
    const SourceTree tree(script);
    record.sources.push_back(
        {path_for_source(script.scanner, record), tree.hash(), "", false, {{hash, script.file}}});
    tree.store(folder / record.sources.back().path);
  }
}

SourceTree stored_source(const fs::path& entry, const Source& source) {
  const std::string script = source.builds.empty() ? "" : source.builds.begin()->second;
  const std::string file = source_of(script).is_script ? script : kProjectFile;
  SourceTree tree(file_inside(entry, fs::path(source.path) / file).parent_path());
  if (tree.hash() == source.hash) return tree;
  refuse("{} was edited after the run, so the record is not about it",
         (entry / source.path).string());
}

Source describe_source(const fs::path& folder, const SourceTree& tree, const Record& record,
                       const Context& context) {
  Source source{"", tree.hash(), "", false, {}};
  read_commit(folder, tree, source, context);
  const std::vector<PluginRecord> used = record.plugins();
  for (const fs::path& build : tree.build_folders) {
    for (const fs::path& library : libraries_below(build)) {
      const std::string hash = plugin_hash(library);
      if (std::ranges::count(used, hash, &PluginRecord::hash) > 0 &&
          last_write_time(library) >= tree.last_change)
        source.builds[hash] = library.filename();
    }
  }
  for (const fs::path& script : scripts_in(folder)) {
    if (const std::string hash = plugin_hash(script);
        std::ranges::count(used, hash, &PluginRecord::hash) > 0)
      source.builds[hash] = script.filename();
  }
  if (source.builds.empty() && !tree.files.contains(kProjectFile))
    refuse(
        "no scanner of this run is in {}, or it was edited since. The run keeps its own copy of "
        "each script",
        folder.string());
  if (source.builds.empty()) {
    note(context,
         warning(fmt::format("no plugin of this run is an up-to-date build inside {}, so that "
                             "may not be the source that ran.",
                             folder.string())));
  }
  return source;
}

SourceBuilds::~SourceBuilds() {
  std::error_code ignored;
  for (const fs::path& folder : temporary_) fs::remove_all(folder, ignored);
}

std::optional<std::string> SourceBuilds::build(const SourceTree& tree, const Source& source,
                                               const Context& context) {
  const fs::path top = temporary_.emplace_back(make_temporary_folder());
  const fs::path copy = top / "source" / fs::path(source.path).filename();
  tree.store(copy);  // a build may write to its source
  std::vector<fs::path> plugins = scripts_in(copy);
  std::erase_if(plugins, [&](const fs::path& script) {
    return std::ranges::none_of(
        source.builds, [&](const auto& build) { return build.second == script.filename(); });
  });
  if (tree.files.contains(kProjectFile)) {
    note(context,
         fmt::format("Building {}{}.", source.path,
                     source.commit.empty() ? ""
                                           : ", of commit " + source.commit.substr(0, 12) +
                                                 (source.has_changes ? " with changes" : "")));
    if (auto failure = build_project(copy, top / "build", context)) return failure;
    std::ranges::copy(libraries_below(top / "build"), std::back_inserter(plugins));
  }
  for (const fs::path& library : plugins) {
    folders_.push_back(library.parent_path());
    for (const auto& [hash, file] : source.builds) {
      if (file == library.filename()) by_old_hash_[hash] = library;
    }
  }
  return std::nullopt;
}

std::optional<fs::path> SourceBuilds::in_place_of(const std::string& hash) const {
  return by_old_hash_.contains(hash) ? std::optional(by_old_hash_.at(hash)) : std::nullopt;
}

}  // namespace slimelab::host
