// Runs queries for one contender in one round: picks the scanner, keeps the journal, checks every
// hit, and adds up the time.
#pragma once

#include <functional>

#include "answer/hit_verifier.hpp"
#include "engine/scanner_selector.hpp"
#include "record/record.hpp"
#include "search/query_runner.hpp"

namespace slimelab::host {

/// What a round has used and found, beside the answer.
struct RoundStats {
  Timings timings;
  bool resumed = false;
  uint64_t parts = 0, parts_run = 0;
  double anchors = 0;
  std::vector<PluginRecord> plugins;
  RejectedHits rejected;
};

class ScanSession : public QueryRunner {
 public:
  /// `round` names this case, contender and round in the journal.
  ScanSession(ScannerSelector& selector, const Case& this_case, const ScannerSpec& spec,
              std::string round)
      : selector_(selector), case_(this_case), spec_(spec), round_(std::move(round)) {}

  double cost(const Query& query) override;
  void scan(const Query& query, const HitSink& sink) override;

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
