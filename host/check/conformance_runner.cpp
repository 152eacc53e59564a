#include "check/conformance_runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "answer/hit_verifier.hpp"
#include "base/numbers.hpp"
#include "query/seeds.hpp"
#include "reference/hit.hpp"
#include "reference/reference.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::host::check {
namespace {

constexpr size_t kMostHits = 20'000'000;
constexpr double kFewHits = 10'000;

std::string anchor_text(const Query& query, const Hit& hit) {
  return fmt::format("({},{}) of seed {}{}", hit.x, hit.z, hit.seed,
                     query.stencils.size() > 1 ? fmt::format(", stencil {}", hit.stencil) : "");
}

/// The reference's hits at the corners of a large query, in its first and its last world.
std::vector<Hit> corner_hits(const Query& query) {
  const Region& whole = query.region;
  const int64_t width = std::min<int64_t>(whole.width, 16);
  const int64_t height = std::min<int64_t>(whole.height, 16);
  std::vector<Hit> hits;
  for (const int64_t seed : {query.seeds[0], query.seeds[query.seeds.size() - 1]}) {
    for (const int64_t x : {whole.x0, whole.x0 + whole.width - width}) {
      for (const int64_t z : {whole.z0, whole.z0 + whole.height - height}) {
        const auto found = reference::hits(
            {Seeds(seed).under(query.rule()), {x, z, width, height}, query.stencils});
        hits.insert(hits.end(), found.begin(), found.end());
      }
    }
  }
  return hits;
}

/// The query cut in two along each long axis, at no round number.
/// Where hits are few, the pieces of a count list them.
std::vector<Query> uneven_pieces(const Query& query) {
  const bool count_only = query.count_only && expected_hits(query) > kFewHits;
  const auto cut = [](int64_t length) {
    const int64_t first = length / 7 | 1;
    using Stretches = std::vector<std::pair<int64_t, int64_t>>;
    return length < 64 ? Stretches{{0, length}} : Stretches{{0, first}, {first, length - first}};
  };
  std::vector<Query> pieces;
  for (const auto& [first_seed, seeds] : cut(query.seeds.size())) {
    for (const auto& [dx, width] : cut(query.region.width)) {
      for (const auto& [dz, height] : cut(query.region.height)) {
        pieces.push_back({slice_of(query.seeds, first_seed, seeds),
                          {query.region.x0 + dx, query.region.z0 + dz, width, height},
                          query.stencils,
                          count_only});
      }
    }
  }
  return pieces;
}

/// The first of the sorted hits that is false or repeated.
std::optional<Fault> wrong_hit(const Query& query, const std::vector<Hit>& hits) {
  for (const Hit& hit : hits) {
    if (const auto flaw = flaw_of(query, hit)) {
      return Fault{Fault::Kind::kFalse,
                   fmt::format("reported a false hit at {}: {}", anchor_text(query, hit), *flaw),
                   hit};
    }
  }
  const auto twice = std::ranges::adjacent_find(hits);
  if (twice == hits.end()) return std::nullopt;
  return Fault{Fault::Kind::kTwice,
               fmt::format("reported the hit at {} twice", anchor_text(query, *twice)), *twice};
}

/// The first true hit among the candidates that the sorted `hits` lack.
std::optional<Fault> missed_hit(const Query& query, const std::vector<Hit>& hits,
                                const std::vector<Hit>& candidates) {
  for (const Hit& hit : candidates) {
    if (std::ranges::binary_search(hits, hit, hit_before)) continue;
    if (flaw_of(query, hit)) continue;
    return Fault{Fault::Kind::kMissed, "missed the hit at " + anchor_text(query, hit), hit};
  }
  return std::nullopt;
}

}  // namespace

struct ConformanceRunner::Reported : ScanListener {
  std::vector<Hit> listed;
  uint64_t counted = 0;
  double seconds = 0;
  int32_t threshold = INT32_MIN;

  uint64_t total() const { return counted + listed.size(); }

  void hits(uint64_t /*batch*/, PackedHits more) override { add(more.unpacked()); }
  void add(const std::vector<Hit>& more) {
    listed.insert(listed.end(), more.begin(), more.end());
    if (listed.size() > kMostHits) throw ScannerError("reported far more hits than there can be");
  }
  void finished(const BatchResult& result) override {
    counted += result.counted;
    seconds += result.seconds;
  }
  int32_t tick() override { return threshold; }

  /// For a small query whose hits were counted by keys.
  std::optional<Fault> fault_in_counts(const Query& query, CountBy by) const {
    if (counted != 0) return Fault{Fault::Kind::kCount, "counted hits without their keys"};
    CountsByKey found;
    CountsByKey right;
    for (const Hit& hit : listed) add_count_in(hit, found);
    for (const Hit& hit : reference::hits(query)) ++right[count_key(by, hit)];
    for (const auto& [key, number] : found) right.try_emplace(key);
    for (const auto& [key, number] : right) {
      if (found[key] == number) continue;
      return Fault{
          Fault::Kind::kCount,
          fmt::format("counted {} under the {} {}, but the reference finds {}",
                      host::counted(found[key], "hit"), count_by_text(by), key, grouped(number))};
    }
    return std::nullopt;
  }

