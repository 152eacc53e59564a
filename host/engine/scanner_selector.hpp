// What all scans of a run share: the plugins, their workers and the journal.
#pragma once

#include <list>

#include "engine/part_scheduler.hpp"
#include "experiment/resolve_scanners.hpp"
#include "record/journal.hpp"

namespace slimelab::host {

/// A query, cut down to the features that a scanner has.
struct PlannedQuery {
  Query query;
  uint32_t first_stencil;  ///< the index of its stencils in the query that was asked
  Plan plan;
};

/// How a contender would answer a query.
struct ScanPlan {
  ScannerConfig config;
  std::vector<PlannedQuery> queries;
  double seconds;  ///< on this machine, with start-up
};

class ScannerSelector {
 public:
  ScannerSelector(Catalog& catalog, Journal& journal, Cluster* cluster)
      : catalog_(catalog), journal_(journal), cluster_(cluster) {}

  Catalog& catalog() { return catalog_; }
  Journal& journal() { return journal_; }

  /// The cheapest of the contender's setups that takes the query and can run here, or the one for
  /// which `is_begun` holds. Throws Declined, Unavailable or ScannerError if there is none.
  ScanPlan choose(const ScannerSpec& spec, const Resources& resources, const Query& query,
                  const std::function<bool(const ScanPlan&)>& is_begun = nullptr);

  /// The setup's workers. They are started on first use and then kept, with their set-up.
  PartScheduler& scheduler(const ScannerConfig& config, const Resources& resources);
  void dismiss(const PartScheduler& scheduler);

  /// Ends the workers that none of these contenders can use.
  void keep_teams_for(const std::vector<ScannerSpec>& specs, const Resources& resources);

  const std::string& hash_of_plugin(const Plugin& plugin);

 private:
  struct KeptTeam {
    ScannerConfig config;
    Resources resources;
    PartScheduler scheduler;
  };

  ScanPlan estimate(const ScannerConfig& config, const Resources& resources, const Query& query);
  double start_seconds(const std::string& device) const;

  Catalog& catalog_;
  Journal& journal_;
  Cluster* cluster_;
  std::list<KeptTeam> teams_;
  std::map<const Plugin*, std::string> hashes_;
};

}  // namespace slimelab::host
