#include "run/bench.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace slimelab {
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

double Bench::start_seconds(const std::string& device) const {
  const bool is_warm = std::any_of(teams_.begin(), teams_.end(), [&](const KeptTeam& kept) {
    return kept.setup.plugin->info.device == device;
  });
  return device == "cuda" && !is_warm ? kCudaStartSeconds : 0;
}

Choice Bench::estimate(const Setup& setup, const Resources& resources, const Query& query) {
  const PluginInfo& info = setup.plugin->info;
  double lanes = resources.threads != 0 ? resources.threads
                 : cluster_             ? cluster_->own_cores()
                                        : usable_cores();
  lanes = info.device == "cuda" ? std::max<double>(resources.gpus.size(), 1)
                                : std::min<double>(lanes, usable_cores());
  if (cluster_ != nullptr) lanes *= cluster_->ranks().count;

  Choice choice{setup, cut_to_features(query, info.features), start_seconds(info.device)};
  for (auto& [one, first_stencil, plan] : choice.queries) {
    plan = catalog_.plan(*setup.plugin, setup.options, one);
    choice.seconds += plan.setup_seconds + plan.seconds / std::clamp<double>(plan.parts, 1, lanes);
  }
  return choice;
}

Choice Bench::choose(const Contender& contender, const Resources& resources, const Query& query,
                     const std::function<bool(const Choice&)>& is_begun) {
  std::optional<Choice> best;
  std::vector<std::string> declines;
  std::exception_ptr obstacle;
  for (const std::string device : {"cpu", "cuda"}) {
    if (contender.device != "auto" && contender.device != device) continue;
    if (best && best->seconds < start_seconds(device) && !journal_.is_resumed()) break;

    std::vector<Choice> choices;
    const auto attempt = [&](const Setup& setup, auto action) {
      try {
        action();
      } catch (const Declined& reason) {
        declines.push_back(contender.scanner != "auto"
                               ? reason.what()
                               : fmt::format("{}: {}", setup.plugin->info.name, reason.what()));
      } catch (const BadOption& reason) {
        throw contender.complaint(*setup.plugin, reason);
      } catch (const Unavailable&) {
        obstacle = std::current_exception();
      } catch (const ScannerError&) {
        obstacle = std::current_exception();
      }
    };
    for (const Setup& setup : contender.setups(catalog_, device)) {
      attempt(setup, [&] { choices.push_back(estimate(setup, resources, query)); });
    }
    std::stable_sort(choices.begin(), choices.end(),
                     [](const Choice& a, const Choice& b) { return a.seconds < b.seconds; });
    for (Choice& choice : choices) {
      if (is_begun && is_begun(choice)) choice.seconds = -1;
      if (best && best->seconds <= choice.seconds) continue;
      attempt(choice.setup, [&] {
        catalog_.devices(*choice.setup.plugin);  // only now is the GPU touched
        best = choice;
      });
    }
  }
  if (best) return *best;
  if (!declines.empty() && (contender.device == "auto" || !obstacle)) {
    std::sort(declines.begin(), declines.end());
    declines.erase(std::unique(declines.begin(), declines.end()), declines.end());
    throw Declined(fmt::format("{}", fmt::join(declines, "; ")));
  }
  if (obstacle) std::rethrow_exception(obstacle);
  throw Unavailable(contender.device == "cuda" && catalog_.on("cuda").empty()
                        ? "slimelab was built without the CUDA Toolkit"
                        : "it has no plugin for this device");
}

Team& Bench::team(const Setup& setup, const Resources& resources) {
  for (KeptTeam& kept : teams_) {
    if (kept.setup == setup && kept.resources == resources) return kept.team;
  }
  teams_.push_back({setup, resources, Team(setup, resources, catalog_, cluster_)});
  return teams_.back().team;
}

void Bench::dismiss(const Team& team) {
  teams_.remove_if([&](const KeptTeam& kept) { return &kept.team == &team; });
}

void Bench::keep_teams_for(const std::vector<Contender>& contenders, const Resources& resources) {
  teams_.remove_if([&](const KeptTeam& kept) {
    const auto can_use = [&](const Contender& contender) {
      const auto setups = contender.setups(catalog_, kept.setup.plugin->info.device);
      return std::find(setups.begin(), setups.end(), kept.setup) != setups.end();
    };
    return kept.resources != resources ||
           std::none_of(contenders.begin(), contenders.end(), can_use);
  });
}

const std::string& Bench::hash_of_plugin(const Plugin& plugin) {
  std::string& hash = hashes_[&plugin];
  if (hash.empty()) hash = hash_of(read_file(plugin.file, SIZE_MAX));
  return hash;
}

}  // namespace slimelab
