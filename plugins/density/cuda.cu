// The CUDA scanner. Each tile is drawn into device memory by one kernel and searched by another.
// Tiles take turns on two streams, so that each fills the ends of the other's launches.
#include <algorithm>
#include <array>
#include <optional>

#include "density/counting.hpp"
#include "density/cuda_integer.cuh"
#include "density/cuda_search.cuh"
#include "density/cuda_tensor.cuh"
#include "density/density.hpp"
#include "slimelab/bedrock/cuda_table.cuh"
#include "slimelab/bitmap/cuda_pipeline.cuh"
#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/cuda/redraw.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::density {

using SearchKernel = void (*)(Tile, Bitmap, Search, cuda::HitWriter);

template <class Bounder, template <bool> class Scorer>
SearchKernel search_for(bool with_repeats) {
  return with_repeats ? search_strips<true, Bounder, Scorer>
                      : search_strips<false, Bounder, Scorer>;
}

template <uint32_t kSquares, uint32_t kRows>
SearchKernel search_in_one_panel(size_t planes, bool with_repeats) {
  return planes == 1 ? search_for<OnePanel<kSquares, kRows, 1>, TensorScorer>(with_repeats)
                     : search_for<OnePanel<kSquares, kRows, 2>, TensorScorer>(with_repeats);
}

SearchKernel search_for(const Scoring& scoring, const Filter& bound, bool on_tensor_cores,
                        bool with_repeats) {
  if (!on_tensor_cores) return search_for<AnyPanels<IntegerPanels>, IntegerScorer>(with_repeats);
  if (bound.side == kQuarterSide)
    return search_in_one_panel<kQuarters, kSmallWindow.rows>(bound.planes, with_repeats);
  if (scoring.is_positive_within({kProductWords - kQuad + 1, kPanelRows}) &&
      (bound.planes == 1 || bound.planes == 2))
    return search_in_one_panel<1, kPanelRows>(bound.planes, with_repeats);
  return search_for<AnyPanels<TensorPanels>, TensorScorer>(with_repeats);
}

