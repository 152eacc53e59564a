#include "engine/scanner_selector.hpp"

#include <algorithm>
#include <tuple>

#include "base/system.hpp"
#include "base/text.hpp"

namespace slimelab::host {
namespace {

constexpr double kCudaStartSeconds = 0.8;

std::vector<PlannedQuery> cut_to_features(Query query, uint64_t features) {
  query.count_only = query.count_only && (features & kCount) != 0;
  if ((features & kManyStencils) != 0) return {{std::move(query), 0, {}}};
  std::vector<PlannedQuery> queries;
  const std::vector<Stencil> stencils = std::move(query.stencils);
  for (uint32_t index = 0; index < stencils.size(); ++index) {
    query.stencils = {stencils[index]};
    queries.push_back({query, index, {}});
  }
  return queries;
}

/// A scan that was begun goes on, whatever it costs: another scanner would cut other parts.
bool is_preferred(const ScanPlan& a, const ScanPlan& b) {
  return std::tuple(!a.is_begun, a.seconds) < std::tuple(!b.is_begun, b.seconds);
}

}  // namespace

ScanPlan ScannerSelector::pick(const Query& query, const IsBegun& is_begun) && {
  std::optional<ScanPlan> best;
  for (const std::string device : kDevices) {
    if (spec_.device != kAuto && spec_.device != device) continue;
    if (spec_.device == kAuto && device == kCuda && capacity_.has_given_up_gpu) break;
    // CUDA plugins are not even loaded for a query that the CPU ends before CUDA has started.
    if (best && best->seconds < start_seconds(device) && !is_begun) break;

    if (device == kCuda && catalog_.on(kCuda).empty() && has_nvidia_driver()) {
      gpu_problem_ =
          "slimelab was built without CUDA; install the CUDA Toolkit, and run ./dev build";
    }
    for (ScanPlan& plan : candidates(device, query, is_begun)) {
      if (best && !is_preferred(plan, *best)) break;
      const Plugin& plugin = *plan.config.plugin;
      // Only now is the GPU touched.
      if (attempt(plugin, [&] { catalog_.devices(plugin); })) best = std::move(plan);
    }
  }
  if (!best) explain_failure();
  if (best->config.plugin->info.device != kCuda) best->why_not_gpu = gpu_problem_;
  return std::move(*best);
}

/// The plans of the device's plugins that take the query, the preferred one first.
std::vector<ScanPlan> ScannerSelector::candidates(const std::string& device, const Query& query,
                                                  const IsBegun& is_begun) {
  std::vector<ScanPlan> plans;
  for (const ScannerConfig& config : spec_.configs(catalog_, device)) {
    attempt(*config.plugin, [&] {
      ScanPlan plan = estimate(config, query);
      plan.is_begun = is_begun && is_begun(plan);
      plans.insert(std::ranges::upper_bound(plans, plan, is_preferred), std::move(plan));
    });
  }
  return plans;
}

ScanPlan ScannerSelector::estimate(const ScannerConfig& config, const Query& query) {
  const PluginInfo& info = config.plugin->info;
  const double at_once = info.device == kCuda ? capacity_.gpus : capacity_.cores;
  ScanPlan whole{config, cut_to_features(query, info.features), start_seconds(info.device)};
  for (auto& [cut_query, first_stencil, plan] : whole.queries) {
    plan = catalog_.plan(*config.plugin, config.options, cut_query);
    whole.seconds += plan.setup_seconds + plan.seconds / std::clamp<double>(plan.parts, 1, at_once);
  }
  return whole;
}

double ScannerSelector::start_seconds(const std::string& device) const {
  return device == kCuda && !capacity_.cuda_has_started ? kCudaStartSeconds : 0;
}

/// Returns whether a step with the plugin succeeds, and keeps the reason if it does not.
bool ScannerSelector::attempt(const Plugin& plugin, const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const Declined& reason) {
    declines_.insert((spec_.scanner == kAuto ? plugin.info.name + ": " : "") + reason.what());
  } catch (const BadOption& reason) {
    throw spec_.complaint(plugin, reason);
  } catch (const Unusable& reason) {
    keep_obstacle(plugin, reason.what());
  } catch (const Unavailable&) {
    keep_obstacle(plugin, "");
  } catch (const ScannerError& error) {
    keep_obstacle(plugin, error.what());
  }
  return false;
}

/// Takes the exception that is being handled. `to_mend` is empty if the device is not there at all.
void ScannerSelector::keep_obstacle(const Plugin& plugin, const std::string& to_mend) {
  obstacle_ = std::current_exception();
  if (plugin.info.device == kCuda && gpu_problem_.empty()) gpu_problem_ = to_mend;
}

/// A device that is missing matters only to a user who has asked for it.
void ScannerSelector::explain_failure() const {
  if (!declines_.empty() && (spec_.device == kAuto || !obstacle_)) {
    throw Declined(joined({declines_.begin(), declines_.end()}, "; "));
  }
  if (obstacle_) std::rethrow_exception(obstacle_);
  throw Unavailable(spec_.device == kCuda && catalog_.on(kCuda).empty()
                        ? "slimelab was built without CUDA"
                        : "it has no plugin for this device");
}

}  // namespace slimelab::host
