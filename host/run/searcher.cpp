#include "run/searcher.hpp"

#include <fmt/format.h>

#include "run/progress.hpp"

namespace slimelab {

/// One query on one scanner, from the journal's hits to the last part.
class Searcher::Scan : public ScanListener {
 public:
  Scan(const PlannedQuery& planned, const Collector& collector, Journal& journal,
       const std::string& key, Rejections& rejections)
      : planned_(planned),
        collector_(collector),
        journal_(journal),
        inspection_(planned.query, rejections),
        state_(journal.begin(key, [this](std::span<const Hit> stored) { take(stored); })) {
    add_count(state_.counted);
  }

  ScanState& state() { return state_; }
  void reject_duplicates() { inspection_.reject_duplicates(); }

  void run(Team& team, uint64_t parts, const std::string& title) {
    parts_ = parts;
    before_ = state_.tally;
    progress_.emplace(title, planned_.query.anchors() * parts / planned_.plan.parts, share());
    watch_.restart();
    team.scan(PartSet(parts_of({0, parts})) - state_.done, *this);
  }

  void hits(uint64_t batch, std::span<const Hit> hits) override {
    journal_.add_hits(batch, hits);
    take(hits);
  }

  void finished(const Report& report) override {
    if (report.counted != 0 && !planned_.query.count_only) {
      throw ScannerError("it counted hits where it was asked to name them");
    }
    add_count(report.counted);
    state_.done += parts_of(report.batch);
    state_.named += report.named;
    state_.counted += report.counted;
    Tally& tally = state_.tally;
    tally.wall = before_.wall + report.wall;
    tally.device = before_.device + report.device;
    tally.total = before_.total + watch_.seconds();
    for (const auto& [name, figure] : report.figures) merge(tally.figures, name, figure);
  }

  int32_t tick() override {
    journal_.commit_if_due();
    progress_->update(share());
    return collector_.threshold ? collector_.threshold() : INT32_MIN;
  }

 private:
  double share() const { return static_cast<double>(boost::icl::length(state_.done)) / parts_; }

  void add_count(uint64_t number) const {
    if (number != 0) collector_.count(number);
  }

  void take(std::span<const Hit> hits) {
    for (Hit hit : hits) {
      if (!inspection_.admits(hit)) continue;
      hit.stencil += planned_.first_stencil;
      collector_.count ? add_count(1) : collector_.take(hit);
    }
  }

  const PlannedQuery& planned_;
  const Collector& collector_;
  Journal& journal_;
  Inspection inspection_;
  ScanState& state_;
  uint64_t parts_ = 0;
  Tally before_;
  Stopwatch watch_;
  std::optional<Progress> progress_;
};

double Searcher::cost(const Query& query) {
  try {
    return bench_.choose(contender_, case_.resources, query).seconds;
  } catch (const Declined&) {
    return INFINITY;
  }
}

// Journals hold this key, so the text that is hashed must never change for an existing query.
std::string Searcher::key_of(const Setup& setup, const Query& query) const {
  const Region& region = query.region;
  std::string text = fmt::format("{}|{}-{}|{} {} {} {} {}", round_, setup.plugin->info.name,
                                 setup.plugin->info.device, region.x0, region.z0, region.width,
                                 region.height, query.count_only);
  for (const SeedRange& r : query.seeds.ranges()) text += fmt::format("|{}..{}", r.first, r.last);
  for (const Stencil& stencil : query.stencils) text += stencil_key(stencil);
  return hash_of(text);
}

void Searcher::scan(const Query& query, const Collector& collector) {
  const Choice choice = bench_.choose(contender_, case_.resources, query, [&](const Choice& c) {
    return bench_.journal().is_resumed() &&
           bench_.journal().has_scan(key_of(c.setup, c.queries[0].query) + " 1");
  });
  const Plugin& plugin = *choice.setup.plugin;
  bench_.journal().pin(
      contender_.plugin != nullptr
          ? fmt::format("{} ({})", plugin.file.filename().string(), contender_.label)
          : fmt::format("{}-{}", plugin.info.name, plugin.info.device),
      bench_.hash_of_plugin(plugin));
  for (const PlannedQuery& planned : choice.queries) scan_planned(choice.setup, planned, collector);
  effort_.anchors += query.anchors();
}

void Searcher::scan_planned(const Setup& setup, const PlannedQuery& planned,
                            const Collector& collector) {
  // A search may ask one query twice, and raise its threshold differently each time.
  std::string key = key_of(setup, planned.query);
  key += fmt::format(" {}", ++times_scanned_[key]);
  const uint64_t parts =
      std::min(planned.plan.parts, case_.sample != 0 ? case_.sample : UINT64_MAX);

  Scan scan(planned, collector, bench_.journal(), key, effort_.rejections);
  ScanState& state = scan.state();
  const uint64_t done = boost::icl::length(state.done);
  effort_.resumed = effort_.resumed || (done > 0 && done < parts);
  if (done < parts) {
    const Stopwatch setup_watch;
    Team& team = bench_.team(setup, case_.resources);
    try {
      if (team.hash() != bench_.hash_of_plugin(*setup.plugin)) {
        throw ScannerError("its library was replaced during the run");
      }
      state.lanes = team.prepare(planned.query, planned.plan.parts, parts);
      state.hardware = team.hardware();
      state.tally.setup += setup_watch.seconds();
      scan.run(team, parts, setup.plugin->info.name + " on " + setup.plugin->info.device);
    } catch (...) {
      bench_.dismiss(team);
      throw;
    }
  }
  scan.reject_duplicates();
  effort_.parts += planned.plan.parts;
  effort_.parts_run += parts;
  account(setup, state);
}

void Searcher::account(const Setup& setup, const ScanState& state) {
  Tally& tally = effort_.tally;
  tally.setup += state.tally.setup;
  tally.wall += state.tally.wall;
  tally.device += state.tally.device;
  tally.total += state.tally.total;
  for (const auto& [name, figure] : state.tally.figures) merge(tally.figures, name, figure);

  // The last one used comes last, and that is the one that did most of the work.
  const PluginInfo& info = setup.plugin->info;
  std::erase_if(effort_.plugins, [&](const PluginRecord& used) {
    return used.name == info.name && used.device == info.device;
  });
  effort_.plugins.push_back({info.name, info.device, info.version, setup.plugin->file.filename(),
                             bench_.hash_of_plugin(*setup.plugin), info.build, setup.options,
                             state.hardware, state.lanes});
}

}  // namespace slimelab
