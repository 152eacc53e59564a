// A region cut into tiles of one size, for host and device.
#pragma once

#include <algorithm>
#include <cstdint>

#include "slimelab/query.hpp"

namespace slimelab {

/// Tiles are numbered row by row. Those at the east and south edges are cut short.
struct TileGrid {
  Region region;
  int64_t tile_width, tile_height;

  SLIMELAB_HD uint64_t columns() const { return ceil_div(region.width, tile_width); }
  SLIMELAB_HD uint64_t rows() const { return ceil_div(region.height, tile_height); }
  SLIMELAB_HD uint64_t size() const { return columns() * rows(); }

  SLIMELAB_HD Region operator[](uint64_t index) const {
    const int64_t x = static_cast<int64_t>(index % columns()) * tile_width;
    const int64_t z = static_cast<int64_t>(index / columns()) * tile_height;
    return {region.x0 + x, region.z0 + z, std::min(tile_width, region.width - x),
            std::min(tile_height, region.height - z)};
  }
};

}  // namespace slimelab
