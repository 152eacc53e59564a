// The plugins and their workers. An engine serves one call at a time, and stays warm for the next.
#pragma once

#include "engine/worker_cache.hpp"
#include "workers/worker_inspector.hpp"

namespace slimelab::host {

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

  /// Starts a worker for the CPU, one for each GPU, or one on each rank.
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
