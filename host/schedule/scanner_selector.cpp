#include "schedule/scanner_selector.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/text.hpp"
#include "query/seeds.hpp"

namespace slimelab::host {
namespace {

constexpr uint64_t kStandInSeeds = 4096;

/// Every plugin copies the seeds to plan. So a long list is priced by its first seeds, and only the
/// winner gets them all.
bool needs_stand_in(const Seeds& seeds) {
  return seeds.ranges().size() > 4 * kStandInSeeds && seeds.size() < 2 * seeds.ranges().size();
}

/// Sets the seconds of a plan on `count` threads or GPUs, which have that mean slowness.
void price(ScanPlan& whole, double count, double slowness) {
  whole.seconds = whole.start_seconds;
  for (const auto& [query, first_stencil, plan, count_by] : whole.queries)
    whole.seconds +=
        plan.setup_seconds + slowness * plan.seconds / std::clamp<double>(plan.parts, 1, count);
}

/// A scanner that cannot count lists its hits. Where all have one key, a plain count will do.
PlannedQuery with_counting(Query query, uint32_t first_stencil, CountBy by, uint64_t features) {
  const bool has_keys = KeyRange(by, query).size_up_to(1) == 0;
  const uint64_t needed = has_keys ? kCount | kCountBy : kCount;
  query.count_only = query.count_only && (features & needed) == needed;
  if (!query.count_only || !has_keys) by = CountBy::kNothing;
  return {std::move(query), first_stencil, {}, by};
}

std::vector<PlannedQuery> cut_to_features(Query query, CountBy by, uint64_t features) {
  if ((features & kManyStencils) != 0) return {with_counting(std::move(query), 0, by, features)};
  std::vector<PlannedQuery> queries;
  const std::vector<Stencil> stencils = std::move(query.stencils);
  for (uint32_t index = 0; index < stencils.size(); ++index) {
    query.stencils = {stencils[index]};
    queries.push_back(with_counting(query, index, by, features));
  }
  return queries;
}

/// A scan that was begun goes on, whatever it costs: another scanner would cut other parts. A best
/// effort takes what time it gets, so its plan says nothing of its speed: a GPU is taken to be
/// best.
bool is_preferred(const ScanPlan& a, const ScanPlan& b) {
  const auto rank = [](const ScanPlan& plan) {
    const PluginInfo& info = plan.config.plugin->info;
    const bool hunts_on_gpu = (info.features & kBestEffort) != 0 && info.kind().is_accelerator;
    return std::tuple(!plan.is_begun, !hunts_on_gpu, plan.seconds);
  };
  return rank(a) < rank(b);
}

}  // namespace

ScanPlan ScannerSelector::pick(const Query& query, const IsBegun& is_begun) && {
  return choose(query, is_begun, true);
}

double ScannerSelector::cost(const Query& query) && {
  return choose(query, nullptr, false).seconds;
}

ScanPlan ScannerSelector::choose(const Query& query, const IsBegun& is_begun, bool needs_parts) {
  std::optional<ScanPlan> best;
  for (const DeviceKind& kind : kDeviceKinds) {
    const std::string device = kind.name;
    if (spec_.device != kAuto && spec_.device != device) continue;
    if (spec_.device == kAuto && kind.is_accelerator && capacity_.has_given_up_gpu) break;
    if (best && best->seconds < start_seconds(kind) && !is_begun) continue;
    if (spec_.device == kAuto && kind.stands_in_for && !may_stand_in(kind)) continue;
    if (kind.is_accelerator && catalog_.on(device).empty() && kind.has_driver())
      gpu_problem_ = std::string(kind.missing) + "; " + kind.advice;
    for (ScanPlan& plan : candidates(device, query, is_begun)) {
      if (best && !is_preferred(plan, *best)) break;
      const Plugin& plugin = *plan.config.plugin;
      if (!attempt(plugin, [&] { settle(plan, needs_parts); })) continue;
      if (!best || is_preferred(plan, *best)) best = std::move(plan);
      // The device's other plans would change alike, unless the number of GPUs was not known.
      if (!kind.is_accelerator || !capacity_.gpus.empty()) break;
    }
  }
  if (!best) explain_failure();
  if (!best->config.plugin->info.kind().is_accelerator) best->why_not_gpu = gpu_problem_;
  return std::move(*best);
}

/// A scanner that has no other plugin gets its device, whatever that is.
bool ScannerSelector::may_stand_in(const DeviceKind& kind) {
  const auto can_run = [&](const std::vector<const Plugin*>& plugins) {
    return std::ranges::any_of(plugins,
                               [&](const Plugin* one) { return catalog_.has_real_device(*one); });
  };
  const std::vector<const Plugin*> own = spec_.plugins(catalog_, kind.name);
  if (own.empty() || can_run(spec_.plugins(catalog_, kind.stands_in_for))) return false;
  return spec_.plugins(catalog_, kCpu).empty() || can_run({own[0]});
}

/// The plans of the device's plugins that take the query, the preferred one first.
std::vector<ScanPlan> ScannerSelector::candidates(const std::string& device, const Query& query,
                                                  const IsBegun& is_begun) {
  std::vector<ScanPlan> plans;
  std::vector<ScannerConfig> configs = spec_.configs(catalog_, device);
  std::erase_if(configs, [&](const ScannerConfig& config) {
    const bool is_best_effort = (config.plugin->info.features & kBestEffort) != 0;
    return config.plugin->problem.empty() && is_best_effort != spec_.is_best_effort;
  });
  for (const ScannerConfig& one : configs) catalog_.foresee(*one.plugin, one.options, query);
  for (const ScannerConfig& config : configs) {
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
  if (config.plugin->problem.empty()) require_features(query, info.features);
  ScanPlan whole{.config = config,
                 .queries = cut_to_features(query, count_by_, info.features),
                 .start_seconds = start_seconds(info.kind())};
  const Seeds seeds =
      needs_stand_in(query.seeds) ? first_seeds(query.seeds, kStandInSeeds) : query.seeds;
  for (auto& [cut_query, first_stencil, plan, count_by] : whole.queries) {
    cut_query.seeds = seeds;
    plan = catalog_.plan(*config.plugin, config.options, cut_query);
    cut_query.seeds = query.seeds;
    if (seeds.size() == query.seeds.size()) continue;
    plan.seconds *= static_cast<double>(query.seeds.size()) / kStandInSeeds;
    plan.parts = std::min(plan.parts, uint64_t{1} << 32) * (query.seeds.size() / kStandInSeeds);
  }
  const double cards = capacity_.gpus.empty() ? INFINITY : capacity_.ranks * capacity_.gpus.size();
  // Cards are taken to be at their best, as they have not been looked at.
  price(whole, info.kind().is_accelerator ? cards : capacity_.cores, capacity_.pace.of(info));
  return whole;
}

/// Does what is too slow to do for every candidate. Only now is the GPU touched.
void ScannerSelector::settle(ScanPlan& whole, bool needs_parts) {
  const Plugin& plugin = *whole.config.plugin;
  catalog_.devices(plugin);
  for (auto& [query, first_stencil, plan, count_by] : whole.queries) {
    if (needs_parts && needs_stand_in(query.seeds))
      plan = catalog_.plan(plugin, whole.config.options, query);
  }
  const double pace = capacity_.pace.of(plugin.info);
  if (!plugin.info.kind().is_accelerator) return price(whole, capacity_.cores, pace);

  const std::vector<double>& slowness = catalog_.slowness(plugin);
  double count = 0;
  double speed = 0;
  for (uint32_t gpu = 0; gpu < slowness.size(); ++gpu) {
    if (!capacity_.gpus.empty() && std::ranges::count(capacity_.gpus, gpu) == 0) continue;
    count += 1;
    speed += 1 / slowness[gpu];
  }
  if (count == 0) return;
  whole.card_slowness = count / speed;
  price(whole, capacity_.ranks * count, pace * whole.card_slowness);
}

double ScannerSelector::start_seconds(const DeviceKind& kind) const {
  return capacity_.started.contains(kind.name) ? 0 : kind.start_seconds;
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
  if (plugin.info.kind().is_accelerator && gpu_problem_.empty()) gpu_problem_ = to_mend;
}

/// A device that is missing matters only to a user who has asked for it.
void ScannerSelector::explain_failure() const {
  if (!spec_.missing.empty()) throw Unavailable(spec_.missing);
  if (!declines_.empty() && (spec_.device == kAuto || !obstacle_)) {
    throw Declined(joined({declines_.begin(), declines_.end()}, "; "));
  }
  if (obstacle_) std::rethrow_exception(obstacle_);
  throw Unavailable(is_accelerator(spec_.device) && catalog_.on(spec_.device).empty()
                        ? device_kind(spec_.device).missing
                        : "it has no plugin for this device");
}

}  // namespace slimelab::host
