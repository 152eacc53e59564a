// Runs queries for one contender in one round: picks the scanner, keeps the journal, checks every
// hit, and adds up the time.
#pragma once

#include <functional>

#include "answer/hit_verifier.hpp"
#include "engine/scanner_selector.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// Where the checked results of a query go.
struct HitSink {
  std::function<void(const Hit&)> take;
  std::function<void(uint64_t)> count = nullptr;  ///< for a query that only counts
  std::function<int32_t()> threshold = nullptr;   ///< if it rises as hits come in
};

/// What a round has used and found, beside the answer.
struct RoundStats {
  Timings timings;
  bool resumed = false;
  uint64_t parts = 0, parts_run = 0;
  double anchors = 0;
  std::vector<PluginRecord> plugins;
  RejectedHits rejected;
};

class ScanSession {
 public:
  /// `round` names this case, contender and round in the journal.
  ScanSession(ScannerSelector& selector, const Case& this_case, const ScannerSpec& spec,
              std::string round)
      : selector_(selector), case_(this_case), spec_(spec), round_(std::move(round)) {}

  /// The estimated seconds of a query, or infinity if the contender declines it.
  double cost(const Query& query);

  void scan(const Query& query, const HitSink& sink);

  const RoundStats& stats() const { return stats_; }

 private:
  class Scan;

  std::string key_of(const ScannerConfig& config, const Query& query) const;
  void scan_planned(const ScannerConfig& config, const PlannedQuery& planned, const HitSink& sink);
  void account(const ScannerConfig& config, const ScanState& state);

  ScannerSelector& selector_;
  const Case& case_;
  const ScannerSpec& spec_;
  std::string round_;
  RoundStats stats_;
  std::map<std::string, int> times_scanned_;
};

}  // namespace slimelab::host
