// The CPU scanner. It works down a tile in bands, so that the bitmap stays in the cache.

#include <cstring>
#include <optional>
#include <vector>

#include "density/cpu_choice.hpp"
#include "density/cpu_count.hpp"
#include "density/cpu_search.hpp"
#include "density/density.hpp"
#include "slimelab/bitmap/cpu_exact.hpp"
#include "slimelab/bitmap/cpu_repeats.hpp"
#include "slimelab/plugin.hpp"
#include "slimelab/redraw.hpp"
#include "slimelab/simd/aligned.hpp"

namespace slimelab::density {

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& options) { return cpu_plan(query, options); }

  void prepare(const Query& query, const Options& options) {
    Method& method = method_.emplace(query, options, kCpuDevice, kCpuPrices);
    if (counts_bits_in_vectors()) method.choose_by(kCpuCountingPrices);
    const Scoring& scoring = method.scoring();
    bounds_.clear();
    screens_.clear();
    for (const Filter& bound : scoring.bounds) {
      bounds_.emplace_back();
      for (const std::vector<Cell>& cells : on_each_square(bound.cells, bound.side))
        bounds_.back().emplace_back(planes_of(cells), scoring.window);
    }
    for (const Filter& screen : scoring.screens)
      screens_.emplace_back(planes_of(screen.cells), scoring.window);
    exact_ = {scoring.exact, scoring.window};
    refiner_ = {query.stencil(), scoring.window};
    if (method.layout().with_repeats())
      redraws_ = redraw_pass(query.stencil(), query.region, query.salt());
    choose_tables(query.stencil(), query.stencil().threshold);

    const uint32_t rows = kBandRows + scoring.window.rows - 1;
    block_rows_.resize(rows * kBlocksPerWord + 1);
    sheet_step_ = rows * kPitch + kSheetGap;
    const size_t words = sheet_step_ * 2 * method.layout().largest_tile().layers();
    sheets_ = simd::aligned_words(words);
    std::fill_n(sheets_.get(), words, 0);
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Layout& layout = method_->layout();
    const TileRange piece = layout.piece(part.index);
    const Scoring::Choice choice = method_->choose(part.threshold());
    if (part.threshold() != tables_threshold_) choose_tables(query.stencil(), part.threshold());
    const BandSearch search{.query = query,
                            .bounds = bounds_[choice.bound],
                            .tables = tables_ ? tables_->tables : std::span<const TableBound>(),
                            .block_rows = block_rows_.data(),
                            .screen = screens_[tables_ ? tables_->screen : choice.screen],
                            .exact = exact_,
                            .refiner = refiner_,
                            .threshold = part.threshold(),
                            .has_first_draws = layout.with_repeats(),
                            .sink = sink};
    layout.for_each_tile(piece, [&](const Tile& tile) { scan(tile, search); });

    if (!layout.with_repeats()) return;
    const auto [first_row, end_row] = layout.redraw_range(piece, redraws_.rows());
    for (uint64_t i = piece.first_seed; i < piece.end_seed; ++i) {
      redraws_.run(query.seeds[i], first_row, end_row, part.threshold(), sink);
    }
  }

 private:
  static constexpr uint32_t kBandRows = 6;

  /// Takes what bounds read past a sheet's end, and staggers the sheets over the cache's sets.
  static constexpr uint32_t kSheetGap = 48;

  void choose_tables(const Stencil& stencil, int32_t threshold) {
    tables_ = sums_by_tables() ? cheapest_tables(stencil, *method_, threshold) : std::nullopt;
    tables_threshold_ = threshold;
  }

  uint32_t* sheet(uint32_t repeat_x, uint32_t repeat_z) const {
    return sheets_.get() + (2 * repeat_z + repeat_x) * sheet_step_;
  }

  void scan(const Tile& tile, const BandSearch& search) {
    if (method_->layout().with_repeats()) {
      const RepeatColumns columns(tile, search.query.seeds);
      scan_bands(tile, search, [&](int64_t z, uint32_t* words) {
        draw_repeats(columns, z, tile.z.repeats, words, sheet_step_);
      });
    } else {
      with_exact_rows(tile, search.query.seeds, [&](auto draw) { scan_bands(tile, search, draw); });
    }
  }

  /// The rows below a band are also the first of the next, so they are moved up.
  void scan_bands(const Tile& tile, const BandSearch& search, auto draw) {
    const uint32_t margin = tile.window.rows - 1;
    for (uint32_t top = 0; top < tile.anchor_rows(); top += kBandRows) {
      const uint32_t rows = std::min(kBandRows, tile.anchor_rows() - top);
      for (uint32_t row = top == 0 ? 0 : margin; row < rows + margin; ++row) {
        draw(tile.z.at(0, (top + row) * kWordHeight), sheet(0, 0) + row * kPitch);
      }
      for (uint32_t j = 0; j < tile.z.repeats; ++j) {
        for (uint32_t i = 0; i < tile.x.repeats; ++i) {
          uint32_t* words = sheet(i, j);
          search(tile, {i, j, 0, top}, words, rows);
          std::memmove(words, words + rows * kPitch, sizeof(uint32_t) * margin * kPitch);
        }
      }
    }
  }

  std::optional<Method> method_;
  std::vector<std::vector<BoundCounter>> bounds_;
  std::vector<ScoreCounter> screens_;
  ScoreCounter exact_;
  Refiner refiner_;
  std::optional<TableChoice> tables_;
  int32_t tables_threshold_ = 0;
  std::vector<BlockRow> block_rows_;
  RedrawPass redraws_{};
  simd::AlignedWords sheets_;
  size_t sheet_step_ = 0;
};

}  // namespace slimelab::density

SLIMELAB_PLUGIN(slimelab::density::Cpu)
