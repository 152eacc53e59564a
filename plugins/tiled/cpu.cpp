#include <algorithm>
#include <vector>

#include "slimelab/plugin.hpp"
#include "slimelab/tile_grid.hpp"
#include "slimelab/tiling.hpp"
#include "tiled/bitmap.hpp"
#include "tiled/tiled.hpp"

namespace slimelab::tiled {
namespace {

constexpr int64_t kTileSide = 1024;  // its bitmap stays in the second-level cache

/// The seconds an anchor by each method. A bitmap loses where the pattern's margin is much larger
/// than the region itself.
struct Costs {
  double by_strips, by_bitmap;

  explicit Costs(const Query& query) {
    const Stencil& stencil = query.stencil();
    const int64_t width = std::min(query.region.width, kTileSide);
    const int64_t height = std::min(query.region.height, kTileSide);
    const auto vectors = [](int64_t columns) { return ceil_div<int64_t>(columns, kMostLanes); };
    const double bands = ceil_div<int64_t>(height, kStripRows);
    const double anchors = width * height;
    by_strips =
        (kCpuPrices.cell * cells_tested(stencil) * anchors + kCpuPrices.strip * bands * width) /
        anchors;

    const double tests = vectors(width + stencil.width - 1) * (height + stencil.height - 1);
    const double steps = bands * vectors(width) * cells_tested(stencil, kMostLanes * kStripRows);
    by_bitmap = (kCpuPrices.bitmap_test * tests + kCpuPrices.bitmap_step * steps +
                 kCpuPrices.bitmap_band * bands) /
                anchors;
  }

  double least() const { return std::min(by_strips, by_bitmap); }
};

Tiling tiling(const Query& query) {
  return {query, anchors_per_part(query, kCpuPrices.part / Costs(query).least())};
}

/// term(first), term(first + 1) and so on.
void compute_terms(std::vector<uint64_t>& terms, uint64_t (*term)(int64_t), int64_t first,
                   int64_t count) {
  terms.resize(count);
  for (int64_t i = 0; i < count; ++i) terms[i] = term(first + i);
}

}  // namespace

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    decline_unless_taken(query.stencil());
    const double reports = query.count_only ? std::min(expected_hits(query), query.anchors() / 32)
                                            : expected_hits(query);
    return {tiling(query).parts(),
            query.anchors() * Costs(query).least() + kCpuPrices.report * reports};
  }

  void prepare(const Query& query, const Options& /*options*/) {
    const Costs costs(query);
    salt_ = query.salt();
    use_bitmap_ = costs.by_bitmap < costs.by_strips;
    tiling_ = tiling(query);
    cells_ = slime_cells_first(query.stencil());
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Piece piece = tiling_[part.index];
    const TileGrid tiles{piece.region, kTileSide, kTileSide};
    for (uint64_t index = 0; index < tiles.size(); ++index) {
      const Region tile = tiles[index];
      compute_terms(x_terms_, x_term, tile.x0, tile.width + query.stencil().width - 1);
      compute_terms(z_terms_, z_term, tile.z0, tile.height + query.stencil().height - 1);
      if (use_bitmap_) bitmap_.set_tile(terms(), x_terms_.size(), z_terms_.size());
      for (uint64_t i = 0; i < piece.seed_count; ++i) {
        const int64_t seed = query.seeds[piece.first_seed + i];
        if (use_bitmap_) {
          scan_bitmap(seed, tile, part.threshold(), sink);
        } else {
          scan_strips(seed, tile, part.threshold(), sink);
        }
      }
    }
  }

 private:
  AxisTerms terms() const { return {x_terms_.data(), z_terms_.data(), salt_}; }

  void scan_bitmap(int64_t seed, const Region& tile, int32_t score, Sink& sink) {
    bitmap_.fill(seed);
    for (uint32_t row = 0; row < tile.height; row += kStripRows) {
      bitmap_.search(view_of(cells_), strip_at(0, row, tile.height), tile.width, found_);
      for (const auto& [strip, matched] : found_) report(matched, seed, tile, strip, score, sink);
    }
  }

  void scan_strips(int64_t seed, const Region& tile, int32_t score, Sink& sink) const {
    for (uint32_t row = 0; row < tile.height; row += kStripRows) {
      for (uint32_t column = 0; column < tile.width; ++column) {
        const Strip strip = strip_at(column, row, tile.height);
        report(matches(view_of(cells_), terms(), seed, strip), seed, tile, strip, score, sink);
      }
    }
  }

  Tiling tiling_;
  Salt salt_;
  bool use_bitmap_ = false;
  std::vector<Cell> cells_;
  std::vector<uint64_t> x_terms_, z_terms_;
  Bitmap bitmap_;
  std::vector<MatchedStrip> found_;
};

}  // namespace slimelab::tiled

SLIMELAB_PLUGIN(slimelab::tiled::Cpu)
