// The CPU scanner. It works down a tile in bands, so that the bitmap stays in the cache.
#include <hwy/aligned_allocator.h>

#include <array>
#include <bit>
#include <cstring>
#include <optional>

#include "density/cpu_count.hpp"
#include "density/cpu_exact.hpp"
#include "density/cpu_repeats.hpp"
#include "density/density.hpp"
#include "slimelab/plugin.hpp"
#include "slimelab/redraw.hpp"

namespace slimelab::density {

constexpr Device kCore{.prices = {.tile = 3e-6,
                                  .exact_word = 8e-9,
                                  .class_word = 9e-9,
                                  .layer_word = 2.2e-9,
                                  .bound = 7.5e-11,
                                  .candidate = 1.2e-8,
                                  .score = 1.2e-9,
                                  .scored_together = 1,
                                  .judge = 4e-9,
                                  .redraw_cell = 4e-9,
                                  .redraw_row = 5e-8,
                                  .hit = 5e-9},
                       .part_seconds = 0.02,
                       .tile_words = 2e6,
                       .usual_columns = kPitch,
                       .most_columns = kPitch,
                       .repeats_across = 2};

/// Finds the hits in rows of a bitmap, for one part.
struct RowSearch {
  const Query& query;
  const BoundCounter& bound;
  const ScoreCounter& screen;
  const ScoreCounter& exact;
  int32_t threshold;
  bool has_first_draws;  ///< and so leaves some hits to the redraw pass
  Sink& sink;

  void operator()(const Tile& tile, WordPosition position, const uint32_t* row) const {
    const int32_t least = bound.groups.empty() ? 0 : threshold;
    uint32_t candidates[kPitch];
    const uint32_t found = find_candidates(bound, least, row, tile.pitch(), candidates);
    for (const uint32_t column : std::span(candidates, found)) {
      if (!tile.has_anchors(column)) continue;
      int32_t scores[kWordBits];
      if (!screen.groups.empty() && score_word(screen, threshold, row + column, scores) == 0)
        continue;
      const uint32_t hits = score_word(exact, threshold, row + column, scores);
      position.column = column;
      if (hits != 0) report(tile.anchors(position), hits, scores);
    }
  }

  void report(const Anchors& anchors, uint32_t bits, const int32_t* scores) const {
    bits &= anchors.bits;
    if (!has_first_draws && sink.count_only()) return sink.count(std::popcount(bits));
    const int64_t seed = query.seeds[anchors.seed_index];
    std::array<Hit, kWordBits> hits;
    size_t count = 0;
    for (; bits != 0; bits &= bits - 1) {
      const int bit = std::countr_zero(bits);
      Hit hit = anchors.hit(seed, bit, scores[bit]);
      if (has_first_draws) {
        const Judgement judged = judge(view_of(query.stencil().cells), seed, hit.x, hit.z);
        if (!judged.is_plain_hit(threshold)) continue;
        hit.score = judged.score;
      }
      hits[count++] = hit;
    }
    if (count != 0) sink.hits({hits.data(), count});
  }
};

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& options) {
    const Layout layout = Method(query, options, kCore).layout();
    return {layout.parts(), layout.seconds(), layout.with_repeats() ? 5e-3 : 2e-4};
  }

  void prepare(const Query& query, const Options& options) {
    const Method& method = method_.emplace(query, options, kCore);
    const Scoring& scoring = method.scoring();
    bounds_.clear();
    screens_.clear();
    for (const Filter& bound : scoring.bounds) bounds_.emplace_back(bound.planes, scoring.window);
    for (const Filter& screen : scoring.screens)
      screens_.emplace_back(screen.planes, scoring.window);
    exact_ = {scoring.exact, scoring.window};
    if (method.layout().with_repeats()) redraws_ = redraw_pass(query.stencil(), query.region);

    sheet_step_ = (kBandRows + scoring.window.rows - 1) * kPitch + kSheetGap;
    const size_t words = sheet_step_ * 2 * method.layout().largest_tile().layers();
    sheets_ = hwy::AllocateAligned<uint32_t>(words);
    std::fill_n(sheets_.get(), words, 0);
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Layout& layout = method_->layout();
    const Piece piece = layout.piece(part.index);
    const Scoring::Choice choice = method_->choose(part.threshold());
    const RowSearch search{query,  bounds_[choice.bound], screens_[choice.screen],
                           exact_, part.threshold(),      layout.with_repeats(),
                           sink};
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

  uint32_t* sheet(uint32_t repeat_x, uint32_t repeat_z) const {
    return sheets_.get() + (2 * repeat_z + repeat_x) * sheet_step_;
  }

  void scan(const Tile& tile, const RowSearch& search) {
    if (method_->layout().with_repeats()) {
      const RepeatColumns columns(tile, search.query.seeds);
      scan_bands(tile, search, [&](int64_t z, uint32_t* words) {
        draw_repeats(columns, z, tile.z.repeats, words, sheet_step_);
      });
    } else {
      const ExactColumns columns(tile, search.query.seeds);
      scan_bands(tile, search, [&](int64_t z, uint32_t* words) { draw_exact(columns, z, words); });
    }
  }

  /// The rows below a band are also the first of the next, so they are moved up.
  void scan_bands(const Tile& tile, const RowSearch& search, auto draw) {
    const uint32_t margin = tile.window.rows - 1;
    for (uint32_t top = 0; top < tile.anchor_rows(); top += kBandRows) {
      const uint32_t rows = std::min(kBandRows, tile.anchor_rows() - top);
      for (uint32_t row = top == 0 ? 0 : margin; row < rows + margin; ++row) {
        draw(tile.z.at(0, (top + row) * kWordHeight), sheet(0, 0) + row * kPitch);
      }
      for (uint32_t j = 0; j < tile.z.repeats; ++j) {
        for (uint32_t i = 0; i < tile.x.repeats; ++i) {
          uint32_t* words = sheet(i, j);
          for (uint32_t row = 0; row < rows; ++row)
            search(tile, {i, j, 0, top + row}, words + row * kPitch);
          std::memmove(words, words + rows * kPitch, sizeof(uint32_t) * margin * kPitch);
        }
      }
    }
  }

  std::optional<Method> method_;
  std::vector<BoundCounter> bounds_;
  std::vector<ScoreCounter> screens_;
  ScoreCounter exact_;
  RedrawPass redraws_{};
  hwy::AlignedFreeUniquePtr<uint32_t[]> sheets_;
  size_t sheet_step_ = 0;
};

}  // namespace slimelab::density

SLIMELAB_PLUGIN(slimelab::density::Cpu)
