#include "engine/scan_session.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/hash.hpp"
#include "engine/progress_meter.hpp"
#include "query/pattern.hpp"

namespace slimelab::host {

/// One query on one scanner, from the checkpoint's hits to the last part.
class ScanSession::Scan : public ScanListener {
 public:
  Scan(ScanSession& session, const PlannedQuery& planned, const HitSink& sink,
       const std::string& key)
      : context_(session.engine_.context()),
        checkpoint_(session.checkpoint_),
        planned_(planned),
        sink_(sink),
        verifier_(planned.query, session.round_.rule, session.stats_.rejected),
        state_(checkpoint_.begin(key, [this](std::span<const Hit> stored) {
          check_interrupt(context_);
          take(stored);
        })) {
    add_count(state_.counted);
  }

  ScanState& state() { return state_; }
  void reject_duplicates() { verifier_.reject_duplicates(context_); }

  void run(PartScheduler& scheduler, uint64_t parts, const std::string& title) {
    parts_ = parts;
    before_ = state_.timings;
    progress_.emplace(context_, title, planned_.query.anchors() * parts / planned_.plan.parts,
                      share());
    watch_.restart();
    scheduler.scan(state_.done.gaps(parts), *this);
    progress_->update(1);
    progress_.reset();
  }

  void hits(uint64_t batch, std::span<const Hit> hits) override {
    checkpoint_.add_hits(batch, hits);
    take(hits);
  }

  void finished(const BatchResult& result) override {
    if (result.counted != 0 && !planned_.query.count_only) {
      throw ScannerError("it counted hits where it was asked to list them");
    }
    add_count(result.counted);
    state_.done.add(result.batch);
    state_.listed += result.listed;
    state_.counted += result.counted;
    Timings& timings = state_.timings;
    timings.wall = before_.wall + result.wall;
    timings.device = before_.device + result.device;
    timings.total = before_.total + watch_.seconds();
    for (const auto& [name, figure] : result.figures) merge(timings.figures, name, figure);
  }

  int32_t tick() override {
    checkpoint_.commit_if_due();
    progress_->update(share());
    return sink_.threshold ? sink_.threshold() : INT32_MIN;
  }

 private:
  double share() const { return static_cast<double>(state_.done.size()) / parts_; }

  void add_count(uint64_t number) const {
    if (number != 0) sink_.count(number);
  }

  void take(std::span<const Hit> hits) {
    for (Hit hit : hits) {
      if (!verifier_.admits(hit)) continue;
      hit.stencil += planned_.first_stencil;
      sink_.count ? add_count(1) : sink_.take(hit);
    }
  }

