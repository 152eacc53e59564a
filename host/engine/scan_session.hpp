// Runs the queries of one scanner in one round: picks the plugin, keeps the checkpoint, verifies
// every hit, and adds up the time.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "answer/answer.hpp"
#include "answer/hit_verifier.hpp"
#include "engine/checkpoint.hpp"
#include "engine/engine.hpp"
#include "schedule/coverage.hpp"
#include "schedule/hit_intake.hpp"
#include "schedule/scanner_selector.hpp"
#include "search/query_runner.hpp"

namespace slimelab::host {

/// A plugin that has run.
struct PluginRecord {
  std::string name, device, version, file, hash, build;
  std::map<std::string, std::string> options;
  std::string hardware;  ///< the GPU; empty for the CPU
  uint32_t lanes = 0;    ///< threads or GPUs
};

/// What a round has used and found, beside the answer.
struct RoundStats {
  Timings timings;
  bool resumed = false;  ///< in the middle of a scan
  bool has_stored_parts = false;
  uint64_t parts = 0, parts_run = 0;
  double anchors = 0;
  std::vector<double> covered;  ///< by each query: the anchors that are done, times its stencils
  std::vector<NewBest> bests;
  std::vector<PluginRecord> plugins;  ///< in the order of their last use
  std::optional<GpuRecord> gpu;
  RejectedHits rejected;
};

struct Round {
  std::string name;  ///< of its case, scanner and number, in the checkpoint
  ScannerSpec spec;
  const Resources& resources;
  Rule rule;
  uint64_t sample = 0;  ///< run only so many parts of each query; 0 for all
  CountBy count_by = CountBy::kNothing;
  std::optional<uint32_t> first_core{};  ///< see Prepare
  double stop_after = INFINITY;          ///< seconds of searching, without set-up

  /// In its place once a best effort has run out, if an exact scanner may then go on.
  std::optional<double> stop_after_if_exact{};
};

class ScanSession : public QueryRunner {
 public:
  ScanSession(Engine& engine, Checkpoint& checkpoint, Round round)
      : engine_(engine), checkpoint_(checkpoint), round_(std::move(round)) {}

  double cost(const Query& query) override;
  void expect(const Query& query) override;

  /// Beside that, throws Declined, Unavailable or ScannerError.
  void scan(const Query& query, const HitSink& sink) override;

  bool is_best_effort() const override { return round_.spec.is_best_effort; }
  bool turn_exact() override;
  void heed_stop() override { intake_->heed_stop(); }

  /// How scan() would answer the query. It throws as that does.
  ScanPlan plan(const Query& query, const ScannerSelector::IsBegun& is_begun = nullptr);

  /// Call it with the finished answer, which may show hits that were reported twice.
  void finish(const Answer& answer);

  const RoundStats& stats() const { return stats_; }

 private:
  class Scan;

  struct SetUpFailed : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  ScannerSelector selector(const Capacity& capacity) {
    return {engine_.catalog(), round_.spec, capacity, round_.count_by};
  }

  Query under_rule(Query query) const {
    query.seeds = query.seeds.under(round_.rule);
    return query;
  }

  Capacity capacity() const {
    Capacity all = engine_.capacity(round_.resources);
    if (expected_device_) all.started.insert(*expected_device_);
    return all;
  }

  uint32_t own_threads() const { return engine_.own_threads(round_.resources); }
  UsedPlugin use_of(const Plugin& plugin) const;
  bool has_changed(const Plugin& plugin) const {
    const UsedPlugin used = use_of(plugin);
    return checkpoint_.first_build(used).value_or(used.hash) != used.hash;
  }

  void pin(const Plugin& plugin);
  std::string key_of(const ScannerConfig& config, const Query& query);
  ScanPlan plan_on_cpu(Query query, uint32_t first_stencil, const SetUpFailed& failure,
                       const ScannerSelector::IsBegun& is_begun);
  PartScheduler& set_up(const ScannerConfig& config, const PlannedQuery& planned, uint64_t parts);
  void scan_planned(const ScanPlan& chosen, const PlannedQuery& planned, const HitSink& sink);
  void account(const ScannerConfig& config, const ScanState& state);

  Engine& engine_;
  Checkpoint& checkpoint_;
  Round round_;
  RoundStats stats_;
  GpuState gpu_;
  HitIntake* intake_ = nullptr;  ///< of the scan that is under way
  double seconds_spent_ = 0;     ///< of Round::stop_after
  std::map<std::string, int> times_scanned_;
  Seeds keyed_seeds_;  ///< of the last key; a long list takes a while to spell
  std::string seeds_key_;
  std::optional<std::string> expected_device_;
  bool may_have_repeats_ = false;
};

}  // namespace slimelab::host
