// From the rows and columns of a tile to its hottest combs.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <set>
#include <unordered_map>
#include <vector>

#include "hunt/prices.hpp"
#include "hunt/shortlist.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::hunt {

/// The cells that stand for a stencil until its combs are solved.
struct Outline {
  std::vector<Cell> counted, weighed;

  explicit Outline(const Stencil& stencil)
      : counted(parity::counted_cells(stencil)), weighed(weighed_cells(stencil)) {}

  double anchor_seconds(const Prices& prices) const {
    return prices.counted_cell * (counted.size() + prices.anchor_cells);
  }

  double comb_seconds(const Prices& prices, uint32_t middles) const {
    return prices.weighed_cell * weighed.size() * (middles + prices.comb_middles);
  }
};

class Funnel {
 public:
  /// The shares of a part's time that the race spends on counting even cells, and on heat.
  static constexpr double kCounting = 0.35, kGlancing = 0.3;

  Funnel(const Query& query, const Outline& outline, const Prices& prices, double seconds,
         Device& device, Sink& sink)
      : query_(query),
        outline_(outline),
        prices_(prices),
        seconds_(seconds),
        device_(device),
        sink_(sink) {}

  /// In each step, the rows that are left meet the next best columns, and the hottest go on.
  void race(std::vector<int32_t> rows, std::span<const int32_t> columns, uint64_t steps) {
    const double all_anchors = kCounting * seconds_ / outline_.anchor_seconds(prices_);
    if (1.0 * rows.size() * columns.size() <= all_anchors) steps = 1;
    const double anchors = all_anchors / steps;
    const double finalists = std::max(anchors * 1.5 / columns.size(), 1.0);
    std::unordered_map<int32_t, double> heat_of_row;
    for (uint64_t left = steps; left > 0 && !rows.empty() && !columns.empty(); --left) {
      const auto met = columns.first(std::min<size_t>(columns.size(), anchors / rows.size() + 1));
      columns = columns.subspan(met.size());
      glance(rows, met, kGlancing * seconds_ / steps, heat_of_row);
      if (left == 1 || rows.size() <= finalists) continue;
      std::ranges::stable_sort(rows, std::greater(), [&](int32_t z) { return heat_of_row[z]; });
      rows.resize(std::ceil(rows.size() * std::pow(finalists / rows.size(), 1.0 / (left - 1))));
    }
  }

  /// The hottest first.
  std::vector<Run> hottest() && {
    narrow_down(best_);
    std::vector<Rated> others = other_roots();
    narrow_down(others);
    std::ranges::copy(others, std::back_inserter(best_));
    std::ranges::inplace_merge(best_, best_.end() - std::ssize(others), std::greater(),
                               &Rated::heat);
    const auto is_same = [](const Rated& a, const Rated& b) { return a.comb == b.comb; };
    best_.erase(std::unique(best_.begin(), best_.end(), is_same), best_.end());
    std::vector<Rated> first = best_;
    measure_again(kLongest, first);
    std::ranges::sort(first, std::greater(), &Rated::heat);
    std::ranges::copy(first, best_.begin());
    return combs_of(best_);
  }

 private:
  static constexpr Sample kGlance{32, 1.2}, kShort{256, 1.65}, kLong{2048, 2.3},
      kLongest{16'384, 2.6};
  static constexpr double kStage = 0.02;  // of a part's time, for each later measurement

  /// A glance sees a mild slope. The chance of a record grows far faster than the heat that it
  /// finds.
  static double tail_of(double heat) {
    const double square = heat * heat;
    return square * square * square * square;
  }

  struct Rated {
    Run comb;
    float heat;
  };

  static std::vector<Run> combs_of(const std::vector<Rated>& list) {
    std::vector<Run> combs(list.size());
    std::ranges::transform(list, combs.begin(), &Rated::comb);
    return combs;
  }

  size_t affordable(const Sample& sample) const {
    return std::min<size_t>(kStage * seconds_ / outline_.comb_seconds(prices_, sample.middles) + 1,
                            prices_.most_runs);
  }

  std::vector<Class> richest(std::span<const Anchor> anchors, size_t wanted) {
    const auto timer = sink_.phase("rank");
    auto classes = shortlist(device_, outline_.counted.size(), anchors,
                             std::min<size_t>(wanted, prices_.most_runs));
    if (!classes.empty())
      sink_.largest("most even cells", std::ranges::max(classes, {}, &Class::count).count);
    return classes;
  }

  std::vector<Heat> measure(std::span<const Run> runs, const Sample& sample) {
    const auto timer = sink_.phase("measure");
    return device_.measure(runs, Gauge(sample, outline_.weighed, query_.salt()));
  }

  uint32_t repeats_from(int64_t x) const {
    return ceil_div(query_.region.x0 + query_.region.width - x, kPeriodX);
  }

  /// Takes a small sample of the richest combs where the rows and the columns cross.
  void glance(std::span<const int32_t> rows, std::span<const int32_t> columns, double seconds,
              std::unordered_map<int32_t, double>& heat_of_row) {
    std::vector<Anchor> anchors;
    for (const int32_t x : columns) {
      for (const int32_t z : rows) anchors.push_back({x, z});
    }
    std::ranges::shuffle(anchors, std::minstd_rand(anchors.size()));
    const double combs = seconds / outline_.comb_seconds(prices_, kGlance.middles);
    std::vector<Run> runs;
    for (const auto& [at, root, count] : richest(anchors, combs / repeats_from(columns[0]) + 1))
      runs.push_back({at.x, at.z, root, repeats_from(at.x)});
    const std::vector<Heat> heats = measure(runs, kGlance);
    for (size_t i = 0; i < runs.size(); ++i) {
      heat_of_row[runs[i].z] += tail_of(heats[i].total);
      best_.push_back({runs[i][heats[i].hottest], heats[i].highest});
    }
  }

  /// Keeps as many of the hottest as there is time for, and rates them by the new sample.
  void measure_again(const Sample& sample, std::vector<Rated>& list) {
    const size_t kept = std::min(list.size(), affordable(sample));
    std::ranges::nth_element(list, list.begin() + kept, std::greater(), &Rated::heat);
    list.resize(kept);
    const std::vector<Heat> heats = measure(combs_of(list), sample);
    for (size_t i = 0; i < kept; ++i) list[i].heat = heats[i].highest;
  }

  /// Leaves the hottest first.
  void narrow_down(std::vector<Rated>& list) {
    measure_again(kShort, list);
    measure_again(kLong, list);
    std::ranges::sort(list, std::greater(), &Rated::heat);
  }

  /// A place that has one hot comb tends to have more.
  std::vector<Rated> other_roots() {
    constexpr size_t kRootsOfPlace = 128;
    const size_t wanted = affordable(kShort);
    std::set<std::pair<int32_t, int32_t>> places;
    std::vector<Anchor> anchors;
    for (const auto& [comb, heat] : best_) {
      if (anchors.size() * kRootsOfPlace < wanted && places.emplace(comb.x, comb.z).second)
        anchors.push_back({comb.x, comb.z});
    }
    std::vector<Rated> others;
    for (const auto& [at, root, count] : richest(anchors, wanted))
      others.push_back({{at.x, at.z, root}, 0});
    return others;
  }

  const Query& query_;
  const Outline& outline_;
  const Prices& prices_;
  double seconds_;
  Device& device_;
  Sink& sink_;
  std::vector<Rated> best_;
};

}  // namespace slimelab::hunt
