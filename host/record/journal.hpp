// The journal of a run: which parts of each scan are done, and the hits that they gave.
//
// To resume, the run is simply started again. Each scan first takes its hits from the journal and
// then runs only the parts that are missing, so nothing else needs to be stored.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/files.hpp"
#include "base/stopwatch.hpp"
#include "engine/part_scheduler.hpp"

namespace SQLite {
class Database;
class Exception;
}  // namespace SQLite

namespace slimelab::host {

/// What one or more scans have cost.
struct Timings {
  double setup = 0, wall = 0, device = 0, total = 0;
  Figures figures;
};

/// How far one query has come with one scanner.
struct ScanState {
  PartSet done;
  uint64_t listed = 0, counted = 0;  ///< hits of the parts that are done
  Timings timings;
  std::string hardware;
  uint32_t lanes = 0;
};

class Journal {
 public:
  static constexpr const char* kFileName = "journal.sqlite";
  static constexpr int64_t kFormat = 1;

  /// A journal that keeps nothing.
  Journal();

  /// A new journal. It stays in memory until the first commit(), which a short run never needs.
  /// That calls `make_folder`, which returns nothing if the run is to go on without a folder.
  Journal(Json about, std::function<std::optional<fs::path>()> make_folder);

  /// Opens and locks the journal of an earlier run.
  explicit Journal(const fs::path& folder);
  Journal(Journal&&) noexcept;
  ~Journal();

  /// What the run was started with.
  const Json& about() const { return about_; }
  bool is_resumed() const { return is_resumed_; }

  /// Notes a plugin's hash, and refuses one that differs from what the run has used so far.
  void pin(const std::string& plugin, const std::string& hash);

  bool has_scan(const std::string& key) const;

  /// Makes `key` the current scan, and gives its stored hits to `take`. Keep the state up to date:
  /// it is stored with every commit until the next begin().
  ScanState& begin(const std::string& key, const std::function<void(std::span<const Hit>)>& take);

  /// Hits of the current scan. They count once their batch is in its `done`.
  void add_hits(uint64_t batch, std::span<const Hit> hits);

  void commit_if_due();
  void commit();

 private:
  struct PendingHits {
    std::string scan;
    int64_t batch;
    std::string bytes;
  };

  void open(const fs::path& folder, int flags);
  void create(const fs::path& folder);
  void take_stored_hits(const std::function<void(std::span<const Hit>)>& take);
  void write_pending();
  void put(const std::string& key, const Json& value) const;
  std::optional<Json> get(const std::string& key) const;
  [[noreturn]] void damaged(std::string_view how) const;
  [[noreturn]] void explain(const SQLite::Exception& error) const;

  Json about_;
  std::function<std::optional<fs::path>()> make_folder_;
  fs::path file_;
  std::unique_ptr<SQLite::Database> database_;
  bool is_resumed_ = false;

  std::string scan_;
  ScanState state_;
  std::map<std::string, Json> pending_facts_;
  std::vector<PendingHits> pending_hits_;
  size_t pending_bytes_ = 0;
  Stopwatch since_commit_;
};

}  // namespace slimelab::host
