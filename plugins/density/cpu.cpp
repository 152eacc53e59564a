// The CPU scanner. It works down a tile in bands, so that the bitmap stays in the cache.
#include <hwy/aligned_allocator.h>

#include <bit>
#include <cstring>
#include <optional>

#include "density/cpu_count.hpp"
#include "density/cpu_draw.hpp"
#include "density/density.hpp"
#include "slimelab/plugin.hpp"
#include "slimelab/redraw.hpp"

namespace slimelab::density {

constexpr Device kCore{.prices = {.tile = 3e-6,
                                  .exact_word = 6e-9,
                                  .class_word = 7e-9,
                                  .layer_word = 2e-9,
                                  .bound = 6e-11,
                                  .candidate = 1e-8,
                                  .score = 1e-9,
                                  .score_batch = 1,
                                  .judge = 4e-9,
                                  .redraw_row = 5e-8,
                                  .hit = 5e-9},
                       .part_seconds = 0.015,
                       .tile_words = 2e6,
                       .usual_columns = kPitch,
                       .most_columns = kPitch,
                       .repeats_across = 2};

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& options) {
    const Layout layout = Method(query, options, kCore).layout();
    return {layout.parts(), layout.seconds(), layout.with_repeats() ? 0.01 : 2e-4};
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

    // The gap after a sheet takes what bounds read past its end, and staggers the cache sets.
    sheet_step_ = (kBandRows + scoring.window.rows - 1) * kPitch + 3 * 16;
    const size_t words = 2 * method.layout().largest_tile().layers() * sheet_step_;
    sheets_ = hwy::AllocateAligned<uint32_t>(words);
    std::fill_n(sheets_.get(), words, 0);
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Layout& layout = method_->layout();
    const Share share = layout.share(part.index);
    const Scoring::Choice choice = method_->choose(part.threshold());
    Job job{query, part.threshold(), bounds_[choice.bound], screens_[choice.screen]};
    layout.for_each_tile(share, [&](const Tile& tile) { scan(tile, job); });
    if (query.count_only) sink.count(job.count);
    if (!job.hits.empty()) sink.hits(job.hits);

    if (!layout.with_repeats()) return;
    const auto [first_row, end_row] = layout.redraw_range(share, redraws_.rows());
    for (uint64_t i = share.first_seed; i < share.end_seed; ++i) {
      redraws_.run(query.seeds[i], first_row, end_row, part.threshold(), sink);
    }
  }

 private:
  static constexpr uint32_t kBandRows = 6;

  /// A part's question, and its answer so far.
  struct Job {
    const Query& query;
    int32_t threshold;
    const BoundCounter& bound;
    const ScoreCounter& screen;
    uint64_t count = 0;
    std::vector<Hit> hits{};
  };

  uint32_t* sheet(uint32_t repeat_x, uint32_t repeat_z) const {
    return sheets_.get() + (2 * repeat_z + repeat_x) * sheet_step_;
  }

  void scan(const Tile& tile, Job& job) {
    const Columns columns(tile, job.query.seeds);
    const uint32_t margin = tile.window.rows - 1;
    for (uint32_t top = 0; top < tile.anchor_rows(); top += kBandRows) {
      const uint32_t rows = std::min(kBandRows, tile.anchor_rows() - top);
      for (uint32_t row = top == 0 ? 0 : margin; row < rows + margin; ++row) {
        draw(tile, columns, top + row, sheet(0, 0) + row * kPitch);
      }
      for (uint32_t j = 0; j < tile.z.repeats; ++j) {
        for (uint32_t i = 0; i < tile.x.repeats; ++i) {
          uint32_t* words = sheet(i, j);
          for (uint32_t row = 0; row < rows; ++row) {
            search_row(tile, {i, j, 0, top + row}, words + row * kPitch, job);
          }
          std::memmove(words, words + rows * kPitch, margin * kPitch * sizeof(uint32_t));
        }
      }
    }
  }

  void draw(const Tile& tile, const Columns& columns, uint32_t row, uint32_t* words) const {
    const int64_t z = tile.z.at(0, row * kWordHeight);
    if (method_->layout().with_repeats()) {
      draw_repeats(columns, z, tile.z.repeats, words, sheet_step_);
    } else {
      draw_exact(columns, z, words);
    }
  }

  void search_row(const Tile& tile, Place place, const uint32_t* words, Job& job) const {
    const int32_t least = job.bound.groups.empty() ? 0 : job.threshold;
    uint32_t candidates[kPitch];
    const uint32_t found = find_candidates(job.bound, least, words, tile.pitch(), candidates);
    for (const uint32_t column : std::span(candidates, found)) {
      if (!tile.has_anchors(column)) continue;
      int32_t scores[kWordBits];
      if (!job.screen.groups.empty() &&
          score_word(job.screen, job.threshold, words + column, scores) == 0)
        continue;
      const uint32_t hits = score_word(exact_, job.threshold, words + column, scores);
      place.column = column;
      if (hits != 0) report(tile.anchors(place), hits, scores, job);
    }
  }

  void report(const Anchors& anchors, uint32_t hits, const int32_t* scores, Job& job) const {
    const bool is_exact = !method_->layout().with_repeats();
    hits &= anchors.bits;
    if (is_exact && job.query.count_only) {
      job.count += std::popcount(hits);
      return;
    }
    const int64_t seed = job.query.seeds[anchors.seed_index];
    for (; hits != 0; hits &= hits - 1) {
      const int bit = std::countr_zero(hits);
      Hit hit = anchors.hit(seed, bit, scores[bit]);
      if (!is_exact) {
        const Judgement judged = judge(redraws_.cells, seed, hit.x, hit.z);
        if (!judged.is_plain_hit(job.threshold)) continue;
        hit.score = judged.score;
      }
      job.hits.push_back(hit);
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
