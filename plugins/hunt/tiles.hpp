// The parts of a hunt. Part 0 has all classes of the region, the next four have a quarter each, and
// so on down to single anchors. Each spends the same time, so each level looks deeper.
#pragma once

#include <algorithm>
#include <cstdint>

#include "slimelab/query.hpp"

namespace slimelab::hunt {

/// Anchors that lie multiples of these apart are *repeats*: they have the same counts of even
/// cells.
inline constexpr int64_t kPeriodX = 1 << 16, kPeriodZ = 1 << 17;

class Tiles {
 public:
  explicit Tiles(const Region& region)
      : all_{region.x0, region.z0, std::min(region.width, kPeriodX),
             std::min(region.height, kPeriodZ)} {}

  uint64_t size() const {
    uint64_t tiles = 0;
    for (int64_t cuts = 1; cuts < 2 * std::max(all_.width, all_.height); cuts *= 2)
      tiles += in_level(cuts);
    return tiles;
  }

  Region operator[](int64_t index) const {
    int64_t cuts = 1;
    for (; index >= in_level(cuts); cuts *= 2) index -= in_level(cuts);
    const int64_t columns = std::min(cuts, all_.width);
    const int64_t rows = std::min(cuts, all_.height);
    const auto x = [&](int64_t column) { return all_.x0 + column * all_.width / columns; };
    const auto z = [&](int64_t row) { return all_.z0 + row * all_.height / rows; };
    const int64_t column = index % columns;
    const int64_t row = index / columns;
    return {x(column), z(row), x(column + 1) - x(column), z(row + 1) - z(row)};
  }

 private:
  int64_t in_level(int64_t cuts) const {
    return std::min(cuts, all_.width) * std::min(cuts, all_.height);
  }

  Region all_;
};

}  // namespace slimelab::hunt
