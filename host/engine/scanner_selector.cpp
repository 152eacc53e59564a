#include "engine/scanner_selector.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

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

}  // namespace

double ScannerSelector::start_seconds(const std::string& device) const {
  const bool is_warm = std::any_of(teams_.begin(), teams_.end(), [&](const KeptTeam& kept) {
    return kept.config.plugin->info.device == device;
  });
  return device == "cuda" && !is_warm ? kCudaStartSeconds : 0;
}

ScanPlan ScannerSelector::estimate(const ScannerConfig& config, const Resources& resources,
                                   const Query& query) {
  const PluginInfo& info = config.plugin->info;
  double lanes = resources.threads != 0 ? resources.threads
                 : cluster_             ? cluster_->own_cores()
                                        : usable_cores();
  lanes = info.device == "cuda" ? std::max<double>(resources.gpus.size(), 1)
                                : std::min<double>(lanes, usable_cores());
  if (cluster_ != nullptr) lanes *= cluster_->ranks().count;

  ScanPlan choice{config, cut_to_features(query, info.features), start_seconds(info.device)};
  for (auto& [part_query, first_stencil, plan] : choice.queries) {
    plan = catalog_.plan(*config.plugin, config.options, part_query);
    choice.seconds += plan.setup_seconds + plan.seconds / std::clamp<double>(plan.parts, 1, lanes);
  }
  return choice;
}

ScanPlan ScannerSelector::choose(const ScannerSpec& spec, const Resources& resources,
                                 const Query& query,
                                 const std::function<bool(const ScanPlan&)>& is_begun) {
  std::optional<ScanPlan> best;
  std::vector<std::string> declines;
  std::exception_ptr obstacle;
  for (const std::string device : {"cpu", "cuda"}) {
    if (spec.device != "auto" && spec.device != device) continue;
    if (best && best->seconds < start_seconds(device) && !journal_.is_resumed()) break;

    std::vector<ScanPlan> choices;
    const auto attempt = [&](const ScannerConfig& config, auto action) {
      try {
        action();
      } catch (const Declined& reason) {
        declines.push_back(spec.scanner != "auto"
                               ? reason.what()
                               : fmt::format("{}: {}", config.plugin->info.name, reason.what()));
      } catch (const BadOption& reason) {
        throw spec.complaint(*config.plugin, reason);
      } catch (const Unavailable&) {
        obstacle = std::current_exception();
      } catch (const ScannerError&) {
        obstacle = std::current_exception();
      }
    };
    for (const ScannerConfig& config : spec.configs(catalog_, device)) {
      attempt(config, [&] { choices.push_back(estimate(config, resources, query)); });
    }
    std::stable_sort(choices.begin(), choices.end(),
                     [](const ScanPlan& a, const ScanPlan& b) { return a.seconds < b.seconds; });
    for (ScanPlan& choice : choices) {
      if (is_begun && is_begun(choice)) choice.seconds = -1;
      if (best && best->seconds <= choice.seconds) continue;
      attempt(choice.config, [&] {
        catalog_.devices(*choice.config.plugin);  // only now is the GPU touched
        best = choice;
      });
    }
  }
  if (best) return *best;
  if (!declines.empty() && (spec.device == "auto" || !obstacle)) {
    std::sort(declines.begin(), declines.end());
    declines.erase(std::unique(declines.begin(), declines.end()), declines.end());
    throw Declined(fmt::format("{}", fmt::join(declines, "; ")));
  }
  if (obstacle) std::rethrow_exception(obstacle);
  throw Unavailable(spec.device == "cuda" && catalog_.on("cuda").empty()
                        ? "slimelab was built without the CUDA Toolkit"
                        : "it has no plugin for this device");
}

PartScheduler& ScannerSelector::scheduler(const ScannerConfig& config, const Resources& resources) {
  for (KeptTeam& kept : teams_) {
    if (kept.config == config && kept.resources == resources) return kept.scheduler;
  }
  teams_.push_back({config, resources, PartScheduler(config, resources, catalog_, cluster_)});
  return teams_.back().scheduler;
}

void ScannerSelector::dismiss(const PartScheduler& scheduler) {
  teams_.remove_if([&](const KeptTeam& kept) { return &kept.scheduler == &scheduler; });
}

void ScannerSelector::keep_teams_for(const std::vector<ScannerSpec>& specs,
                                     const Resources& resources) {
  teams_.remove_if([&](const KeptTeam& kept) {
    const auto can_use = [&](const ScannerSpec& spec) {
      const auto configs = spec.configs(catalog_, kept.config.plugin->info.device);
      return std::find(configs.begin(), configs.end(), kept.config) != configs.end();
    };
    return kept.resources != resources || std::none_of(specs.begin(), specs.end(), can_use);
  });
}

const std::string& ScannerSelector::hash_of_plugin(const Plugin& plugin) {
  std::string& hash = hashes_[&plugin];
  if (hash.empty()) hash = hash_of(read_file(plugin.file, SIZE_MAX));
  return hash;
}

}  // namespace slimelab::host
