// Weighted stencils as sums of bit counts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "density/bitmap.hpp"
#include "slimelab/query.hpp"

namespace slimelab::density {

/// Cells that each add `weight` if they are slime. Their own weights do not count.
struct Plane {
  int32_t weight;
  std::vector<Cell> cells;
};

/// The greatest common divisor of the weights, or 1 if there are none.
inline int32_t unit_of(const std::vector<Cell>& cells) {
  int32_t unit = 0;
  for (const Cell& cell : cells) unit = std::gcd(unit, cell.weight);
  return std::max(unit, 1);
}

/// The cells with their weights rounded up to `digits` binary digits of some unit. No score falls.
inline std::vector<Cell> rounded_up(const std::vector<Cell>& cells, int digits) {
  int32_t gain = 0;
  int32_t loss = 0;
  for (const Cell& cell : cells) {
    gain = std::max(gain, cell.weight);
    loss = std::max(loss, -cell.weight);
  }
  const int32_t levels = (1 << digits) - 1;
  const int32_t unit = std::max(gain > 0 ? ceil_div(gain, levels) : loss / levels, unit_of(cells));
  std::vector<Cell> rounded;
  for (const Cell& cell : cells) {
    const int32_t units =
        cell.weight > 0 ? ceil_div(cell.weight, unit) : std::max(cell.weight / unit, -levels);
    if (units != 0) rounded.push_back({cell.dx, cell.dz, units * unit});
  }
  return rounded;
}

/// One plane for each binary digit and sign in use. Together they give the cells' score, and each
/// weight is a multiple of the next.
inline std::vector<Plane> planes_of(const std::vector<Cell>& cells) {
  constexpr int32_t kLargestWeight = 256;
  const int32_t unit = unit_of(cells);
  std::vector<Plane> planes;
  for (int32_t digit = kLargestWeight; digit > 0; digit /= 2) {
    for (const int32_t sign : {+1, -1}) {
      Plane plane{sign * digit * unit, {}};
      for (const Cell& cell : cells) {
        if ((std::max(sign * cell.weight / unit, 0) & digit) != 0) plane.cells.push_back(cell);
      }
      if (!plane.cells.empty()) planes.push_back(std::move(plane));
    }
  }
  return planes;
}

/// A bound that stands for `side` x `side` anchors, laid on each such square of a block.
inline std::vector<std::vector<Cell>> on_each_square(const std::vector<Cell>& cells,
                                                     uint32_t side) {
  std::vector<std::vector<Cell>> squares;
  for (int32_t dz = 0; dz < int32_t{kBlockSide}; dz += static_cast<int32_t>(side)) {
    for (int32_t dx = 0; dx < int32_t{kBlockSide}; dx += static_cast<int32_t>(side)) {
      for (Cell& cell : squares.emplace_back(cells))
        cell = {cell.dx + dx, cell.dz + dz, cell.weight};
    }
  }
  return squares;
}

}  // namespace slimelab::density
