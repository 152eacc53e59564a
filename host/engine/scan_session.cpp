#include "engine/scan_session.hpp"

#include <fmt/format.h>

#include "engine/progress_meter.hpp"

namespace slimelab::host {

/// One query on one scanner, from the journal's hits to the last part.
class ScanSession::Scan : public ScanListener {
 public:
  Scan(const PlannedQuery& planned, const HitSink& sink, Journal& journal, const std::string& key,
       RejectedHits& rejected)
      : planned_(planned),
        sink_(sink),
        journal_(journal),
        verifier_(planned.query, rejected),
        state_(journal.begin(key, [this](std::span<const Hit> stored) { take(stored); })) {
    add_count(state_.counted);
  }

  ScanState& state() { return state_; }
  void reject_duplicates() { verifier_.reject_duplicates(); }

  void run(PartScheduler& scheduler, uint64_t parts, const std::string& title) {
    parts_ = parts;
    before_ = state_.timings;
    progress_.emplace(title, planned_.query.anchors() * parts / planned_.plan.parts, share());
    watch_.restart();
    scheduler.scan(PartSet(parts_of({0, parts})) - state_.done, *this);
  }

  void hits(uint64_t batch, std::span<const Hit> hits) override {
    journal_.add_hits(batch, hits);
    take(hits);
  }

  void finished(const BatchResult& report) override {
    if (report.counted != 0 && !planned_.query.count_only) {
      throw ScannerError("it counted hits where it was asked to name them");
    }
    add_count(report.counted);
    state_.done += parts_of(report.batch);
    state_.listed += report.listed;
    state_.counted += report.counted;
    Timings& timings = state_.timings;
    timings.wall = before_.wall + report.wall;
    timings.device = before_.device + report.device;
    timings.total = before_.total + watch_.seconds();
    for (const auto& [name, figure] : report.figures) merge(timings.figures, name, figure);
  }

  int32_t tick() override {
    journal_.commit_if_due();
    progress_->update(share());
    return sink_.threshold ? sink_.threshold() : INT32_MIN;
  }

 private:
  double share() const { return static_cast<double>(boost::icl::length(state_.done)) / parts_; }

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

  const PlannedQuery& planned_;
  const HitSink& sink_;
  Journal& journal_;
  HitVerifier verifier_;
  ScanState& state_;
  uint64_t parts_ = 0;
  Timings before_;
  Stopwatch watch_;
  std::optional<Progress> progress_;
};

double ScanSession::cost(const Query& query) {
  try {
    return selector_.choose(spec_, case_.resources, query).seconds;
  } catch (const Declined&) {
    return INFINITY;
  }
}

// Journals hold this key, so the text that is hashed must never change for an existing query.
std::string ScanSession::key_of(const ScannerConfig& config, const Query& query) const {
  const Region& region = query.region;
  std::string text = fmt::format("{}|{}-{}|{} {} {} {} {}", round_, config.plugin->info.name,
                                 config.plugin->info.device, region.x0, region.z0, region.width,
                                 region.height, query.count_only);
  for (const SeedRange& r : query.seeds.ranges()) text += fmt::format("|{}..{}", r.first, r.last);
  for (const Stencil& stencil : query.stencils) text += stencil_key(stencil);
  return hash_of(text);
}

void ScanSession::scan(const Query& query, const HitSink& sink) {
  const ScanPlan choice = selector_.choose(spec_, case_.resources, query, [&](const ScanPlan& c) {
    return selector_.journal().is_resumed() &&
           selector_.journal().has_scan(key_of(c.config, c.queries[0].query) + " 1");
  });
  const Plugin& plugin = *choice.config.plugin;
  selector_.journal().pin(spec_.plugin != nullptr
                              ? fmt::format("{} ({})", plugin.file.filename().string(), spec_.label)
                              : fmt::format("{}-{}", plugin.info.name, plugin.info.device),
                          selector_.hash_of_plugin(plugin));
  for (const PlannedQuery& planned : choice.queries) scan_planned(choice.config, planned, sink);
  stats_.anchors += query.anchors();
}

void ScanSession::scan_planned(const ScannerConfig& config, const PlannedQuery& planned,
                               const HitSink& sink) {
  // A search may ask one query twice, and raise its threshold differently each time.
  std::string key = key_of(config, planned.query);
  key += fmt::format(" {}", ++times_scanned_[key]);
  const uint64_t parts =
      std::min(planned.plan.parts, case_.sample != 0 ? case_.sample : UINT64_MAX);

  Scan scan(planned, sink, selector_.journal(), key, stats_.rejected);
  ScanState& state = scan.state();
  const uint64_t done = boost::icl::length(state.done);
  stats_.resumed = stats_.resumed || (done > 0 && done < parts);
  if (done < parts) {
    const Stopwatch setup_watch;
    PartScheduler& scheduler = selector_.scheduler(config, case_.resources);
    try {
      if (scheduler.hash() != selector_.hash_of_plugin(*config.plugin)) {
        throw ScannerError("its library was replaced during the run");
      }
      state.lanes = scheduler.prepare(planned.query, planned.plan.parts, parts);
      state.hardware = scheduler.hardware();
      state.timings.setup += setup_watch.seconds();
      scan.run(scheduler, parts, config.plugin->info.name + " on " + config.plugin->info.device);
    } catch (...) {
      selector_.dismiss(scheduler);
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
                            selector_.hash_of_plugin(*config.plugin), info.build, config.options,
                            state.hardware, state.lanes});
}

}  // namespace slimelab::host
