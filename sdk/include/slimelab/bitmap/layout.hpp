// The size of a query's tiles, their grouping into parts, and what it all costs.
//
//   const Layout layout(query, demand, kCpuDevice, with_repeats);
//   layout.plan();                                       // in plan()
//   layout.for_each_tile(layout.piece(part.index), f);   // in run()
//
// A bitmap with repeats is cheaper to draw in a large region, but shows first draws alone. Its
// scanner must judge each hit again, and add a redraw pass (see slimelab/redraw.hpp).
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include "slimelab/bitmap/device.hpp"
#include "slimelab/bitmap/tiles.hpp"
#include "slimelab/tiling.hpp"

namespace slimelab::bitmap {

/// The longest side of a stencil, from its anchor to its farthest cell.
inline constexpr int32_t kLongestSide = 128;

/// Throws Declined if the stencil is too large for a tile.
inline const Stencil& checked(const Stencil& stencil) {
  for (const Cell& cell : stencil.cells) {
    if (std::max(cell.dx, cell.dz) < kLongestSide) continue;
    throw Declined("the stencil is more than " + std::to_string(kLongestSide) + " chunks across");
  }
  return stencil;
}

/// What a layout has to know of the stencil and the options.
struct Demand {
  Window window;
  double word_seconds;  ///< to search a word of anchors, on the machine of the device's prices
  double hit_chance;    ///< of an anchor
  int64_t tile_side;    ///< 0 leaves it to the layout
};

/// A part's work: tiles `first_tile` up to `end_tile` of some seeds.
struct TileRange {
  uint64_t first_seed, end_seed;
  uint64_t first_tile, end_tile;
};

class Layout {
 public:
  Layout() = default;
  /// Bedrock Edition has no repeats, whatever is asked.
  Layout(const Query& query, const Demand& demand, Device device, bool with_repeats)
      : window_(demand.window),
        with_repeats_(with_repeats && !query.rule().is_bedrock),
        is_bedrock_(query.rule().is_bedrock),
        seeds_(query.seeds.size()) {
    if (is_bedrock_) device = device.for_bedrock(query.region);
    prices_ = device.prices;
    const double listed = query.count_only ? 0 : demand.hit_chance;
    const double judged = with_repeats_ ? demand.hit_chance * query.stencil().cells.size() : 0;
    const double word_seconds = demand.word_seconds + kWordBits * (listed * device.prices.hit +
                                                                   judged * device.prices.judge);
    const double most_anchors = kMostHits / std::max(listed, 1e-30);
    cut(query.region, demand.tile_side == 0 ? kPeriod : demand.tile_side, device,
        std::min(device.prices.part / word_seconds, most_anchors / kWordBits));

    const double tiles = static_cast<double>(tiles_) * ceil_div(seeds_, seeds_per_tile_);
    seconds_ = tiles * mean_tile_seconds(device.prices, word_seconds);
    const RedrawCost redraws = with_repeats_ ? redraw_cost(query, device.prices) : RedrawCost{};
    const double part_seconds = std::max(device.prices.part, 3 * redraws.chunk_seconds);
    const double wanted_parts = std::max(seconds_ / part_seconds, query.anchors() / most_anchors);
    group(tiles / wanted_parts);
    seconds_ +=
        redraws.row_seconds + redraws.chunk_seconds * std::min(wanted_parts, redraws.chunks);
  }

  bool with_repeats() const { return with_repeats_; }
  bool is_bedrock() const { return is_bedrock_; }
  double seconds() const { return seconds_; }
  uint64_t parts() const { return count_parts(slices(), ceil_div(seeds_, seeds_per_part_)); }
  Tile largest_tile() const { return tile(0, 0); }

  Plan plan() const {
    return {parts(), seconds_ / prices_.lead + prices_.scan,
            with_repeats_ ? prices_.repeats_setup : prices_.exact_setup};
  }

  TileRange piece(uint64_t part) const {
    const uint64_t seed = part / slices() * seeds_per_part_;
    const uint64_t tile = part % slices() * tiles_per_part_;
    return {seed, std::min(seed + seeds_per_part_, seeds_), tile,
            std::min(tile + tiles_per_part_, tiles_)};
  }

  uint64_t tiles_in(const TileRange& piece) const {
    return ceil_div(piece.end_seed - piece.first_seed, seeds_per_tile_) *
           (piece.end_tile - piece.first_tile);
  }

  /// A piece's tiles go by seed, and then by place.
  Tile tile_in(const TileRange& piece, uint64_t index) const {
    const uint64_t places = piece.end_tile - piece.first_tile;
    return tile(piece.first_seed + index / places * seeds_per_tile_,
                piece.first_tile + index % places);
  }

  template <class Visit>
  void for_each_tile(const TileRange& piece, Visit visit) const {
    for (uint64_t i = 0, tiles = tiles_in(piece); i < tiles; ++i) visit(tile_in(piece, i));
  }

  /// The first and the end row that a part takes over, if the redraw pass has `rows` in all.
  std::pair<int64_t, int64_t> redraw_range(const TileRange& piece, int64_t rows) const {
    const auto row_of = [&](__uint128_t tile) {
      return static_cast<int64_t>(tile * rows / tiles_);
    };
    return {row_of(piece.first_tile), row_of(piece.end_tile)};
  }

 private:
  static constexpr double kMostHits = 1e6;  // that a part should list

