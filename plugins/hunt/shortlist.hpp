// Looks through a tile for the anchors and roots with most even cells.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <set>
#include <span>
#include <vector>

#include "slimelab/parity/roots.hpp"

namespace slimelab::hunt {

using parity::counted_cells;
using parity::Counts;
using parity::kHalfOfRoots;
using parity::kMostCounted;
using parity::kWords;
using parity::parity_table;
using parity::Reading;
using parity::reading_of;

struct Anchor {
  int32_t x, z;
};

/// It stands for the same cells at all repeats of its anchor.
struct Class {
  Anchor anchor;
  uint32_t root, count;
};

inline constexpr uint32_t kMostClasses = 1 << 21;

/// The classes of some anchors whose count is at least that. It may stop at kMostClasses.
using Rank = std::function<std::vector<Class>(std::span<const Anchor>, uint32_t least)>;

class Shortlist {
 public:
  /// It ranks `budget` anchors at most, and keeps `wanted` classes.
  Shortlist(Rank rank, uint32_t cells, uint64_t budget, uint64_t wanted)
      : rank_(std::move(rank)), cells_(cells), budget_(budget), wanted_(wanted) {}

  /// The best first. A tile that is over the budget is climbed in so many steps.
  std::vector<Class> of(const Region& tile, uint64_t steps, uint64_t random_seed) && {
    random_.seed(random_seed);
    const bool is_small = area(tile) <= static_cast<double>(budget_);
    const uint64_t in_step = ceil_div(budget_, steps);
    const uint64_t lines = is_small ? 0 : ceil_div(in_step, kOnLine);
    kept_ = std::max(wanted_, kKeptForLine * lines);
    least_ = first_guess(std::min<double>(area(tile), in_step));
    if (is_small) {
      add(all_of(tile));
    } else {
      add(some_of(tile, in_step));
      for (uint64_t step = 1; step < steps; ++step) add(along_best(tile, step % 2 == 1, lines));
    }
    sort();
    best_.resize(std::min(best_.size(), wanted_));
    return std::move(best_);
  }

 private:
  static constexpr uint64_t kOnLine = 1000, kKeptForLine = 256;

  /// A count that somewhat more classes would reach than are kept, if cells were independent.
  uint32_t first_guess(double anchors) const {
    const double classes = anchors * 2 * kHalfOfRoots;
    const double deviations = std::sqrt(2 * std::log(std::max(classes / kept_, 1.0))) - 1.5;
    const double count = (cells_ + std::max(deviations, 0.0) * std::sqrt(cells_)) / 2;
    return std::min(static_cast<uint32_t>(std::ceil(count)), cells_);
  }

  static std::vector<Anchor> all_of(const Region& tile) {
    std::vector<Anchor> anchors;
    for (int64_t z = tile.z0; z < tile.z0 + tile.height; ++z) {
      for (int64_t x = tile.x0; x < tile.x0 + tile.width; ++x)
        anchors.push_back({static_cast<int32_t>(x), static_cast<int32_t>(z)});
    }
    return anchors;
  }

  std::vector<Anchor> some_of(const Region& tile, uint64_t count) {
    if (area(tile) <= static_cast<double>(count)) return all_of(tile);
    std::vector<Anchor> anchors(count);
    for (auto& [x, z] : anchors) {
      x = static_cast<int32_t>(tile.x0 + static_cast<int64_t>(random_() % tile.width));
      z = static_cast<int32_t>(tile.z0 + static_cast<int64_t>(random_() % tile.height));
    }
    return anchors;
  }

  /// A row that suits one column tends to suit others, and so does a column. So this takes anchors
  /// in the rows or the columns of the best classes, where it has not been yet.
  std::vector<Anchor> along_best(const Region& tile, bool in_rows, uint64_t lines) {
    sort();
    std::vector<Anchor> anchors;
    for (auto next = best_.begin(); next != best_.end() && anchors.size() < lines * kOnLine;
         ++next) {
      const auto [x, z] = next->anchor;
      if (!walked_.emplace(in_rows, in_rows ? z : x).second) continue;
      const Region line =
          in_rows ? Region{tile.x0, z, tile.width, 1} : Region{x, tile.z0, 1, tile.height};
      for (const Anchor& anchor : some_of(line, kOnLine)) anchors.push_back(anchor);
    }
    return anchors;
  }

  /// In growing batches, so that few classes pass that will not be kept.
  void add(std::span<const Anchor> anchors) {
    while (!anchors.empty()) {
      const auto batch = anchors.first(std::min(anchors.size(), 4 * ranked_ + 1));
      anchors = anchors.subspan(batch.size());
      ranked_ += batch.size();
      if (least_ > cells_) return;
      for (const Class& found : rank_(batch, least_)) best_.push_back(found);
      if (best_.size() < kept_) continue;
      std::nth_element(best_.begin(), best_.begin() + kept_ - 1, best_.end(), is_better);
      best_.resize(kept_);
      least_ = best_.back().count + 1;
    }
  }

  void sort() {
    std::sort(best_.begin(), best_.end(), is_better);
    const auto is_same = [](const Class& a, const Class& b) { return !is_better(a, b); };
    best_.erase(std::unique(best_.begin(), best_.end(), is_same), best_.end());
  }

  static constexpr auto is_better = [](const Class& a, const Class& b) {
    return std::tie(b.count, a.root, a.anchor.x, a.anchor.z) <
           std::tie(a.count, b.root, b.anchor.x, b.anchor.z);
  };

  Rank rank_;
  uint32_t cells_;
  uint64_t budget_, wanted_;
  uint64_t kept_ = 0, ranked_ = 0;
  uint32_t least_ = 0;
  std::mt19937_64 random_;
  std::set<std::pair<bool, int32_t>> walked_;
  std::vector<Class> best_;
};

}  // namespace slimelab::hunt
