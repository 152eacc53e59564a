// journal.sqlite: the checkpoint of a run, in its folder. docs/formats.md describes the file.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "base/files.hpp"
#include "base/stopwatch.hpp"
#include "engine/checkpoint.hpp"
#include "record/record.hpp"

namespace SQLite {
class Database;
class Exception;
}  // namespace SQLite

namespace slimelab::host {

/// What `resume` needs beside the folder's own files.
struct RunStart {
  Manifest inputs;
  std::string name, started, format;
  std::vector<std::string> plugin_dirs{};
  std::vector<std::string> libraries{};  ///< of each scanner of each case; empty for one with none
};

/// A plugin that is its own source, as it was when it ran.
struct Script {
  std::string scanner, file;
  std::map<std::string, std::string> files;  ///< as plugin_bytes() has them
};

class Journal : public Checkpoint {
 public:
  static constexpr const char* kFileName = "journal.sqlite";
  static constexpr int64_t kFormat = 2;

  /// Returns nothing if the run is to go on without a folder.
  using MakeFolder = std::function<std::optional<fs::path>()>;

  /// A new journal. It stays in memory until the first commit(), which a short run never needs, and
  /// which calls `make_folder`. If that is null, nothing is kept.
  Journal(RunStart start, MakeFolder make_folder);

  /// Opens and locks the journal of an earlier run.
  explicit Journal(const fs::path& folder);
  ~Journal() override;

  const RunStart& start() const { return start_; }
  bool keeps_nothing() const { return !database_ && !make_folder_; }

  /// Whether there is a file from which the run can be resumed.
  bool is_stored() const { return is_stored_; }

  void commit();

  /// From now on, a journal that cannot be written tells `give_up` why, and keeps nothing more.
  void make_optional(std::function<void(const std::string&)> give_up) {
    give_up_ = std::move(give_up);
  }

  /// The exports that `resume` has yet to write, each with the hash of its partial file if any.
  using OpenExports = std::map<std::string, std::string>;
  OpenExports open_exports() const;
  void keep_open_exports(const OpenExports& exports);

  /// Call it once every scan is done: no copy of a plugin is needed from then on.
  void stop_copying() { pending_copies_.clear(); }

  /// Those that this process has pinned, by their hashes.
  const std::map<std::string, Script>& scripts() const { return scripts_; }

  /// The hashes of all first builds.
  std::set<std::string> first_builds() const;

  bool is_resumed() const override { return is_resumed_; }

  std::optional<uint64_t> parts_done(const std::string& key) const override;
  std::optional<std::string> first_build(const UsedPlugin& used) const override;
  void pin(const UsedPlugin& used) override;
  bool has_copy_of(const UsedPlugin& used) const override;
  ScanState& begin(const std::string& key) override;
  void take_stored_hits(const TakeHits& take) override;
  void add_hits(uint64_t batch, const PackedHits& hits) override;
  void keep_repeats(const std::string& round, const Repeats& repeats) override;
  std::optional<Repeats> repeats_of(const std::string& round) const override;
  bool settle(const std::string& name, bool choice) override;
  bool is_settled(const std::string& name) const override {
    return get("choice " + name).has_value();
  }
  void commit_if_due() override;

 private:
  struct PendingHits {
    std::string scan;
    int64_t batch;
    std::string bytes;
  };

  void open(const fs::path& folder, int flags);
  void create(const fs::path& folder);
  void migrate_hits(int64_t format);

  void write_pending();
  void put(const std::string& key, const std::string& json) const;
  std::optional<std::string> get(const std::string& key) const;
  [[noreturn]] void damaged(std::string_view how) const;
  [[noreturn]] void explain(const SQLite::Exception& error) const;

  RunStart start_;
  MakeFolder make_folder_;
  std::function<void(const std::string&)> give_up_;
  fs::path file_;
  std::unique_ptr<SQLite::Database> database_;

  bool is_resumed_ = false, is_stored_ = false;

  std::set<std::string> pinned_;
  std::map<std::string, Script> scripts_;
  std::vector<UsedPlugin> pending_copies_;
  std::string scan_;

  std::map<std::string, std::string> pending_facts_;  ///< JSON by key
  std::vector<PendingHits> pending_hits_;
  size_t pending_bytes_ = 0;
  Stopwatch since_commit_;
};

// The libraries that an unfinished run has used, kept in its folder, so that it can be resumed
// after they have been built again or upgraded. They are code, and only `--trust` loads them.

fs::path plugin_copies_in(const fs::path& run_folder);

/// Those with the copies of what was found in plugin folders.
std::vector<fs::path> plugin_folders_in(const fs::path& run_folder);

/// Where the copy lies of a library that an experiment names by its path.
fs::path copy_of_library(const fs::path& run_folder, const fs::path& library);

}  // namespace slimelab::host
