// The WebGPU scanner. The SDK draws each tile, and search.wgsl searches it by the tables made here.
#include <optional>
#include <utility>

#include "density/density.hpp"
#include "density/webgpu_bound.hpp"
#include "search.wgsl.hpp"
#include "slimelab/plugin.hpp"
#include "slimelab/redraw.hpp"
#include "slimelab/webgpu/bitmap_scanner.hpp"

namespace slimelab::density {
namespace {

/// For one H100.
constexpr Prices kWebGpuPrices{.bound = 6e-13,
                               .screened = 3e-11,
                               .screen = 8e-12,
                               .candidate = 3e-11,
                               .score = 8e-12,
                               .scored_together = 8,
                               .refined_cell = 2e-11,
                               .quarters = 4,
                               .quarter_planes = 0,
                               .large_quarter_planes = 0};

/// Fewer let too much pass, and more cost more than they save.
constexpr int kBoundDigits = 3;

/// One thread refines a hit, so a large stencil's are left to the host.
bool is_refined(const Stencil& stencil) {
  return !stencil.refinements.empty() && stencil.cells.size() <= 512;
}

/// What search.wgsl reads as `tables`. Each function adds one.
class Tables {
 public:
  struct Range {
    uint32_t first = 0, end = 0;
  };

  const webgpu::Words& words() const { return words_; }

  /// Each entry is a word's offset and weight, and then a mask for each anchor of a word.
  Range add_scores(const std::vector<Plane>& planes, Window window) {
    const uint32_t first = size();
    for (const Plane& plane : planes) {
      std::vector<Masks> masks;
      masks.reserve(kWordBits);
      for (uint32_t bit = 0; bit < kWordBits; ++bit) masks.emplace_back(plane.cells, window, bit);
      for (uint32_t i = 0; i < window.size(); ++i) {
        const uint32_t column = i % window.columns;
        const uint32_t row = i / window.columns;
        if (std::ranges::none_of(masks, [&](const Masks& one) { return one.at(column, row) != 0; }))
          continue;
        words_.insert(words_.end(), {column, row, static_cast<uint32_t>(plane.weight), 0});
        for (const Masks& one : masks) words_.push_back(one.at(column, row));
      }
    }
    return {first, size()};
  }

  Range add_refinements(const Stencil& stencil) {
    const uint32_t first = size();
    for (size_t i = 0; i < stencil.refinements.size() / kRefinements; ++i) {
      const Cell& cell = stencil.cells[i];
      words_.insert(words_.end(),
                    {static_cast<uint32_t>(cell.dx), static_cast<uint32_t>(cell.dz), 0, 0});
      std::copy_n(&stencil.refinements[i * kRefinements], kRefinements, std::back_inserter(words_));
    }
    return {first, size()};
  }

 private:
  uint32_t size() const { return static_cast<uint32_t>(words_.size() / 4); }

  webgpu::Words words_;
};

class WebGpu : public webgpu::BitmapScanner {
 public:
  static Description describe() {
    Description about = description();
    std::erase_if(about.options, [](const Option& option) { return option.name == "bound"; });
    return about;
  }

  static Plan plan(const Query& query, const Options& options) {
    return method_for(query, options).layout().plan();
  }

  void prepare(const Query& query, const Options& options) {
    const Method method = method_for(query, options);
    Scoring& scoring = scoring_.emplace(method.scoring());
    const std::vector<Cell> fine = bound_for(query);
    const std::vector<Cell> bound = rounded_up(fine, kBoundDigits);
    scoring.bounds = {Filter(bound)};
    box_ = Box(fine);
    threshold_.reset();
    Tables tables;
    screens_.clear();
    for (const Filter& screen : scoring.screens)
      screens_.push_back(tables.add_scores(planes_of(screen.cells), scoring.window));
    exact_ = tables.add_scores(scoring.exact, scoring.window);
    refinements_ =
        is_refined(query.stencil()) ? tables.add_refinements(query.stencil()) : Tables::Range();
    if (method.layout().with_repeats())
      redraws_ = redraw_pass(query.stencil(), query.region, query.salt());
    const std::string written =
        std::string("const HAS_BOUND = ") + (bound.empty() ? "false;\n" : "true;\n") +
        function_for("bounds_of", words_of(bound, scoring.window)) + box_.code();
    begin(query, options, method.layout(), written + std::string(shaders::search),
          {{tables.words().size(), tables.words()}});
  }

