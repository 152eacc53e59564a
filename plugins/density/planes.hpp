// Weighted stencils as sums of bit counts, and the bound on a block of anchors.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "density/words.hpp"
#include "slimelab/query.hpp"

namespace slimelab::density {

/// Cells that each add `weight` if they are slime. Their own weights do not count.
struct Plane {
  int32_t weight;
  std::vector<Cell> cells;
};

/// Enough binary digits for any weight.
inline constexpr int kAllDigits = 9;

/// The step between the weights of one sign, if they may have `digits` binary digits.
inline int32_t unit_of(const std::vector<Cell>& cells, int32_t sign, int digits) {
  int32_t largest = 0;
  int32_t divisor = 0;
  for (const Cell& cell : cells) {
    const int32_t size = std::max(cell.weight * sign, 0);
    largest = std::max(largest, size);
    divisor = std::gcd(divisor, size);
  }
  const int32_t levels = (1 << digits) - 1;
  if (largest <= divisor * levels) return divisor;
  return sign > 0 ? ceil_div(largest, levels) : largest / levels;
}

/// The cells with their weights rounded up to `digits` binary digits. No score falls.
inline std::vector<Cell> rounded_up(const std::vector<Cell>& cells, int digits) {
  const int32_t gain = unit_of(cells, +1, digits);
  const int32_t loss = unit_of(cells, -1, digits);
  std::vector<Cell> rounded;
  for (Cell cell : cells) {
    cell.weight = cell.weight > 0 ? ceil_div(cell.weight, gain) * gain
                                  : -std::min(-cell.weight / loss, (1 << digits) - 1) * loss;
    if (cell.weight != 0) rounded.push_back(cell);
  }
  return rounded;
}

/// One plane for each sign and each binary digit in use. Together they give the cells' score.
inline std::vector<Plane> planes_of(const std::vector<Cell>& cells) {
  std::vector<Plane> planes;
  for (const int32_t sign : {+1, -1}) {
    const int32_t unit = sign * unit_of(cells, sign, kAllDigits);
    for (int digit = 0; unit != 0 && digit < kAllDigits; ++digit) {
      Plane plane{unit * (1 << digit), {}};
      for (const Cell& cell : cells) {
        if ((std::max(cell.weight / unit, 0) >> digit & 1) != 0) plane.cells.push_back(cell);
      }
      if (!plane.cells.empty()) planes.push_back(std::move(plane));
    }
  }
  return planes;
}

/// Each chunk at the largest weight that any anchor of a block gives it, which is 0 for an anchor
/// that does not cover it. At the block's first anchor this outscores every anchor of the block.
inline std::vector<Cell> block_maximum(const std::vector<Cell>& cells) {
  struct Cover {
    int32_t largest = INT32_MIN;
    uint32_t anchors = 0;
  };
  const Window window = window_of(cells);
  const int32_t width = window.columns * kWordWidth;
  std::vector<Cover> covers(window.size() * kWordBits);
  for (const Cell& cell : cells) {
    for (uint32_t i = 0; i < kBlockSide * kBlockSide; ++i) {
      Cover& cover = covers[(cell.dz + i / kBlockSide) * width + cell.dx + i % kBlockSide];
      cover = {std::max(cover.largest, cell.weight), cover.anchors + 1};
    }
  }
  std::vector<Cell> maximum;
  for (int32_t i = 0; i < std::ssize(covers); ++i) {
    if (covers[i].largest > 0 || covers[i].anchors == kBlockSide * kBlockSide) {
      maximum.push_back({i % width, i / width, covers[i].largest});
    }
  }
  return maximum;
}

}  // namespace slimelab::density
