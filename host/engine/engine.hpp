// The plugins and their workers. An engine serves one call at a time, and stays warm for the next.
#pragma once

#include <functional>
#include <list>
#include <set>

#include "engine/part_scheduler.hpp"
#include "schedule/resources.hpp"
#include "schedule/scanner_spec.hpp"
#include "workers/worker_inspector.hpp"

namespace slimelab::host {

// Workers that wait for their next scan, with their scanner set up and CUDA started.

class WorkerCache {
 public:
  /// The workers of a scanner, or null.
  PartScheduler* find(const ScannerConfig& config, const Resources& resources) {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
      return entry.config == config && entry.resources == resources;
    });
    if (found == entries_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found);
    found->is_of_this_call = true;
    return &found->scheduler;
  }

  PartScheduler& add(const ScannerConfig& config, const Resources& resources,
                     PartScheduler scheduler) {
    entries_.push_front({config, resources, std::move(scheduler)});
    return entries_.front().scheduler;
  }

  void dismiss(const PartScheduler& scheduler) {
    entries_.remove_if([&](const Entry& entry) { return &entry.scheduler == &scheduler; });
  }

  /// Of the workers that the current call has used, ends those for which `is_wanted` does not hold.
  void keep_only(const std::function<bool(const ScannerConfig&, const Resources&)>& is_wanted) {
    entries_.remove_if([&](const Entry& entry) {
      return entry.is_of_this_call && !is_wanted(entry.config, entry.resources);
    });
  }

  /// Between calls: ends the workers of all but the scanners that were used last, and forgets any
  /// that have died.
  void tidy() {
    entries_.remove_if([](Entry& entry) { return !entry.scheduler.is_alive(); });
    while (entries_.size() > kMostKept) entries_.pop_back();
    for (Entry& entry : entries_) entry.is_of_this_call = false;
  }

  /// The scanners that have workers on a device.
  uint32_t count_on(const std::string& device) const {
    return std::ranges::count_if(
        entries_, [&](const Entry& entry) { return entry.config.plugin->info.device == device; });
  }

  std::set<std::string> devices() const {
    std::set<std::string> names;
    for (const Entry& entry : entries_) names.insert(entry.config.plugin->info.device);
    return names;
  }

  void end_workers_on(const std::string& device) {
    entries_.remove_if(
        [&](const Entry& entry) { return entry.config.plugin->info.device == device; });
  }

 private:
  static constexpr size_t kMostKept = 8;

  struct Entry {
    ScannerConfig config;
    Resources resources;
    PartScheduler scheduler;
    bool is_of_this_call = true;
  };

  std::list<Entry> entries_;  ///< the last one used comes first
};

class Cluster;

class Engine {
 public:
  /// `cluster` is null without MPI, and otherwise outlives the engine.
  Engine(std::vector<fs::path> plugin_files, bool in_process, Cluster* cluster = nullptr);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Whether a new engine with these arguments would behave like this one.
  bool can_serve(const std::vector<fs::path>& plugin_files, bool in_process) const;

  /// Begins a call or, with an empty context, ends it.
  void serve(Context context);

  const Context& context() const { return context_; }
  Catalog& catalog() { return catalog_; }
  WorkerCache& workers() { return workers_; }

  /// How long a plugin may take to describe itself or to plan.
  void set_time_limit(double seconds) { inspector_.set_time_limit(seconds); }

  /// Notes a line, unless this call has done so before.
  void note_once(const Message& message);

  /// For the rest of this call, the device `auto` means the CPU.
  void give_up_gpu() { has_given_up_gpu_ = true; }

  /// The threads that the resources allow on this rank.
  uint32_t own_threads(const Resources& resources) const;

  /// It has the pace that the call began with, so that its choices do not change on the way.
  Capacity capacity(const Resources& resources) const;

  const Pace& pace() const { return pace_; }

  /// As Pace::learn(), for later calls and later processes. Only what is built in is taken to be
  /// priced with care.
  void learn_pace(const Plugin& plugin, double planned, double real);

  /// Starts a worker for the CPU, one for each GPU, or one on each rank. A script gets one for each
  /// thread.
  PartScheduler start_workers(const ScannerConfig& config, const Resources& resources);

  /// The same, but kept in workers(), started only if none are there, and prepared for a sample of
  /// the query's `parts`.
  PartScheduler& prepared_workers(const ScannerConfig& config, const Resources& resources,
                                  Prepare asked, uint64_t parts);

 private:
  bool in_process_;
  Cluster* cluster_;
  Context context_;
  WorkerInspector inspector_;
  Catalog catalog_;
  WorkerCache workers_;
  std::set<std::string> noted_;
  bool has_given_up_gpu_ = false;
  Pace pace_, learnt_pace_;
};

}  // namespace slimelab::host
