#include "query/mask.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/numbers.hpp"
#include "query/regions.hpp"

namespace slimelab::host {
namespace {

template <class Weigh>
Stencil stencil_from(const Mask& mask, Weigh weigh) {
  Stencil stencil{mask.width, mask.height, {}, 0};
  for (int32_t dz = 0; dz < mask.height; ++dz) {
    for (int32_t dx = 0; dx < mask.width; ++dx) {
      const int32_t weight = weigh(mask.weights_at(dx, dz));
      if (weight != 0) stencil.cells.push_back({dx, dz, weight});
    }
  }
  return stencil;
}

Mask empty_mask(std::string name, int32_t width, int32_t height, int32_t blocks) {
  return {std::move(name), width, height, blocks,
          std::vector<int16_t>(static_cast<size_t>(width) * height * blocks)};
}

}  // namespace

Stencil Mask::stencil_at(int32_t block, int32_t sign) const {
  return stencil_from(*this, [&](std::span<const int16_t> all) { return sign * all[block]; });
}

Stencil Mask::bound(int32_t sign) const {
  Stencil stencil = stencil_from(*this, [&](std::span<const int16_t> all) {
    const auto [least, most] = std::minmax_element(all.begin(), all.end());
    return sign > 0 ? *most : -*least;
  });
  // A thin ring misses each chunk from some block. A stencil needs a cell, and this still bounds.
  if (stencil.cells.empty()) stencil.cells.push_back({0, 0, 1});
  return stencil;
}

std::string Mask::text() const {
  const Stencil stencil = stencil_at(0);
  const auto is_plain = [](const Cell& cell) { return cell.weight == 1; };
  if (blocks > 1 || std::all_of(stencil.cells.begin(), stencil.cells.end(), is_plain)) {
    return fmt::format("{} ({})", name, counted(stencil.highest_score(), unit()));
  }
  return fmt::format("{} ({}, weighted)", name, counted(stencil.cells.size(), unit()));
}

Mask block_mask(const SpawnRing& ring) {
  const auto side = static_cast<int32_t>(2 * ceil_div<int64_t>(ring.outer, kBlocksPerChunk) + 1);
  Mask mask =
      empty_mask(fmt::format("blocks {} to {} away{}", ring.inner, ring.outer,
                             ring.y_offset != 0 ? fmt::format(", {} below", ring.y_offset) : ""),
                 side, side, 256);
  mask.ring = ring;
  const int64_t origin = mask.player_dx() * kBlocksPerChunk;
  for (int dz = -ring.outer; dz <= ring.outer; ++dz) {
    for (int dx = -ring.outer; dx <= ring.outer; ++dx) {
      if (!ring.holds(dx, dz)) continue;
      for (int block = 0; block < 256; ++block) {
        const int64_t column = chunk_of(origin + block / 16 + dx);
        const int64_t row = chunk_of(origin + block % 16 + dz);
        ++mask.weights[(row * side + column) * 256 + block];
      }
    }
  }
  return mask;
}

Mask chunk_ring_mask(std::string name, int inner_squared, int outer_squared) {
  const auto reach = static_cast<int32_t>(std::sqrt(outer_squared));
  Mask mask = empty_mask(std::move(name), 2 * reach + 1, 2 * reach + 1, 1);
  auto weight = mask.weights.begin();
  for (int dz = -reach; dz <= reach; ++dz) {
    for (int dx = -reach; dx <= reach; ++dx) {
      *weight++ = dx * dx + dz * dz > inner_squared && dx * dx + dz * dz <= outer_squared;
    }
  }
  return mask;
}

Mask drawn_mask(std::string name, const Stencil& stencil) {
  Mask mask = empty_mask(std::move(name), stencil.width, stencil.height, 1);
  for (const Cell& cell : stencil.cells) {
    mask.weights[cell.dz * mask.width + cell.dx] = static_cast<int16_t>(cell.weight);
  }
  return mask;
}

}  // namespace slimelab::host
