// The sources of plugins that an archive entry keeps, and their builds for a replay.
#pragma once

#include "record/record.hpp"

namespace slimelab::host {

/// A plugin's project, read into memory.
struct SourceTree {
  /// Leaves out hidden files, links, libraries, build folders and runs. Throws BadInput if the
  /// folder is no CMake project, or too large.
  explicit SourceTree(const fs::path& folder);

  std::map<std::string, std::string> files;  ///< bytes by relative path
  std::vector<fs::path> build_folders;
  fs::file_time_type last_change = fs::file_time_type::min();  ///< of a file that is compiled

  std::string hash() const;
  void store(const fs::path& folder) const;
};

/// One that an entry keeps. Throws BadInput if it was edited.
SourceTree stored_source(const fs::path& entry, const Source& source);

/// What a record is to say of a project. It warns unless one of the run's plugins lies in a build
/// folder of the project, and is newer than all its sources.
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
