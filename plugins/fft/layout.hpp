// How a query is cut into tiles and parts, and what that costs.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "fft/prices.hpp"
#include "fft/tile.hpp"
#include "slimelab/chance.hpp"
#include "slimelab/scanner.hpp"
#include "slimelab/tiling.hpp"

namespace slimelab::fft {

inline constexpr int32_t kLongestSide = 64;  // of a stencil
inline constexpr int64_t kLargestTile = 8192;
inline constexpr uint64_t kMostBytes = uint64_t{2} << 30;

inline std::vector<Option> method_options() {
  return {
      Option::integer("tile", 2048, "the side of a transform: a power of two up to 8192"),
      Option::choice("precision", "single|double", "the floating-point type of the transforms")};
}

inline bool is_double(const Options& options) {
  return options.text("precision") == "double";
}

/// What a layout has to know of a device.
struct Device {
  Prices prices;
  uint64_t batch_chunks;       ///< small tiles are transformed together, up to this many chunks
  bool has_work_area = false;  ///< whether the transforms need an array of their own

  double transform(Shape shape, uint64_t batch, bool in_double) const {
    const double slowdown =
        (1 + std::sqrt(shape.chunks()) / prices.slow_side) * (in_double ? prices.in_double : 1);
    return prices.batch + prices.chunk * slowdown * batch * shape.reals();
  }
};

/// The largest width and the largest height among the stencils.
inline Shape stencil_bounds(const Query& query) {
  Shape bounds;
  for (const Stencil& stencil : query.stencils) {
    bounds.width = std::max<uint32_t>(bounds.width, stencil.width);
    bounds.height = std::max<uint32_t>(bounds.height, stencil.height);
  }
  return bounds;
}

inline int64_t checked_tile(const Options& options, Shape bounds) {
  const int64_t tile = options.integer("tile");
  const std::string named = "tile " + std::to_string(tile);
  if (tile > kLargestTile) throw BadOption(named + " is too large: use 8192 or less");
  if (tile < 1 || !std::has_single_bit(static_cast<uint64_t>(tile))) {
    throw BadOption(named + " is not a power of two: use one such as 1024, 2048 or 4096");
  }
  const uint32_t side = std::max(bounds.width, bounds.height);
  if (side > kLongestSide) throw Declined("it takes stencils up to 64x64");
  if (tile < side) {
    throw BadOption(named + " is smaller than the " + std::to_string(bounds.width) + "x" +
                    std::to_string(bounds.height) + " pattern: use " +
                    std::to_string(std::bit_ceil(side)) + " or more");
  }
  return tile;
}

/// The tile, or in each direction the smallest power of two that holds the whole region.
inline Shape shape_for(const Region& region, Shape bounds, int64_t tile) {
  const auto side = [tile](int64_t chunks) {
    return std::bit_ceil(static_cast<uint32_t>(std::max<int64_t>(std::min(chunks, tile), 2)));
  };
  return {side(region.width + bounds.width - 1), side(region.height + bounds.height - 1)};
}

/// A scanner holds a spectrum for each stencil, the tile's own, and their product. A lone stencil's
/// product overwrites the tile, which leaves room for a work area.
inline void check_memory(Shape shape, size_t stencils, size_t real_bytes, bool has_work_area) {
  const size_t arrays = stencils + (has_work_area && stencils > 1 ? 3 : 2);
  const uint64_t bytes = arrays * shape.reals() * real_bytes;
  if (bytes <= kMostBytes) return;
  throw Declined(std::to_string(stencils) + " stencils on tiles of " + std::to_string(shape.width) +
                 "x" + std::to_string(shape.height) + " need " + std::to_string(bytes >> 20) +
                 " MiB, and the limit is " + std::to_string(kMostBytes >> 20) +
                 " MiB: use a smaller tile or fewer stencils");
}

/// What the peaks of one anchor are expected to cost.
struct PeakLoad {
  double seconds = 0, listed_hits = 0;

  PeakLoad(const Query& query, const Prices& prices) {
    for (const Stencil& stencil : query.stencils) {
      const double chance = hit_chance(stencil, stencil.threshold);
      seconds += chance * prices.cell * stencil.cells.size();
      if (!query.count_only) listed_hits += chance;
    }
    seconds += listed_hits * prices.hit;
  }

  /// The anchors whose peaks one part can bear.
  double most_anchors() const { return 1 / std::max({seconds / 0.5, listed_hits / 2e6, 1e-30}); }
};

struct Layout {
  Shape shape;
  TileGrid grid{};
  uint64_t tiles = 0;  ///< of all seeds together
  uint64_t batch = 1;  ///< tiles that are transformed together
  uint64_t tiles_per_part = 1;
  double batch_seconds = 0;
  uint64_t slices = 1;  ///< of a batch's peaks, each of which is worth transforming it anew
  Plan plan;

  /// The first tile of a part, and the one after its last.
  uint64_t first_tile(uint64_t part) const { return part * tiles_per_part; }
  uint64_t end_tile(uint64_t part) const { return std::min(first_tile(part + 1), tiles); }
};

/// A part is at least one tile, so tiles with too many peaks are made smaller.
inline Shape shrunk(Shape shape, double most_anchors) {
  while (shape.chunks() > std::max(most_anchors, 4.0 * kLongestSide * kLongestSide)) {
    const uint32_t side = std::max(shape.width, shape.height);
    (side == shape.height ? shape.height : shape.width) /= 2;
  }
  return shape;
}

/// Throws BadOption or Declined, before any costly work.
inline Layout lay_out(const Query& query, const Options& options, const Device& device) {
  const Shape bounds = stencil_bounds(query);
  const Shape asked = shape_for(query.region, bounds, checked_tile(options, bounds));
  const size_t stencils = query.stencils.size();
  check_memory(asked, stencils, is_double(options) ? sizeof(double) : sizeof(float),
               device.has_work_area);

  const PeakLoad peaks(query, device.prices);
  Layout made;
  const Shape shape = made.shape = shrunk(asked, peaks.most_anchors());
  made.grid = {query.region, shape.width - bounds.width + 1, shape.height - bounds.height + 1};
  made.tiles = count_parts(count_parts(made.grid.columns(), made.grid.rows()), query.seeds.size());

  const double anchors = query.anchors() / made.tiles;
  const auto most_tiles =
      static_cast<uint64_t>(std::clamp(peaks.most_anchors() / anchors, 1.0, 0x1p30));
  made.batch = std::clamp<uint64_t>(device.batch_chunks / shape.chunks(), 1,
                                    std::min(made.tiles, most_tiles));

  const double transform = device.transform(shape, made.batch, is_double(options));
  const double batch_seconds = transform * (stencils + 1) + peaks.seconds * anchors * made.batch;
  made.batch_seconds = batch_seconds;
  made.slices =
      static_cast<uint64_t>(std::max(batch_seconds / (transform * (stencils + 1)) / 4, 1.0));
  const auto batches = static_cast<uint64_t>(device.prices.part / batch_seconds);
  made.tiles_per_part = made.batch * std::clamp<uint64_t>(batches, 1, most_tiles / made.batch);
  made.plan = {ceil_div(made.tiles, made.tiles_per_part),
               batch_seconds * ceil_div(made.tiles, made.batch),
               device.prices.setup + transform * stencils};
  return made;
}

}  // namespace slimelab::fft
