#include "query/mask.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/numbers.hpp"
#include "game/regions.hpp"
#include "slimelab/refinements.hpp"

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
    int16_t most = INT16_MIN;
    for (const int16_t weight : all) most = std::max(most, static_cast<int16_t>(sign * weight));
    return scaled(most);
  });
  // A thin ring misses each chunk from some block. A stencil needs a cell, and this still bounds.
  if (stencil.cells.empty()) stencil.cells.push_back({0, 0, 1});
  return stencil;
}

std::vector<int16_t> Mask::refinements(const Stencil& bound) const {
  std::vector<int16_t> all(bound.cells.size() * kRefinements);
  auto own = all.begin();
  for (const Cell& cell : bound.cells) {
    const std::span<const int16_t> by_block = weights_at(cell.dx, cell.dz);
    for (int32_t block = 0; block < blocks; ++block) {
      const int32_t x = block / 64, z = block % 16 / 4;  // of its 4 x 4 blocks
      int16_t& most = own[x / 2 * 8 + z / 2 * 4 + x % 2 * 2 + z % 2];
      most = std::max(most, by_block[block]);
    }
    own += kRefinements;
  }
  for (int16_t& weight : all) weight = static_cast<int16_t>(scaled(weight));
  return all;
}

std::string Mask::text() const {
  if (floors) return name;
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

  // sums[z][x] counts the ring's blocks north and west of a corner. The player stands at `origin`.
  const int64_t origin = mask.player_dx() * kBlocksPerChunk + kBlocksPerChunk - 1;
  const int64_t corners = side * kBlocksPerChunk + kBlocksPerChunk;
  std::vector<int32_t> sums(corners * corners);
  for (int64_t z = 1; z < corners; ++z) {
    int32_t in_row = 0;
    for (int64_t x = 1; x < corners; ++x) {
      in_row += ring.holds(x - 1 - origin, z - 1 - origin);
      sums[z * corners + x] = sums[(z - 1) * corners + x] + in_row;
    }
  }
  // As the player moves a block south-east, each chunk moves a block north-west.
  auto weight = mask.weights.begin();
  for (int64_t cell = 0; cell < int64_t{side} * side; ++cell) {
    const int64_t x = cell % side * kBlocksPerChunk + kBlocksPerChunk - 1;
    const int64_t z = cell / side * kBlocksPerChunk + kBlocksPerChunk - 1;
    for (int block = 0; block < 256; ++block) {
      const int32_t* north = &sums[(z - block % 16) * corners + x - block / 16];
      const int32_t* south = north + kBlocksPerChunk * corners;
      *weight++ = static_cast<int16_t>(south[kBlocksPerChunk] - south[0] - north[kBlocksPerChunk] +
                                       north[0]);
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
