// What lets a run be resumed: which parts of each scan are done, and the hits that they gave.
//
// To resume, the run is simply started again. Each scan first takes its hits from the checkpoint
// and then runs only the parts that are missing, so nothing else needs to be stored.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "answer/packed_hits.hpp"
#include "plugin/catalog.hpp"
#include "schedule/part_set.hpp"

namespace slimelab::host {

/// What one or more scans have cost.
struct Timings {
  double setup = 0, wall = 0, device = 0, total = 0;
  Figures figures;
  double busy = 0, cpu = 0;  ///< inside the plugin, over all threads

  void add(const Timings& other) {
    setup += other.setup;
    wall += other.wall;
    device += other.device;
    total += other.total;
    busy += other.busy;
    cpu += other.cpu;
    for (const auto& [name, figure] : other.figures) merge(figures, name, figure);
  }
};

/// The searches of a round that has repeated a short one. Only the first has its scans kept.
struct Repeats {
  Timings sum;
  uint32_t searches = 0;
};

/// How far one query has come with one scanner.
struct ScanState {
  PartSet done;
  uint64_t listed = 0, counted = 0;  ///< hits of the parts that are done
  Timings timings;
  std::string hardware;
  uint32_t threads = 0;  ///< of all workers; a GPU has one
};

/// A plugin as a run uses it.
struct UsedPlugin {
  const Plugin& plugin;
  bool is_named_by_path;
  std::string name;  ///< in the checkpoint
  std::string hash;
};

/// This one keeps nothing, and serves scans that are too short for that. Journal keeps them.
class Checkpoint {
 public:
  using TakeHits = std::function<void(PackedHits)>;

  virtual ~Checkpoint() = default;

  virtual bool is_resumed() const { return false; }

  /// How many parts of a scan an earlier process has done, if it began that scan.
  virtual std::optional<uint64_t> parts_done(const std::string& /*key*/) const { return {}; }

  /// The hash that a plugin had when an earlier process began to use it for this run.
  virtual std::optional<std::string> first_build(const UsedPlugin& /*used*/) const { return {}; }

  /// Makes this the plugin's first build, unless it has one. A copy of the file may be kept.
  virtual void pin(const UsedPlugin& /*used*/) {}

  /// Whether it has a copy of the library that the plugin was when the run began.
  virtual bool has_copy_of(const UsedPlugin& /*used*/) const { return false; }

  /// Makes `key` the current scan. Keep the state up to date: it may be stored at any call until
  /// the next begin().
  virtual ScanState& begin(const std::string& /*key*/) { return state_ = {}; }

  /// Gives `take` the hits that an earlier process has stored for it.
  virtual void take_stored_hits(const TakeHits& /*take*/) {}

  /// Hits of the current scan. They count once their batch is in its `done`.
  virtual void add_hits(uint64_t /*batch*/, const PackedHits& /*hits*/) {}

  virtual void keep_repeats(const std::string& /*round*/, const Repeats& /*repeats*/) {}
  virtual std::optional<Repeats> repeats_of(const std::string& /*round*/) const { return {}; }

  /// Keeps a choice, and returns it. If an earlier process has made it, that one stands.
  virtual bool settle(const std::string& /*name*/, bool choice) { return choice; }
  virtual bool is_settled(const std::string& /*name*/) const { return false; }

  virtual void commit_if_due() {}

 protected:
  ScanState state_;
};

}  // namespace slimelab::host
