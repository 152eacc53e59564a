#include "record/sources.hpp"

#include <fmt/format.h>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "record/folder.hpp"
#include "record/journal.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {
namespace {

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
    if (entry.is_regular_file() && entry.path().extension() == source_of(entry).ending)
      libraries.push_back(entry.path());
  }
  return libraries;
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
  if (!is_regular_file(folder / "CMakeLists.txt"))
    refuse("{} has no CMakeLists.txt; name the folder of a plugin's project", folder.string());
  size_t bytes = 0;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const fs::path& path = entry->path();
    const bool is_left_out =
        path.filename().string().starts_with('.') || entry->is_symlink() || is_built(path);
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

SourceTree stored_source(const fs::path& entry, const Source& source) {
  SourceTree tree(file_inside(entry, fs::path(source.path) / "CMakeLists.txt").parent_path());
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
  tree.store(top / "source");  // a build may write to its source

  note(context,
       fmt::format("Building {}{}.", source.path,
                   source.commit.empty() ? ""
                                         : ", of commit " + source.commit.substr(0, 12) +
                                               (source.has_changes ? " with changes" : "")));
  ProgramResult step = run_program({"cmake", "-S", top / "source", "-B", top / "build",
                                    "-DCMAKE_PREFIX_PATH=" + installation_root().string()},
                                   context);
  if (step.has_succeeded)
    step = run_program({"cmake", "--build", top / "build", "-j", std::to_string(usable_cores())},
                       context);
  if (!step.has_succeeded) {
    const std::vector<std::string> lines = split(step.output, "\n");
    return "\n  " +
           joined({lines.end() - std::min<ptrdiff_t>(std::ssize(lines), 12), lines.end()}, "\n  ");
  }
  for (const fs::path& library : libraries_below(top / "build")) {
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