  const Context& context_;
  Checkpoint& checkpoint_;
  const PlannedQuery& planned_;
  const HitSink& sink_;
  HitVerifier verifier_;
  ScanState& state_;
  uint64_t parts_ = 0;
  Timings before_;
  Stopwatch watch_;
  std::optional<ProgressMeter> progress_;
};

ScanPlan ScanSession::plan(const Query& query, const ScannerSelector::IsBegun& is_begun) {
  if (!round_.rule.is_default()) throw Declined("plugins know only the default slime rule");
  return ScannerSelector(engine_.catalog(), round_.spec, engine_.capacity(round_.resources))
      .pick(query, is_begun);
}

double ScanSession::cost(const Query& query) {
  try {
    return plan(query).seconds;
  } catch (const Declined&) {
    return INFINITY;
  }
}

std::string ScanSession::checkpoint_name(const Plugin& plugin) const {
  if (round_.spec.plugin == nullptr)
    return fmt::format("{}-{}", plugin.info.name, plugin.info.device);
  return fmt::format("{} ({})", plugin.file.filename().string(), round_.spec.label);
}

bool ScanSession::has_changed(const Plugin& plugin) const {
  const auto first = checkpoint_.first_build(checkpoint_name(plugin));
  return first && *first != engine_.catalog().hash(plugin);
}

/// Another build may cut a query into other parts, so it never takes up the first build's scans.
/// Every upgrade changes the built-in plugins, and theirs are then done again under other keys.
void ScanSession::pin(const Plugin& plugin) {
  const std::string name = checkpoint_name(plugin);
  const bool is_new_here = checkpoint_.pin(name, engine_.catalog().hash(plugin));
  if (!is_new_here || !has_changed(plugin)) return;
  const std::string change = fmt::format(
      "the plugin {} has changed since the run was started, so its parts may be others now", name);
  if (!plugin.is_built_in()) throw BadInput(change + "; put the old build back or start again");
  note(engine_.context(),
       "warning: " + change +
           ". Its scans start again; what the old build has done stays in the journal.");
}

// Journals hold this key, so the text that is hashed must never change for an existing query.
std::string ScanSession::key_of(const ScannerConfig& config, const Query& query) const {
  const Region& region = query.region;
  std::string text = fmt::format("{}|{}-{}|{} {} {} {} {}", round_.name, config.plugin->info.name,
                                 config.plugin->info.device, region.x0, region.z0, region.width,
                                 region.height, query.count_only);
  for (const SeedRange& r : query.seeds.ranges()) text += fmt::format("|{}..{}", r.first, r.last);
  for (const Stencil& stencil : query.stencils) text += stencil_key(stencil);
  if (has_changed(*config.plugin)) text += "|build " + engine_.catalog().hash(*config.plugin);
  return hash_of(text);
}

void ScanSession::scan(const Query& query, const HitSink& sink) {
  const ScannerSelector::IsBegun is_begun = [&](const ScanPlan& candidate) {
    return checkpoint_.has_scan(key_of(candidate.config, candidate.queries[0].query) + " 1");
  };
  const ScanPlan chosen = plan(query, checkpoint_.is_resumed() ? is_begun : nullptr);
  pin(*chosen.config.plugin);
  for (const PlannedQuery& planned : chosen.queries) scan_planned(chosen.config, planned, sink);
  stats_.anchors += query.anchors();
}

void ScanSession::scan_planned(const ScannerConfig& config, const PlannedQuery& planned,
                               const HitSink& sink) {
  // A search may ask one query twice, and raise its threshold differently each time.
  std::string key = key_of(config, planned.query);
  key += fmt::format(" {}", ++times_scanned_[key]);
  const uint64_t parts =
      std::min(planned.plan.parts, round_.sample != 0 ? round_.sample : UINT64_MAX);

  Scan scan(*this, planned, sink, key);
  ScanState& state = scan.state();
  const uint64_t done = state.done.size();
  stats_.resumed = stats_.resumed || (done > 0 && done < parts);
  if (done < parts) {
    const Stopwatch setup_watch;
    PartScheduler& scheduler = engine_.warm_workers(config, round_.resources);
    try {
      if (scheduler.hash() != engine_.catalog().hash(*config.plugin)) {
        throw ScannerError("its library was replaced during the run");
      }
      state.threads = scheduler.prepare(planned.query, planned.plan.parts, parts);
      state.hardware = scheduler.hardware();
      state.timings.setup += setup_watch.seconds();
      scan.run(scheduler, parts, config.plugin->title());
    } catch (...) {
      engine_.workers().dismiss(scheduler);
      throw;
    }
  }
  scan.reject_duplicates();
  stats_.parts += planned.plan.parts;
  stats_.parts_run += parts;
  account(config, state);
}

void ScanSession::account(const ScannerConfig& config, const ScanState& state) {
  Timings& timings = stats_.timings;
  timings.setup += state.timings.setup;
  timings.wall += state.timings.wall;
  timings.device += state.timings.device;
  timings.total += state.timings.total;
  for (const auto& [name, figure] : state.timings.figures) merge(timings.figures, name, figure);

  // The last one used comes last, and that is the one that did most of the work.
  const PluginInfo& info = config.plugin->info;
  std::erase_if(stats_.plugins, [&](const PluginRecord& used) {
    return used.name == info.name && used.device == info.device;
  });
  stats_.plugins.push_back({info.name, info.device, info.version, config.plugin->file.filename(),
                            engine_.catalog().hash(*config.plugin), info.build, config.options,
                            state.hardware, state.threads});
}

}  // namespace slimelab::host
