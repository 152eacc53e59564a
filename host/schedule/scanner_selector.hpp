// Which plugin answers a query, where the user has left a choice of scanner or of device.
#pragma once

#include <exception>
#include <functional>
#include <set>

#include "schedule/resources.hpp"
#include "schedule/scanner_spec.hpp"

namespace slimelab::host {

/// A query, cut down to the features that a scanner has.
struct PlannedQuery {
  Query query;
  uint32_t first_stencil;  ///< the index of its stencils in the query that was asked
  Plan plan;
  CountBy count_by = CountBy::kNothing;  ///< if the scanner itself keeps the keys apart
};

/// How one plugin would answer a query.
struct ScanPlan {
  ScannerConfig config;
  std::vector<PlannedQuery> queries;
  double seconds = 0;  ///< on this machine, with start-up
  double start_seconds = 0;
  double card_slowness = 1;   ///< as the driver tells it, before the pace
  bool is_begun = false;      ///< by the run that is being resumed
  std::string why_not_gpu{};  ///< if one is there and would have been chosen
};

/// Makes one choice. Its arguments must outlive it.
class ScannerSelector {
 public:
  using IsBegun = std::function<bool(const ScanPlan&)>;

  ScannerSelector(Catalog& catalog, const ScannerSpec& spec, Capacity capacity,
                  CountBy count_by = CountBy::kNothing)
      : catalog_(catalog), spec_(spec), capacity_(std::move(capacity)), count_by_(count_by) {}

  /// The cheapest plan that can run here, unless `is_begun` holds for another. Throws Declined,
  /// Unavailable or ScannerError if there is none.
  ScanPlan pick(const Query& query, const IsBegun& is_begun = nullptr) &&;

  /// The seconds of that plan. It may be quicker to tell, as it needs no parts.
  double cost(const Query& query) &&;

 private:
  ScanPlan choose(const Query& query, const IsBegun& is_begun, bool needs_parts);
  bool may_stand_in(const DeviceKind& kind);
  std::vector<ScanPlan> candidates(const std::string& device, const Query& query,
                                   const IsBegun& is_begun);
  ScanPlan estimate(const ScannerConfig& config, const Query& query);
  void settle(ScanPlan& whole, bool needs_parts);
  double start_seconds(const DeviceKind& kind) const;
  bool attempt(const Plugin& plugin, const std::function<void()>& step);
  void keep_obstacle(const Plugin& plugin, const std::string& to_mend);
  [[noreturn]] void explain_failure() const;

  Catalog& catalog_;
  const ScannerSpec& spec_;
  Capacity capacity_;
  CountBy count_by_;  ///< of each query that counts
  std::set<std::string> declines_;
  std::string gpu_problem_;
  std::exception_ptr obstacle_;  ///< the last reason why a plugin cannot run here
};

}  // namespace slimelab::host
