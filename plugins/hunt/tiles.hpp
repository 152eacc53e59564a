// The parts of a hunt. The rows and the columns are ranked, and a *tile* is some of each.
//
// Level 0 is one tile, with the best of both. Each further level takes in more, and deals them out
// to four times as many tiles. All tiles get the same time, so each level looks wider and deeper,
// and the last has single anchors.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "slimelab/query.hpp"

namespace slimelab::hunt {

/// Anchors that lie multiples of these apart are *repeats*: they have the same counts of even
/// cells.
inline constexpr int64_t kPeriodX = 1 << 16, kPeriodZ = 1 << 17;

/// The ranks first, first + step, ... below `end`.
struct Hand {
  int64_t first, step, end;
};

/// A row's repeats have consecutive ranks. A column stands for all of its repeats.
struct Tile {
  Hand rows, columns;
};

class Tiles {
 public:
  /// A part has time for so many anchors.
  Tiles(int64_t rows, int64_t columns, double anchors)
      : rows_(rows), columns_(columns), anchors_(anchors) {}

  uint64_t size() const {
    for (int64_t level = 0, tiles = 0;; ++level) {
      const Tile tile = first_in(level);
      tiles += tile.rows.step * tile.columns.step;
      if (tile.rows.step == rows_ && tile.columns.step == columns_) return tiles;
    }
  }

  Tile operator[](int64_t index) const {
    for (int64_t level = 0;; ++level) {
      Tile tile = first_in(level);
      tile.rows.first = index % tile.rows.step;
      tile.columns.first = index / tile.rows.step;
      if (tile.columns.first < tile.columns.step) return tile;
      index -= tile.rows.step * tile.columns.step;
    }
  }

 private:
  static constexpr double kFirstShare = 0.04;   // of the lines, which are far better than the rest
  static constexpr double kAnchorsOfRow = 100;  // on average, at level 0

  Tile first_in(int64_t level) const {
    const int64_t tiles = int64_t{1} << 2 * level;
    const double affordable = tiles * anchors_ / rows_ / columns_;
    const double share = std::max(kFirstShare * std::pow(1.2, level), std::sqrt(affordable / 2));
    const auto some = [&](int64_t all) { return std::min<double>(std::ceil(share * all), all); };
    const double raced = std::ceil(anchors_ / kAnchorsOfRow * std::pow(3, level));
    const auto rows = static_cast<int64_t>(std::min(some(rows_), raced));
    const auto columns = static_cast<int64_t>(some(columns_));
    return {{0, std::min(tiles, rows), rows},
            {0, std::min(ceil_div(tiles, rows), columns), columns}};
  }

  int64_t rows_, columns_;
  double anchors_;
};

}  // namespace slimelab::hunt
