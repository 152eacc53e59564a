// The sources of plugins that an archive entry keeps, and their builds for a replay.
#pragma once

#include "record/journal.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// A plugin's project, read into memory.
struct SourceTree {
  /// Leaves out hidden files, links, libraries, build folders and runs. Throws BadInput if the
  /// folder has neither a CMake project nor a script, or is too large.
  explicit SourceTree(const fs::path& folder);
  explicit SourceTree(const Script& script) : files(script.files) {}

  std::map<std::string, std::string> files;  ///< bytes by relative path
  std::vector<fs::path> build_folders{};
  fs::file_time_type last_change = fs::file_time_type::min();  ///< of a file that is compiled

  std::string hash() const;
  void store(const fs::path& folder) const;
};

/// A place in a run folder for the source of that name, which none of the record's has.
std::string path_for_source(const std::string& name, const Record& record);

/// Writes the scripts that a run has used to its folder, and adds them to the record's sources.
void store_scripts(const fs::path& folder, const Journal& journal, Record& record);

/// One that an entry keeps. Throws BadInput if it was edited.
SourceTree stored_source(const fs::path& entry, const Source& source);

/// What a record is to say of a project. It warns unless one of the run's plugins is a script of
/// the project, or lies in its build folder and is newer than all its sources.
Source describe_source(const fs::path& folder, const SourceTree& tree, const Record& record,
                       const Context& context);

/// The libraries built from an entry's sources. They are removed with this.
class SourceBuilds {
 public:
  SourceBuilds() = default;
  SourceBuilds(const SourceBuilds&) = delete;
  SourceBuilds& operator=(const SourceBuilds&) = delete;
  ~SourceBuilds();

  /// Runs the source's own build, on a copy away from all other files. Returns the last lines of
  /// its output if it fails, and then adds nothing.
  std::optional<std::string> build(const SourceTree& tree, const Source& source,
                                   const Context& context);

  /// The folders that hold the libraries.
  const std::vector<fs::path>& folders() const { return folders_; }

  /// The new build of the library that had this hash, or nothing.
  std::optional<fs::path> in_place_of(const std::string& hash) const;

 private:
  std::vector<fs::path> temporary_, folders_;
  std::map<std::string, fs::path> by_old_hash_;
};

}  // namespace slimelab::host