  /// An overturned chunk has every cell laid on it in turn. A CPU's part seldom has more than one,
  /// and a GPU works on all of a part's at once.
  struct RedrawCost {
    double row_seconds, chunk_seconds, chunks;
  };

  static RedrawCost redraw_cost(const Query& query, const BitmapPrices& prices) {
    constexpr double kOverturned = 1e5 / kStateMask;
    const double rows = 1.0 * query.seeds.size() * (query.region.height + query.stencil().height);
    const auto cells = static_cast<double>(query.stencil().cells.size());
    return {rows * prices.redraw_row, cells * cells * prices.redraw_cell,
            query.anchors() * kOverturned};
  }

  Tile tile(uint64_t first_seed, uint64_t index) const {
    const auto seeds = static_cast<uint32_t>(std::min(seeds_per_tile_, seeds_ - first_seed));
    return {first_seed, seeds, x_[index % x_.spans()], z_[index / x_.spans()], window_};
  }

  uint64_t slices() const { return ceil_div(tiles_, tiles_per_part_); }

  /// Sets the axes for tiles of `width` x `height` anchors.
  void set_sides(const Region& region, int64_t width, int64_t height, const Device& device) {
    x_ = {region.x0, region.width, width, with_repeats_ ? device.repeats_across : 1};
    z_ = {region.z0, region.height, height, with_repeats_ ? kMostRepeats : 1};
    tiles_ = count_parts(x_.spans(), z_.spans());
  }

  /// The columns of a tile with `words` words in each sheet. A low region gets more than usual.
  uint32_t columns_for(double words, const Tile& whole, const Device& device) const {
    const double usual = std::min<double>(device.usual_columns, std::sqrt(2 * words));
    const double wanted = std::clamp<double>(words / whole.rows(), usual, device.most_columns);
    const uint32_t fewest_grains = ceil_div(2 * window_.columns, kColumnGrain);
    return std::max(static_cast<uint32_t>(wanted) / kColumnGrain, fewest_grains) * kColumnGrain;
  }

  /// The rows of anchors in a tile with about `rows` rows, such that the tiles are equally high.
  uint32_t anchor_rows_for(double rows, const Tile& whole) const {
    const double most = std::max<double>(rows - window_.rows + 1, window_.rows);
    const auto tiles = static_cast<uint32_t>(std::ceil(whole.anchor_rows() / most));
    return ceil_div(whole.anchor_rows(), tiles);
  }

  /// Makes the tiles as large as the device likes, with `most_words` words of anchors at most.
  void cut(const Region& region, int64_t longest_side, const Device& device, double most_words) {
    set_sides(region, kPeriod, kPeriod, device);
    const Tile whole = largest_tile();
    const double words = std::min(device.tile_words / (whole.layers() + (with_repeats_ ? 1 : 0)),
                                  most_words / (whole.x.repeats * whole.z.repeats));
    const uint32_t columns = columns_for(words, whole, device);
    const int64_t width = (columns - window_.columns + 1) * kWordWidth;
    const int64_t height =
        anchor_rows_for(words / std::min(columns, whole.pitch()), whole) * kWordHeight;
    set_sides(region, std::min(width, longest_side), std::min(height, longest_side), device);

    const double room = std::min<double>(columns, words / whole.rows());
    seeds_per_tile_ = static_cast<uint64_t>(std::max(room / whole.seed_columns(), 1.0));
  }

  /// Puts about `tiles` tiles in a part: some of one group of seeds, or all of several.
  void group(double tiles) {
    const auto wanted = static_cast<uint64_t>(std::clamp(tiles, 1.0, 0x1p20));
    tiles_per_part_ = ceil_div(tiles_, ceil_div(tiles_, wanted));
    seeds_per_part_ = std::max<uint64_t>(wanted / tiles_, 1) * seeds_per_tile_;
  }

  /// Tiles at the edges are smaller or have fewer repeats, so this looks at an even sample.
  double mean_tile_seconds(const BitmapPrices& prices, double word_seconds) const {
    constexpr uint64_t kSamples = 16;
    const uint64_t across = std::min(x_.spans(), kSamples);
    const uint64_t down = std::min(z_.spans(), kSamples);
    double seconds = 0;
    for (uint64_t i = 0; i < across * down; ++i) {
      const uint64_t column = (2 * (i % across) + 1) * x_.spans() / (2 * across);
      const uint64_t row = (2 * (i / across) + 1) * z_.spans() / (2 * down);
      const Tile sample = tile(0, row * x_.spans() + column);
      const double drawing = with_repeats_ ? prices.class_word + prices.layer_word * sample.layers()
                                           : prices.exact_word;
      const double anchor_words = 1.0 * sample.x.repeats * sample.z.repeats * sample.seeds *
                                  sample.anchor_columns() * sample.anchor_rows();
      seconds += prices.tile + drawing * sample.sheet_words() + word_seconds * anchor_words;
    }
    return seconds / static_cast<double>(across * down);
  }

  BitmapPrices prices_{};
  Window window_;
  bool with_repeats_ = false, is_bedrock_ = false;
  Axis x_, z_;
  uint64_t seeds_ = 1, seeds_per_tile_ = 1, seeds_per_part_ = 1;
  uint64_t tiles_ = 1, tiles_per_part_ = 1;  // of one group of seeds
  double seconds_ = 0;
};

}  // namespace slimelab::bitmap