bool uses_tensor_cores(const Options& options) {
  cudaFuncAttributes code{};
  SLIMELAB_CUDA(cudaFuncGetAttributes(&code, draw_exact<>));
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
    return Method(query, options, kCudaDevice, kCudaPrices).layout().plan();
  }

  void prepare(const Query& query, const Options& options) {
    Method& method = method_.emplace(query, options, kCudaDevice, kCudaPrices);
    on_tensor_cores_ = uses_tensor_cores(options);
    part_words_ = query.anchors() / kWordBits / method.layout().parts();
    other_seconds_ = method.layout().seconds() / method.layout().parts() -
                     part_words_ * method.choose(query.stencil().threshold).seconds;
    if (!on_tensor_cores_) method.choose_by(kCudaIntegerPrices);
    upload(method.scoring(), on_tensor_cores_);
    stencil_.upload(query.stencil());
    odds_ = Odds(query.stencil().cells);
    seeds_.upload(query.seeds.runs());
    hits_.prepare(options);
    pacer_.prepare(query, options);
    const bool with_repeats = method.layout().with_repeats();
    if (with_repeats) redraws_.prepare(query);
    const Leaning leaning = leaning_for(query.stencil());
    const auto drawing = leaning == Leaning::kMoreSlime   ? drawing_for<Leaning::kMoreSlime>
                         : leaning == Leaning::kLessSlime ? drawing_for<Leaning::kLessSlime>
                                                          : drawing_for<Leaning::kNeither>;
    if (query.rule().is_bedrock) bedrock_table_.fill_once(pacer_);
    drawing_ = drawing(method.layout(), {seeds_.view(), query.salt(), bedrock_table_.words()});
    choose_search(query.stencil().threshold);
    cuda::resident_blocks(drawing_.kernel, kDrawThreads);
    cuda::resident_blocks(search_, kSearchThreads);
    for (Pipeline& pipeline : pipelines_) pipeline.prepare(method.layout(), search_overrun);
    SLIMELAB_CUDA(cudaDeviceSynchronize());
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Layout& layout = method_->layout();
    const TileRange piece = layout.piece(part.index);
    const Scoring::Choice choice = choose_search(part.threshold());
    cuda::StencilView stencil = stencil_.view();
    if (odds_.of_reaching(part.threshold()) < kWorthRefining) stencil.refinements = {};
    const Search search{Bounds(bounds_[choice.bound], part.threshold()),
                        {screens_[choice.screen].view(), exact_.view()},
                        {seeds_.view(), stencil, part.threshold(), query.salt()}};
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

  /// Hits come in clusters, and a launch waits for the warp that refines one. So hits that are
  /// rarer than this are left to the host.
  static constexpr double kWorthRefining = 1e-7;

  /// The filters for a threshold. It also picks their kernel.
  Scoring::Choice choose_search(int32_t threshold) {
    const Scoring::Choice choice = method_->choose(threshold);
    search_ = search_for(method_->scoring(), method_->scoring().bounds[choice.bound],
                         on_tensor_cores_, method_->layout().with_repeats());
    return choice;
  }

  void start_units(const TileRange& piece, uint64_t first, uint64_t end, const Search& search,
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
      pipelines_[i % pipelines_.size()].start(
          drawing_, slice, [&](const Tile& drawn, const Bitmap& bitmap, cudaStream_t stream) {
            const uint32_t strips = bitmap.columns / kStripColumns * drawn.layers();
            const dim3 grid(ceil_div(strips, kSearchWarps),
                            ceil_div(drawn.anchor_rows(), kStripRows));
            search_<<<grid, kSearchThreads, 0, stream>>>(drawn, bitmap, search, out);
          });
    }
  }

  /// It takes as long for one overturned chunk as for all of a part's, so it is not cut.
  void start_redraws(const TileRange& piece, int32_t threshold, cuda::HitWriter out) const {
    const auto [first_row, end_row] = method_->layout().redraw_range(piece, redraws_.rows());
    redraws_.launch(piece.first_seed, piece.end_seed - piece.first_seed, first_row, end_row,
                    threshold, out);
  }

  void upload(const Scoring& scoring, bool for_tensor_cores) {
    bounds_.resize(scoring.bounds.size());
    for (size_t i = 0; i < bounds_.size(); ++i) {
      const auto squares = on_each_square(scoring.bounds[i].cells, scoring.bounds[i].side);
      bounds_[i].resize(squares.size());
      for (size_t j = 0; j < squares.size(); ++j)
        bounds_[i][j].lay_bound(planes_of(squares[j]), scoring.window, for_tensor_cores);
    }
    screens_.resize(scoring.screens.size());
    for (size_t i = 0; i < screens_.size(); ++i)
      screens_[i].lay_scores(planes_of(scoring.screens[i].cells), scoring.window, for_tensor_cores);
    exact_.lay_scores(scoring.exact, scoring.window, for_tensor_cores);
  }

  std::optional<Method> method_;
  double part_words_ = 0;     // of anchors, on average
  double other_seconds_ = 0;  // that are planned for a part, apart from bounds and scores
  bool on_tensor_cores_ = false;
  cuda::DeviceStencil stencil_;
  Odds odds_{{}};
  Drawing drawing_{};
  SearchKernel search_ = nullptr;
  std::vector<std::vector<MaskTable>> bounds_;  // by the squares of a block
  std::vector<MaskTable> screens_;
  MaskTable exact_;
  std::array<Pipeline, 2> pipelines_;
  cuda::Buffer<SeedRun> seeds_;
  bedrock::CudaTable bedrock_table_;
  cuda::Redraws redraws_;
  cuda::HitBuffer hits_;
  cuda::Pacer pacer_;
};

}  // namespace slimelab::density

SLIMELAB_PLUGIN(slimelab::density::Cuda)
