// The WebGPU scanner. The SDK draws each tile, and search.wgsl searches it by the tables made here.
#include <bit>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "density/density.hpp"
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

/// The whole blocks that the stencils of a block's anchors reach. One without sides is not used.
class Box {
 public:
  Box() = default;

  /// Each size has a shader of its own, which a small query is not worth.
  explicit Box(const Query& query) {
    constexpr int32_t kLongestSide = 8;  // or its counts would not fit a byte
    if (query.anchors() < 1e6) return;
    std::set<std::pair<int32_t, int32_t>> reached;
    int32_t width = 1;
    int32_t height = 1;
    int32_t largest_weight = 0;
    for (const auto& [dx, dz, weight] : block_maximum(query.stencil().cells)) {
      if (weight <= 0) continue;
      reached.emplace(dx, dz);
      width = std::max(width, dx / kSide + 1);
      height = std::max(height, dz / kSide + 1);
      largest_weight = std::max(largest_weight, weight);
    }
    if (std::max(width, height) > kLongestSide) return;
    std::tie(width_, height_, largest_weight_) = std::tuple(width, height, largest_weight);
    for (int32_t dx = 0; dx < width * kSide; ++dx) {
      for (int32_t dz = 0; dz < height * kSide; ++dz)
        (reached.contains({dx, dz}) ? reached_ : corners_).push_back({dx, dz, 1});
    }
  }

  uint32_t width() const { return width_; }

  std::string constants() const {
    return "const BOX_WIDTH = " + std::to_string(width_) +
           "u;\nconst BOX_HEIGHT = " + std::to_string(height_) + "u;\n";
  }

  /// Its chunks that no positive cell of any anchor lies on.
  const std::vector<Cell>& corners() const { return corners_; }

  uint32_t least_chunks(int32_t threshold) const {
    return largest_weight_ == 0 || threshold <= 0
               ? 0
               : std::min(ceil_div(threshold, largest_weight_), 128);
  }

  /// The share of the words that are left to bound. It is 1 where counting boxes does not pay.
  double marked_share(int32_t threshold) const {
    constexpr double kMostMarked = 0.1;
    const double share = 2 * kBlocksPerWord *
                         Odds(reached_).of_reaching(static_cast<int32_t>(least_chunks(threshold)));
    return share > kMostMarked ? 1 : share;
  }

 private:
  static constexpr int32_t kSide = kBlockSide;

  uint32_t width_ = 1, height_ = 1;
  int32_t largest_weight_ = 0;
  std::vector<Cell> reached_, corners_;
};

Prices prices_for(double bounded_share) {
  Prices prices = kWebGpuPrices;
  prices.bound *= bounded_share;
  return prices;
}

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

  Range add_bound(const std::vector<Cell>& cells, Window window) {
    return add_planes(planes_of(cells), window, kWordBits / kBlocksPerWord);
  }

  /// The words with most cells first.
  Range add_sorted_bound(const std::vector<Cell>& cells, Window window) {
    const Range range = add_bound(cells, window);
    using Entry = std::array<uint32_t, 4>;
    std::ranges::sort(
        std::span(reinterpret_cast<Entry*>(words_.data()) + range.first, range.end - range.first),
        std::greater(),
        [](const Entry& entry) { return std::popcount(entry[2]) + std::popcount(entry[3]); });
    return range;
  }

  Range add_scores(const std::vector<Plane>& planes, Window window) {
    return add_planes(planes, window, 1);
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

  /// With a mask for every `step`-th anchor of a word. They end where a vector of four does.
  Range add_planes(const std::vector<Plane>& planes, Window window, uint32_t step) {
    const uint32_t first = size();
    for (const Plane& plane : planes) {
      std::vector<Masks> masks;
      for (uint32_t bit = 0; bit < kWordBits; bit += step)
        masks.emplace_back(plane.cells, window, bit);
      for (uint32_t i = 0; i < window.size(); ++i) {
        const uint32_t column = i % window.columns;
        const uint32_t row = i / window.columns;
        if (std::ranges::none_of(masks, [&](const Masks& one) { return one.at(column, row) != 0; }))
          continue;
        words_.insert(words_.end(), {column | row << 16, static_cast<uint32_t>(plane.weight)});
        if (masks.size() % 4 == 0) words_.resize(words_.size() + 2);
        for (const Masks& one : masks) words_.push_back(one.at(column, row));
      }
    }
    return {first, size()};
  }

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
    const Method& method = method_.emplace(method_for(query, options));
    const Scoring& scoring = method.scoring();
    Tables tables;
    box_ = Box(query);
    threshold_.reset();
    corners_ = tables.add_sorted_bound(box_.corners(), scoring.window);
    bounds_.clear();
    screens_.clear();
    for (const Filter& bound : scoring.bounds)
      bounds_.push_back(tables.add_bound(bound.cells, scoring.window));
    for (const Filter& screen : scoring.screens)
      screens_.push_back(tables.add_scores(planes_of(screen.cells), scoring.window));
    exact_ = tables.add_scores(scoring.exact, scoring.window);
    refinements_ =
        is_refined(query.stencil()) ? tables.add_refinements(query.stencil()) : Tables::Range();
    if (method.layout().with_repeats())
      redraws_ = redraw_pass(query.stencil(), query.region, query.salt());
    begin(query, options, method.layout(), box_.constants() + std::string(shaders::search),
          {{tables.words().size(), tables.words()}});
  }

 private:
  static Method method_for(const Query& query, Options options) {
    options.values["bound"] = std::to_string(kBlockSide);
    constexpr double kCountingBoxes = 0.2;  // of the time that one plane of a bound takes
    const double marked = Box(query).marked_share(query.stencil().threshold);
    return {listing(query), options, webgpu::kTiles,
            prices_for(std::min(marked + kCountingBoxes, 1.0))};
  }

  void search(const Tile& tile, int32_t threshold) override {
    constexpr uint32_t kRows = 12;  // of a workgroup
    if (std::exchange(threshold_, threshold) != threshold) {
      marked_share_ = box_.marked_share(threshold);
      choice_ = method_.value().scoring().cheapest(threshold, prices_for(marked_share_));
    }
    draw(tile);
    // A small tile has its boxes counted in any case, so that a card's exam covers that kernel too.
    if (marked_share_ < 1 ||
        (tile.layers() * tile.sheet_words() <= kAlwaysRoom && box_.least_chunks(threshold) > 0)) {
      clear_marks(tile);
      dispatch("count_boxes",
               {ceil_div(tile.columns(), kThreads - box_.width() + 1),
                ceil_div(tile.anchor_rows(), kRows), tile.layers()},
               {box_.least_chunks(threshold), corners_.end});
    } else {
      mark_all();
    }
    const Tables::Range bound = bounds_[choice_.bound];
    const Tables::Range screen = screens_[choice_.screen];
    dispatch("search", grid_for_marks(tile),
             {bound.first, bound.end, screen.first, screen.end, exact_.first, exact_.end,
              refinements_.first, refinements_.end});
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

  std::optional<Method> method_;
  std::vector<Tables::Range> bounds_, screens_;
  Tables::Range corners_, exact_, refinements_;
  Box box_;
  std::optional<int32_t> threshold_;  // the last one seen, which the next two are for
  double marked_share_ = 1;
  Scoring::Choice choice_{};
  RedrawPass redraws_{};
};

}  // namespace
}  // namespace slimelab::density

SLIMELAB_PLUGIN(slimelab::density::WebGpu)
