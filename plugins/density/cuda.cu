// The CUDA scanner. Each tile is drawn into device memory by one kernel and searched by another.
// Tiles take turns on two streams, so that each fills the ends of the other's launches.
#include <algorithm>
#include <array>
#include <optional>

#include "density/counting.hpp"
#include "density/cuda_integer.cuh"
#include "density/cuda_pipeline.cuh"
#include "density/cuda_tensor.cuh"
#include "density/density.hpp"
#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/cuda/redraw.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::density {

constexpr Device kGpu{.prices = {.tile = 1e-5,
                                 .exact_word = 1.7e-11,
                                 .class_word = 3.2e-11,
                                 .layer_word = 6e-12,
                                 .bound = 4.5e-14,
                                 .candidate = 3.5e-11,
                                 .score = 5e-13,
                                 .scored_together = 8,
                                 .judge = 1.5e-12,
                                 .redraw_cell = 7e-9,
                                 .redraw_row = 4e-11,
                                 .hit = 2e-8},
                      .part_seconds = 0.04,
                      .tile_words = 0x1p26,
                      .usual_columns = 512,
                      .most_columns = 1 << 20,
                      .repeats_across = kMostRepeats};

template <bool kIsSalted>
auto draw_repeats_for(Leaning leaning) {
  return leaning == Leaning::kMoreSlime   ? draw_repeats<Leaning::kMoreSlime, kIsSalted>
         : leaning == Leaning::kLessSlime ? draw_repeats<Leaning::kLessSlime, kIsSalted>
                                          : draw_repeats<Leaning::kNeither, kIsSalted>;
}

template <class Panels, template <bool> class Scorer>
Kernels kernels_for(bool with_repeats, Leaning leaning, Rule rule) {
  if (!with_repeats) return {draw_exact, search_strips<false, Panels, Scorer>, kExactRowsPerBlock};
  return {rule.is_default() ? draw_repeats_for<false>(leaning) : draw_repeats_for<true>(leaning),
          search_strips<true, Panels, Scorer>, 1};
}

bool uses_tensor_cores(const Options& options) {
  cudaFuncAttributes code{};
  SLIMELAB_CUDA(cudaFuncGetAttributes(&code, draw_exact));
  const int card = 10 * cuda::device_attribute(cudaDevAttrComputeCapabilityMajor) +
                   cuda::device_attribute(cudaDevAttrComputeCapabilityMinor);
  return counts_on_tensor_cores(options.text("counting"), card, code.ptxVersion);
}

class Cuda : public cuda::PacedScanner {
 public:
  static Description describe() {
    Description about = description();
    about.options.push_back(counting_option());
    return about;
  }

  static Plan plan(const Query& query, const Options& options) {
    const Layout layout = Method(query, options, kGpu).layout();
    return {layout.parts(), layout.seconds() + 3e-5, layout.with_repeats() ? 0.01 : 0.003};
  }

  void prepare(const Query& query, const Options& options) {
    Method& method = method_.emplace(query, options, kGpu);
    const bool on_tensor_cores = uses_tensor_cores(options);
    part_words_ = query.anchors() / kWordBits / method.layout().parts();
    other_seconds_ = method.layout().seconds() / method.layout().parts() -
                     part_words_ * method.choose(query.stencil().threshold).seconds;
    if (!on_tensor_cores) method.choose_by(with_integer_counting(kGpu.prices));
    upload(method.scoring(), on_tensor_cores);
    seeds_.upload(query.seeds.runs());
    hits_.prepare(options);
    pacer_.prepare(query, options);
    const bool with_repeats = method.layout().with_repeats();
    if (with_repeats) redraws_.prepare(query);
    const Leaning leaning = leaning_for(query.stencil());
    kernels_ = on_tensor_cores
                   ? kernels_for<TensorPanels, TensorScorer>(with_repeats, leaning, query.rule())
                   : kernels_for<IntegerPanels, IntegerScorer>(with_repeats, leaning, query.rule());
    cuda::resident_blocks(kernels_.draw, kDrawThreads);
    cuda::resident_blocks(kernels_.search, kSearchThreads);
    for (Pipeline& pipeline : pipelines_) pipeline.prepare(method.layout());
    SLIMELAB_CUDA(cudaDeviceSynchronize());
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Layout& layout = method_->layout();
    const Piece piece = layout.piece(part.index);
    const Scoring::Choice choice = method_->choose(part.threshold());
    const Search search{Bound(bounds_[choice.bound].view(), part.threshold()),
                        {screens_[choice.screen].view(), exact_.view()},
                        {seeds_.view(), redraws_.cells(), part.threshold(), query.salt()}};
    const uint64_t units = layout.tiles_in(piece) * kUnitsPerTile;
    const double seconds = std::max(other_seconds_, 0.0) + part_words_ * choice.seconds;
    pacer_.cut({units, seconds}, [&](uint64_t first, uint64_t end) {
      return hits_.collect(sink, [&](cuda::HitWriter out) {
        start_units(piece, first, end, search, out);
        if (end == units && layout.with_repeats()) start_redraws(piece, part.threshold(), out);
      });
    });
  }

 private:
  /// With a heavy stencil on a small card, even one tile takes too long for a launch.
  static constexpr uint64_t kUnitsPerTile = 128;

  void start_units(const Piece& piece, uint64_t first, uint64_t end, const Search& search,
                   cuda::HitWriter out) const {
    for (uint64_t i = first / kUnitsPerTile; i * kUnitsPerTile < end; ++i) {
      const Tile tile = method_->layout().tile_in(piece, i);
      const auto slice_at = [&](uint64_t unit) {
        const uint64_t start = i * kUnitsPerTile;
        return (std::clamp(unit, start, start + kUnitsPerTile) - start) * tile.slices() /
               kUnitsPerTile;
      };
      if (slice_at(first) == slice_at(end)) continue;
      const Tile slice = tile.slice(slice_at(first), slice_at(end));
      pipelines_[i % pipelines_.size()].start(kernels_, slice, search, out);
    }
  }

  /// It takes as long for one overturned chunk as for all of a part's, so it is not cut.
  void start_redraws(const Piece& piece, int32_t threshold, cuda::HitWriter out) const {
    const auto [first_row, end_row] = method_->layout().redraw_range(piece, redraws_.rows());
    redraws_.launch(piece.first_seed, piece.end_seed - piece.first_seed, first_row, end_row,
                    threshold, out);
  }

  void upload(const Scoring& scoring, bool for_tensor_cores) {
    bounds_.resize(scoring.bounds.size());
    for (size_t i = 0; i < bounds_.size(); ++i)
      bounds_[i].lay_bound(scoring.bounds[i].planes, scoring.window, for_tensor_cores);
    screens_.resize(scoring.screens.size());
    for (size_t i = 0; i < screens_.size(); ++i)
      screens_[i].lay_scores(scoring.screens[i].planes, scoring.window, for_tensor_cores);
    exact_.lay_scores(scoring.exact, scoring.window, for_tensor_cores);
  }

  std::optional<Method> method_;
  double part_words_ = 0;     // of anchors, on average
  double other_seconds_ = 0;  // that are planned for a part, apart from bounds and scores
  Kernels kernels_{};
  std::vector<MaskTable> bounds_, screens_;
  MaskTable exact_;
  std::array<Pipeline, 2> pipelines_;
  cuda::Buffer<SeedRun> seeds_;
  cuda::Redraws redraws_;
  cuda::HitBuffer hits_;
  cuda::Pacer pacer_;
};

}  // namespace slimelab::density

SLIMELAB_PLUGIN(slimelab::density::Cuda)
