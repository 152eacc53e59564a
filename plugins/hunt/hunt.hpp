// A part of a hunt, on either device: find the hottest combs of a tile, solve them, and report the
// best seeds.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "hunt/finals.hpp"
#include "hunt/funnel.hpp"
#include "hunt/lines.hpp"
#include "slimelab/comb/cost.hpp"

namespace slimelab::hunt {

inline Description description(const char* part_ms) {
  return {.name = "hunt",
          .version = "2",
          .summary = "best effort: solves only the places and roots whose scores spread widest",
          .features = kBestEffort | kSalt | kGroups,
          .options = {Option::integer("steps", 3, "of the race among a part's rows; 1 for none"),
                      Option::number("part-ms", part_ms, "the planned time of a part")}};
}

class Hunt {
 public:
  /// The query outlives it.
  Hunt(const Query& query, const Options& options, const Prices& prices)
      : query_(query),
        prices_(prices),
        seeds_(std::ranges::max(query.seeds.ranges(), {}, span_of)),
        stencil_(query.stencil().is_for_groups() ? dense_patch() : query.stencil()),
        outline_(stencil_),
        steps_(options.integer("steps", 1, 64)),
        seconds_(options.number("part-ms") / 1e3),
        tiles_(row_classes() * row_repeats(), column_classes(),
               Funnel::kCounting * seconds_ / outline_.anchor_seconds(prices)) {
    if (seconds_ < 1e-3 || seconds_ > 10) throw BadOption("part-ms must be from 1 to 10000");
    if (span_of(seeds_) < kFewestSeeds - 1)
      throw Declined("it needs a range of 2^35 seeds or more");
    sweep_seconds_ = comb::sweep_seconds(prices.solving, {query.seeds, query.region, {stencil_}},
                                         0.7 * stencil_.cells.size(), comb::kSteps);
  }

  Plan plan() const { return {tiles_.size(), tiles_.size() * seconds_, prices_.setup}; }

  const Stencil& stencil() const { return stencil_; }
  const Outline& outline() const { return outline_; }
  double sweep_seconds() const { return sweep_seconds_; }
  double sift_seconds() const { return outline_.comb_seconds(prices_, comb::kMiddles); }

  void prepare() {
    const LineRanker ranker(query_.salt());
    const Region& region = query_.region;
    rows_ = ranker.rows(outline_.weighed, region.z0, row_classes());
    columns_ = ranker.columns(outline_.weighed, region.x0, column_classes());
  }

  /// A core that is far slower than the prices say does less in a part, so that parts stay short.
  void heed_pace_of(Device& core) {
    constexpr double kTolerated = 2.5;
    constexpr Sample kSample{32'768, 1};  // long enough for a browser's coarse clock
    const Run run{columns_[0], rows_[0], 0};
    const Gauge gauge(kSample, outline_.weighed, query_.salt());
    Seconds least(INFINITY);
    for (int trial = 0; trial < 3; ++trial) {
      const auto start = Clock::now();
      core.measure({&run, 1}, gauge);
      least = std::min<Seconds>(least, Clock::now() - start);
    }
    effort_ =
        std::min(1.0, kTolerated * outline_.comb_seconds(prices_, kSample.middles) / least.count());
  }

  void run(const Part& part, Device& device, Sink& sink) const {
    const Tile tile = tiles_[static_cast<int64_t>(part.index)];
    Funnel funnel(query_, outline_, prices_, effort_ * seconds_, device, sink);
    funnel.race(rows_of(tile), columns_of(tile, part.index), steps_);
    std::vector<Comb> combs;
    for (const Run& hot : std::move(funnel).hottest())
      combs.push_back(comb_in(seeds_, hot.root, hot.x, hot.z));

    const auto timer = sink.phase("solve");
    sink.hits(query_.stencil().is_for_groups() ? best_groups(combs, part.threshold(), device, sink)
                                               : best_seeds(combs, part.threshold(), device, sink));
  }

 private:
  static constexpr uint64_t kFewestSeeds = uint64_t{1} << 35;
  static constexpr double kSolving = 0.25;  // of a part's time

  std::vector<Hit> best_seeds(std::span<const Comb> combs, int32_t threshold, Device& device,
                              Sink& sink) const {
    return best_in(combs, threshold, 1 + prices_.first_batch / sweep_seconds_,
                   Seconds(kSolving * seconds_), sink, [&](auto batch, int32_t least) {
                     return device.solve(batch, {least, true});
                   });
  }

  /// A patch is dense enough if it comes near the best of the coldest combs that there is time for.
  std::vector<Hit> best_groups(std::span<const Comb> combs, int32_t threshold, Device& device,
                               Sink& sink) const {
    constexpr size_t kSample = 16;
    constexpr int32_t kSlack = 4;
    const double seconds = kSolving * seconds_;
    combs = combs.first(std::min<size_t>(combs.size(), kSample + seconds / 2 / sift_seconds()));
    const std::vector<Hit> usual =
        best_seeds(combs.last(std::min(combs.size(), kSample)), 1, device, sink);
    if (usual.empty()) return {};
    const int32_t density = usual[std::min(usual.size(), kFewHits) - 1].score - kSlack;
    return best_in(combs, threshold, 1 + prices_.first_batch / sift_seconds(), Seconds(seconds),
                   sink, [&](auto batch, int32_t least) {
                     return device.sift(batch, {density, least, query_.region, query_.salt()});
                   });
  }

  static uint64_t span_of(const SeedRange& range) {
    return static_cast<uint64_t>(range.last) - static_cast<uint64_t>(range.first);
  }

  int64_t column_classes() const { return std::min(query_.region.width, kPeriodX); }
  int64_t row_classes() const { return std::min(query_.region.height, kPeriodZ); }
  int64_t row_repeats() const { return ceil_div(query_.region.height, kPeriodZ); }

  std::vector<int32_t> rows_of(const Tile& tile) const {
    std::vector<int32_t> rows;
    for (int64_t rank = tile.rows.first; rank < tile.rows.end; rank += tile.rows.step) {
      const int64_t z = rows_[rank / row_repeats()] + rank % row_repeats() * kPeriodZ;
      if (z < query_.region.z0 + query_.region.height) rows.push_back(static_cast<int32_t>(z));
    }
    return rows;
  }

  /// Only roughly the best first, so that a row which wins again at the next level meets others.
  std::vector<int32_t> columns_of(const Tile& tile, uint64_t random_seed) const {
    std::mt19937_64 random(random_seed);
    std::exponential_distribution<double> chance;
    std::vector<std::pair<double, int32_t>> by_turn;
    for (int64_t rank = tile.columns.first; rank < tile.columns.end; rank += tile.columns.step)
      by_turn.emplace_back(static_cast<double>(rank + 1) * chance(random), columns_[rank]);
    std::ranges::sort(by_turn);
    std::vector<int32_t> columns(by_turn.size());
    std::ranges::transform(by_turn, columns.begin(), &std::pair<double, int32_t>::second);
    return columns;
  }

  const Query& query_;
  Prices prices_;
  SeedRange seeds_;
  Stencil stencil_;
  Outline outline_;
  uint64_t steps_;
  double seconds_;
  Tiles tiles_;
  double sweep_seconds_ = 0, effort_ = 1;
  std::vector<int32_t> rows_, columns_;  ///< one period of each, the best first
};

}  // namespace slimelab::hunt