  /// `pieces` is the scanner's other answer to a large query.
  std::optional<Fault> fault(const Query& query, std::vector<Hit> expected,
                             const std::optional<Reported>& pieces) const {
    if (auto wrong = wrong_hit(query, listed)) return wrong;
    if (query.count_only) {
      const uint64_t right = is_small(query) ? reference::hits(query).size()
                             : pieces        ? pieces->total()
                                             : total();
      if (total() == right) return std::nullopt;
      return Fault{Fault::Kind::kCount,
                   fmt::format("counted {}, but {} {}", host::counted(total(), "hit"),
                               is_small(query) ? "the reference finds" : "in pieces it finds",
                               grouped(right))};
    }
    if (counted != 0) return Fault{Fault::Kind::kCount, "counted hits that it was asked to list"};

    const std::vector<Hit> more = is_small(query) ? reference::hits(query) : corner_hits(query);
    expected.insert(expected.end(), more.begin(), more.end());
    if (pieces) expected.insert(expected.end(), pieces->listed.begin(), pieces->listed.end());
    return missed_hit(query, listed, expected);
  }
};

ScannerConfig ConformanceRunner::config_for(const Trial& trial) const {
  ScannerConfig config = config_;
  for (const auto& [name, value] : trial.options) config.options[name] = value;
  return config;
}

Plan ConformanceRunner::plan(const Trial& trial) {
  Catalog& catalog = engine_.catalog();
  Plan plan = catalog.plan(plugin(), config_for(trial).options, trial.sent());
  if (!is_software(catalog.devices(plugin()))) return plan;
  // Software is slow at the work, but not at starting it.
  Query least = trial.sent();
  least.seeds = first_seeds(least.seeds, 1);
  least.region.width = least.region.height = 1;
  const double start = catalog.plan(plugin(), config_for(trial).options, least).seconds;
  plan.seconds += std::max(plan.seconds - start, 0.0) * catalog.slowness(plugin())[0];
  return plan;
}

void ConformanceRunner::prepare(const Trial& trial, uint64_t parts) {
  if (scheduler_options_ != trial.options) forget();
  scheduler_options_ = trial.options;
  try {
    if (!scheduler_) scheduler_.emplace(engine_.start_workers(config_for(trial), resources_));
    scheduler_->prepare({trial.sent(), parts, trial.counted_by()}, parts);
  } catch (const Declined& reason) {
    throw ScannerError(fmt::format("declined a query that its plan took: {}", reason.what()));
  } catch (const BadOption& reason) {
    throw ScannerError(fmt::format("refused options that its plan took: {}", reason.what()));
  }
}

ConformanceRunner::Reported ConformanceRunner::scan(uint64_t parts, int32_t threshold,
                                                    bool backwards) {
  Reported reported;
  reported.threshold = threshold;
  const uint64_t step = backwards ? parts / 32 + 1 : parts;
  for (uint64_t end = parts; end > 0;) {
    const uint64_t count = std::min(step, end);
    end -= count;
    scheduler_->scan(PartQueue({{end, count}}), reported);
  }
  std::ranges::sort(reported.listed, hit_before);
  return reported;
}

/// Returns nothing if the scanner declines a piece.
std::optional<ConformanceRunner::Reported> ConformanceRunner::scan_in_pieces(const Trial& trial) {
  Reported all;
  for (const Query& query : uneven_pieces(trial.query)) {
    const Trial piece{.query = query, .options = trial.options};
    uint64_t parts = 0;
    try {
      parts = plan(piece).parts;
    } catch (const Declined&) {
      return std::nullopt;
    }
    prepare(piece, parts);
    const Reported reported = scan(parts, query.stencil().threshold + trial.raise, false);
    all.add(reported.listed);
    all.counted += reported.counted;
  }
  return all;
}

/// It may leave hits out or repeat them, so only a false one is a fault. Two parts must do.
Finding ConformanceRunner::run_best_effort(const Trial& trial) {
  const uint64_t parts = plan(trial).parts;
  const Query raised = trial.raised();
  Reported reported;
  reported.threshold = raised.stencil().threshold;
  prepare(trial, parts);
  if (parts > 0)
    scheduler_->scan(PartQueue(parts > 1 ? std::vector<Batch>{{0, 1}, {parts - 1, 1}}
                                         : std::vector<Batch>{{0, 1}}),
                     reported);
  std::vector<Hit>& hits = reported.listed;
  std::ranges::sort(hits, hit_before);
  hits.erase(std::unique(hits.begin(), hits.end()), hits.end());
  return {wrong_hit(raised, hits), hits.size(), reported.seconds};
}

Finding ConformanceRunner::run_passes(const Trial& trial) {
  const uint64_t parts = plan(trial).parts;
  std::optional<Reported> pieces;
  if (!is_small(trial.query) && (trial.known.empty() || trial.query.count_only)) {
    pieces = scan_in_pieces(trial);
  }
  const Query raised = trial.raised();

  // With two threads, three passes bring each part to some instance twice.
  prepare(trial, parts);
  Finding finding;
  for (int pass = 1; pass <= (trial.again ? 3 : 1) && !finding.fault; ++pass) {
    const Reported reported = scan(parts, raised.stencil().threshold, trial.again && pass == 1);
    finding = {trial.counted_by() != CountBy::kNothing
                   ? reported.fault_in_counts(raised, trial.count_by)
                   : reported.fault(raised, trial.known, pieces),
               reported.total(), reported.seconds};
    if (!finding.fault || !trial.again) continue;
    finding.fault->cause +=
        pass == 1 ? ", when the parts ran from last to first" : ", when the parts ran again";
  }
  return finding;
}

Finding ConformanceRunner::examine(const Trial& trial) {
  try {
    return (plugin().info.features & kBestEffort) != 0 ? run_best_effort(trial) : run_passes(trial);
  } catch (const ScannerError& error) {
    forget();
    return {Fault{Fault::Kind::kError, error.what()}};
  }
}

std::optional<Fault> ConformanceRunner::fault_in(const Trial& trial) {
  try {
    return examine(trial).fault;
  } catch (const Declined&) {
    return std::nullopt;
  } catch (const BadOption&) {
    return std::nullopt;
  }
}

}  // namespace slimelab::host::check