 private:
  static Method method_for(const Query& query, Options options) {
    options.values["bound"] = std::to_string(kBlockSide);
    constexpr double kCountingBoxes = 0.25;  // of the time that one plane of a bound takes
    checked(query.stencil());
    const double marked = Box(bound_for(query)).marked_share(query.stencil().threshold);
    Prices prices = kWebGpuPrices;
    prices.bound *= std::min(marked + kCountingBoxes, 1.0);
    return {listing(query), options, webgpu::kTiles, prices};
  }

  void search(const Tile& tile, int32_t threshold) override {
    constexpr uint32_t kRows = 12;  // of a workgroup
    if (std::exchange(threshold_, threshold) != threshold) {
      is_counting_boxes_ = box_.marked_share(threshold) < 1;
      screen_ = screens_[scoring_.value().cheapest(threshold, kWebGpuPrices).screen];
    }
    draw(tile);
    // A small tile has its boxes counted in any case, so that a card's exam covers that kernel too.
    if (is_counting_boxes_ ||
        (tile.layers() * tile.sheet_words() <= kAlwaysRoom && box_.least_chunks(threshold) > 0)) {
      clear_marks(tile);
      dispatch("count_boxes",
               {ceil_div(tile.columns(), kThreads - box_.width() + 1),
                ceil_div(tile.anchor_rows(), kRows), tile.layers()},
               {static_cast<uint32_t>(box_.least_chunks(threshold))});
    } else {
      mark_all();
    }
    dispatch("search", grid_for_marks(tile),
             {screen_.first, screen_.end, exact_.first, exact_.end, refinements_.first,
              refinements_.end});
  }

  std::optional<int32_t> expected(int64_t seed, int64_t x, int64_t z,
                                  int32_t threshold) const override {
    const Stencil& stencil = query().stencil();
    const auto is_slime_under = [&](const Cell& cell) {
      return is_drawn_as_slime(seed, x + cell.dx, z + cell.dz);
    };
    int32_t score = 0;
    for (const Cell& cell : stencil.cells) score += is_slime_under(cell) ? cell.weight : 0;

    if (score < threshold ||
        (is_refined(stencil) && best_refinement(stencil, is_slime_under).score < threshold))
      return std::nullopt;
    return score;
  }

  void take(const Hit& hit, int32_t threshold, Sink& sink) const override {
    if (!layout().with_repeats()) return sink.hit(hit);
    const Judgement judged =
        judge(view_of(query().stencil().cells), hit.seed, hit.x, hit.z, query().salt());
    if (judged.is_plain_hit(threshold)) sink.hit(hit.seed, hit.x, hit.z, judged.score);
  }

  void run_beside(const TileRange& piece, int32_t threshold, Sink& sink) const override {
    if (!layout().with_repeats()) return;
    const auto [first_row, end_row] = layout().redraw_range(piece, redraws_.rows());
    for (uint64_t i = piece.first_seed; i < piece.end_seed; ++i)
      redraws_.run(query().seeds[i], first_row, end_row, threshold, sink);
  }

  std::optional<Scoring> scoring_;
  std::vector<Tables::Range> screens_;
  Tables::Range exact_, refinements_;
  Box box_{std::vector<Cell>()};
  std::optional<int32_t> threshold_;  // the last one seen, which the next two are for
  bool is_counting_boxes_ = false;
  Tables::Range screen_;
  RedrawPass redraws_{};
};

}  // namespace
}  // namespace slimelab::density

SLIMELAB_PLUGIN(slimelab::density::WebGpu)
