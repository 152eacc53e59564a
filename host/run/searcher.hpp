// Runs queries for one contender in one round: picks the scanner, keeps the journal, checks every
// hit, and adds up the time.
#pragma once

#include <functional>

#include "record/record.hpp"
#include "run/bench.hpp"
#include "run/inspection.hpp"

namespace slimelab {

/// Where the checked results of a query go.
struct Collector {
  std::function<void(const Hit&)> take;
  std::function<void(uint64_t)> count = nullptr;  ///< for a query that only counts
  std::function<int32_t()> threshold = nullptr;   ///< if it rises as hits come in
};

/// What a round has used and found, beside the answer.
struct Effort {
  Tally tally;
  bool resumed = false;
  uint64_t parts = 0, parts_run = 0;
  double anchors = 0;
  std::vector<PluginRecord> plugins;
  Rejections rejections;
};

class Searcher {
 public:
  /// `round` names this case, contender and round in the journal.
  Searcher(Bench& bench, const Case& one, const Contender& contender, std::string round)
      : bench_(bench), case_(one), contender_(contender), round_(std::move(round)) {}

  /// The estimated seconds of a query, or infinity if the contender declines it.
  double cost(const Query& query);

  void scan(const Query& query, const Collector& collector);

  const Effort& effort() const { return effort_; }

 private:
  class Scan;

  std::string key_of(const Setup& setup, const Query& query) const;
  void scan_planned(const Setup& setup, const PlannedQuery& planned, const Collector& collector);
  void account(const Setup& setup, const ScanState& state);

  Bench& bench_;
  const Case& case_;
  const Contender& contender_;
  std::string round_;
  Effort effort_;
  std::map<std::string, int> times_scanned_;
};

}  // namespace slimelab
