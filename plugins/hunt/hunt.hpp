// A part of a hunt, on either device: shortlist the classes of a tile, solve their repeats, and
// report the best seeds.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <set>
#include <vector>

#include "hunt/prices.hpp"
#include "hunt/shortlist.hpp"
#include "hunt/tiles.hpp"
#include "slimelab/comb/cost.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::hunt {

using comb::Comb;

inline Description description(const char* part_ms) {
  return {.name = "hunt",
          .version = "1",
          .summary = "best effort: solves only the places and roots with most even draws",
          .features = kBestEffort | kSalt,
          .options = {Option::integer("steps", 4, "of each climb; with 1, anchors are just drawn"),
                      Option::number("part-ms", part_ms, "the planned time of a part")}};
}

/// For a CombSolver: it wants only seeds that beat the comb's best so far.
template <class Report>
struct Improvements {
  int32_t least;
  Report report;
  int32_t next = least;

  SLIMELAB_HD int32_t threshold() const { return next; }
  SLIMELAB_HD void begin(uint64_t /*comb*/) { next = least; }
  SLIMELAB_HD void take(const Comb& comb, uint32_t step, int32_t score) {
    report(Hit{comb.seed(step), comb.x, comb.z, score, 0});
    next = score + 1;
  }
};

class Hunt {
 public:
  /// Gives hits of the combs, among them the best of each if that reaches the threshold.
  using Solve = std::function<std::vector<Hit>(std::span<const Comb>, int32_t threshold)>;

  Hunt(const Query& query, const Options& options, const Prices& prices)
      : prices_(prices),
        region_(query.region),
        seeds_(std::ranges::max(query.seeds.ranges(), {}, span_of)),
        cells_(counted_cells(query.stencil())),
        steps_(options.integer("steps", 1, 64)),
        seconds_(options.number("part-ms") / 1e3) {
    if (seconds_ < 1e-3 || seconds_ > 10) throw BadOption("part-ms must be from 1 to 10000");
    if (span_of(seeds_) < kFewestSeeds - 1)
      throw Declined("it needs a range of 2^35 seeds or more");
    const Stencil& stencil = query.stencil();
    anchor_seconds_ =
        prices.counted_cell * (static_cast<double>(cells_.size()) + prices.anchor_cells);
    comb_seconds_ =
        comb::sweep_seconds(prices.solving, query, 0.7 * stencil.cells.size(), comb::kSteps);
  }

  Plan plan() const {
    const uint64_t parts = Tiles(region_).size();
    return {parts, static_cast<double>(parts) * seconds_, prices_.setup};
  }

  const std::vector<Cell>& cells() const { return cells_; }
  double anchor_seconds() const { return anchor_seconds_; }
  double comb_seconds() const { return comb_seconds_; }

  void run(const Part& part, const Rank& rank, const Solve& solve, Sink& sink) const {
    const auto anchors = static_cast<uint64_t>(seconds_ / 2 / anchor_seconds_) + 1;
    const auto wanted = static_cast<uint64_t>(seconds_ / 2 / comb_seconds_) + 1;
    const uint64_t repeats = std::max<int64_t>(region_.width / kPeriodX, 1) *
                             std::max<int64_t>(region_.height / kPeriodZ, 1);
    std::vector<Comb> combs;
    {
      const auto timer = sink.phase("rank");
      const Region tile = Tiles(region_)[static_cast<int64_t>(part.index)];
      for (const Class& found : Shortlist(rank, cells_.size(), anchors, ceil_div(wanted, repeats))
                                    .of(tile, steps_, part.index)) {
        if (combs.empty()) sink.largest("most even cells", found.count);
        add_repeats(found, wanted, combs);
      }
    }
    const auto timer = sink.phase("solve");
    sink.hits(solve_in_time(combs, part.threshold(), solve, sink));
  }

 private:
  static constexpr uint64_t kFewestSeeds = uint64_t{1} << 35;
  static constexpr size_t kFewHits = 4, kMostHits = 64;

  static uint64_t span_of(const SeedRange& range) {
    return static_cast<uint64_t>(range.last) - static_cast<uint64_t>(range.first);
  }

  void add_repeats(const Class& found, size_t most, std::vector<Comb>& combs) const {
    const uint64_t state = chunk_state(found.root, found.anchor.x, found.anchor.z);
    for (int64_t z = found.anchor.z; z < region_.z0 + region_.height; z += kPeriodZ) {
      for (int64_t x = found.anchor.x; x < region_.x0 + region_.width; x += kPeriodX) {
        if (combs.size() == most) return;
        const auto skipped =
            static_cast<int64_t>((state - chunk_state(seeds_.first, x, z)) % comb::kRoots);
        combs.push_back(comb::comb_of(seeds_.first + skipped, seeds_.last, x, z));
      }
    }
  }

  /// A low threshold makes combs slow. So they go in growing batches, between which it rises to the
  /// part's own best few, and the rest is dropped when they have had twice their time.
  std::vector<Hit> solve_in_time(std::span<const Comb> combs, int32_t threshold, const Solve& solve,
                                 Sink& sink) const {
    using Clock = std::chrono::steady_clock;
    const auto end = Clock::now() + std::chrono::duration<double>(seconds_);
    std::vector<Hit> best;
    for (double size = 1 + prices_.first_batch / comb_seconds_; !combs.empty() && size >= 1;) {
      const auto batch = combs.first(std::min<size_t>(combs.size(), size));
      combs = combs.subspan(batch.size());
      sink.total("combs", static_cast<double>(batch.size()));
      const auto start = Clock::now();
      std::vector<Hit> hits = solve(batch, threshold);
      hits.insert(hits.end(), best.begin(), best.end());
      best = best_among(std::move(hits));
      if (best.size() >= kFewHits) threshold = std::max(threshold, best[kFewHits - 1].score);
      size *= std::min(4.0, (end - Clock::now()) / (Clock::now() - start));
    }
    return best;
  }

  /// One of each comb, as its other good seeds have nearly the same chunks.
  static std::vector<Hit> best_among(std::vector<Hit> hits) {
    std::ranges::sort(hits, {},
                      [](const Hit& h) { return std::tuple(-h.score, h.seed, h.x, h.z); });
    std::set<std::tuple<uint64_t, int32_t, int32_t>> combs;
    std::vector<Hit> best;
    for (auto hit = hits.begin(); hit != hits.end() && best.size() < kMostHits; ++hit) {
      if (combs.emplace(static_cast<uint64_t>(hit->seed) % comb::kRoots, hit->x, hit->z).second)
        best.push_back(*hit);
    }
    return best;
  }

  Prices prices_;
  Region region_;
  SeedRange seeds_;
  std::vector<Cell> cells_;
  uint64_t steps_;
  double seconds_;
  double anchor_seconds_ = 0, comb_seconds_ = 0;
};

}  // namespace slimelab::hunt
