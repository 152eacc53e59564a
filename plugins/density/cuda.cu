// The CUDA scanner. Each tile is drawn into device memory by one kernel and searched by another.
// Drawing is bound by arithmetic and searching by memory, so tiles take turns on two streams, where
// the two overlap and fill the ends of each other's launches.
#include <array>
#include <memory>
#include <optional>

#include "density/cuda_draw.cuh"
#include "density/cuda_search.cuh"
#include "density/density.hpp"
#include "slimelab/cuda/redraw.cuh"
#include "slimelab/cuda/scanner.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::density {

constexpr Device kGpu{.prices = {.tile = 1e-5,
                                 .exact_word = 1.7e-11,
                                 .class_word = 2.5e-11,
                                 .layer_word = 5.7e-12,
                                 .bound = 6e-14,
                                 .candidate = 2e-11,
                                 .score = 2.5e-13,
                                 .judge = 1.5e-12,
                                 .redraw_row = 4e-11,
                                 .hit = 8e-9},
                      .part_seconds = 0.03,
                      .tile_words = 0x1p26,
                      .usual_columns = 512,
                      .most_columns = 1 << 24,
                      .repeats_across = kMostRepeats};

/// The kernels of the path with repeats, or of the one without.
struct Kernels {
  void (*draw)(Tile, View<SeedRun>, Bitmap);
  void (*rolling_search)(Tile, Bitmap, Search);
  void (*general_search)(Tile, Bitmap, Search);
  uint32_t draw_rows;  ///< for each block
  uint32_t strip_layers;

  template <bool kRepeats>
  static Kernels load() {
    const Kernels kernels{kRepeats ? draw_repeats : draw_exact,
                          search_strips<kRepeats, RollingBound>,
                          search_strips<kRepeats, GeneralBound>, kRepeats ? 1 : kExactRowsPerBlock,
                          kStripLayers<kRepeats>};
    cuda::resident_blocks(kernels.draw, kDrawThreads);
    cuda::resident_blocks(kernels.rolling_search, kSearchThreads);
    cuda::resident_blocks(kernels.general_search, kSearchThreads);
    return kernels;
  }
};

/// A bitmap, and the stream that draws and searches it. The stream is a blocking one, so its work
/// lies between whatever the default stream is given before and after.
class Pipeline {
 public:
  Pipeline() {
    cudaStream_t stream = nullptr;
    SLIMELAB_CUDA(cudaStreamCreate(&stream));
    stream_.reset(stream);
  }

  void prepare(const Layout& layout) {
    bitmap_.resize(bitmap_words(layout.largest_tile(), layout.with_repeats()));
    bitmap_.zero();
  }

  void start(const Kernels& kernels, const Tile& tile, const Search& search) const {
    const Bitmap bitmap(tile, bitmap_.data());
    const dim3 draw_grid(ceil_div(tile.pitch(), kDrawThreads),
                         ceil_div(tile.rows(), kernels.draw_rows),
                         ceil_div(tile.pairs(), kPairsPerBlock));
    kernels.draw<<<draw_grid, kDrawThreads, 0, stream_.get()>>>(tile, search.reporter.seeds,
                                                                bitmap);
    const dim3 search_grid(ceil_div(tile.pitch(), kSearchThreads),
                           ceil_div(tile.anchor_rows(), kStripRows),
                           ceil_div(tile.layers(), kernels.strip_layers));
    const auto kernel = can_roll(search.bound.weights.size, tile.window) ? kernels.rolling_search
                                                                         : kernels.general_search;
    kernel<<<search_grid, kSearchThreads, 0, stream_.get()>>>(tile, bitmap, search);
  }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  };
  std::unique_ptr<CUstream_st, Destroy> stream_;
  cuda::Buffer<uint32_t> bitmap_;
};

class Cuda : public cuda::Scanner {
 public:
  static Description describe() {
    Description about = description();
    about.options.push_back(cuda::HitBuffer::option());
    return about;
  }

  static Plan plan(const Query& query, const Options& options) {
    cuda::HitBuffer::capacity(options);
    const Layout layout = Method(query, options, kGpu).layout();
    return {layout.parts(), layout.seconds() + 3e-5, layout.with_repeats() ? 0.01 : 0.003};
  }

  void prepare(const Query& query, const Options& options) {
    const Method& method = method_.emplace(query, options, kGpu);
    const Scoring& scoring = method.scoring();
    scores_.upload(scoring.planes(), score_masks(scoring.planes(), scoring.window()));
    bounds_.resize(scoring.bounds().size());
    for (size_t i = 0; i < bounds_.size(); ++i) {
      const std::vector<Plane>& planes = scoring.bounds()[i].planes;
      bounds_[i].upload(planes, bound_masks(planes, scoring.window()));
    }
    seeds_.upload(query.seeds.runs());
    hits_.prepare(options);
    for (Pipeline& pipeline : pipelines_) pipeline.prepare(method.layout());
    const bool with_repeats = method.layout().with_repeats();
    if (with_repeats) redraws_.prepare(query);
    kernels_ = with_repeats ? Kernels::load<true>() : Kernels::load<false>();
    SLIMELAB_CUDA(cudaDeviceSynchronize());
  }

  void run(const Query& /*query*/, const Part& part, Sink& sink) {
    const Layout& layout = method_->layout();
    const Share share = layout.share(part.index);
    const size_t bound = method_->bound_for(part.threshold());
    hits_.collect(sink, [&](cuda::HitWriter out) {
      const Search search{.bound = bounds_[bound].view(),
                          .score = scores_.view(),
                          .least_bound = part.threshold() - method_->scoring().bounds()[bound].base,
                          .reporter = {seeds_.view(), redraws_.cells(), part.threshold(), out}};
      size_t turn = 0;
      layout.for_each_tile(share, [&](const Tile& tile) {
        pipelines_[turn++ % pipelines_.size()].start(kernels_, tile, search);
      });
      if (!layout.with_repeats()) return;
      const auto [first_row, end_row] = layout.redraw_range(share, redraws_.rows());
      redraws_.launch(share.first_seed, share.end_seed - share.first_seed, first_row, end_row,
                      part.threshold(), out);
    });
  }

 private:
  std::optional<Method> method_;
  Kernels kernels_{};
  MaskTable scores_;
  std::vector<MaskTable> bounds_;
  std::array<Pipeline, 2> pipelines_;
  cuda::Buffer<SeedRun> seeds_;
  cuda::Redraws redraws_;
  cuda::HitBuffer hits_;
};

}  // namespace slimelab::density

SLIMELAB_PLUGIN(slimelab::density::Cuda)
