// The CUDA scanner. Each tile is drawn into device memory by one kernel and searched by another.
// Tiles take turns on two streams, so that each fills the ends of the other's launches.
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

/// The kernels of the path with repeats, or of the one without.
struct Kernels {
  void (*draw)(Tile, View<SeedRun>, Bitmap);
  void (*search)(Tile, Bitmap, Search, cuda::HitWriter);
  uint32_t draw_rows;  ///< for each block
};

const Kernels kWithRepeats{draw_repeats, search_strips<true>, 1};
const Kernels kWithoutRepeats{draw_exact, search_strips<false>, kExactRowsPerBlock};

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
    const Tile tile = layout.largest_tile();
    const size_t sheets = tile.layers() + (layout.with_repeats() ? 1 : 0);
    bitmap_.resize(sheets * tile.sheet_words() + search_overrun(tile));
    bitmap_.zero();
  }

  void start(const Kernels& kernels, const Tile& tile, const Search& search,
             cuda::HitWriter out) const {
    const Bitmap bitmap(tile, bitmap_.data());
    cudaStream_t stream = stream_.get();
    const dim3 draw_grid(ceil_div(bitmap.columns, kDrawThreads),
                         ceil_div(tile.rows(), kernels.draw_rows));
    kernels.draw<<<draw_grid, kDrawThreads, 0, stream>>>(tile, search.reporter.seeds, bitmap);

    const uint32_t strips = bitmap.columns / kStripColumns * tile.layers();
    const dim3 search_grid(ceil_div(strips, kSearchWarps),
                           ceil_div(tile.anchor_rows(), kStripRows));
    kernels.search<<<search_grid, kSearchThreads, 0, stream>>>(tile, bitmap, search, out);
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
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& options) {
    const Layout layout = Method(query, options, kGpu).layout();
    return {layout.parts(), layout.seconds() + 3e-5, layout.with_repeats() ? 0.01 : 0.003};
  }

  void prepare(const Query& query, const Options& options) {
    const Method& method = method_.emplace(query, options, kGpu);
    upload(method.scoring());
    seeds_.upload(query.seeds.runs());
    hits_.prepare(options);
    for (Pipeline& pipeline : pipelines_) pipeline.prepare(method.layout());
    const bool with_repeats = method.layout().with_repeats();
    if (with_repeats) redraws_.prepare(query);
    kernels_ = with_repeats ? kWithRepeats : kWithoutRepeats;
    cuda::resident_blocks(kernels_.draw, kDrawThreads);
    cuda::resident_blocks(kernels_.search, kSearchThreads);
    SLIMELAB_CUDA(cudaDeviceSynchronize());
  }

  void run(const Query& /*query*/, const Part& part, Sink& sink) {
    const Layout& layout = method_->layout();
    const Piece piece = layout.piece(part.index);
    const Scoring::Choice choice = method_->choose(part.threshold());
    const Search search{Bound(bounds_[choice.bound].view(), part.threshold()),
                        {screens_[choice.screen].view(), exact_.view()},
                        {seeds_.view(), redraws_.cells(), part.threshold()}};
    hits_.collect(sink, [&](cuda::HitWriter out) {
      size_t turn = 0;
      layout.for_each_tile(piece, [&](const Tile& tile) {
        pipelines_[turn++ % pipelines_.size()].start(kernels_, tile, search, out);
      });
      if (!layout.with_repeats()) return;
      const auto [first_row, end_row] = layout.redraw_range(piece, redraws_.rows());
      redraws_.launch(piece.first_seed, piece.end_seed - piece.first_seed, first_row, end_row,
                      part.threshold(), out);
    });
  }

 private:
  void upload(const Scoring& scoring) {
    bounds_.resize(scoring.bounds.size());
    for (size_t i = 0; i < bounds_.size(); ++i)
      bounds_[i].lay_bound(scoring.bounds[i].planes, scoring.window);
    screens_.resize(scoring.screens.size());
    for (size_t i = 0; i < screens_.size(); ++i)
      screens_[i].lay_scores(scoring.screens[i].planes, scoring.window);
    exact_.lay_scores(scoring.exact, scoring.window);
  }

  std::optional<Method> method_;
  Kernels kernels_{};
  std::vector<MaskTable> bounds_, screens_;
  MaskTable exact_;
  std::array<Pipeline, 2> pipelines_;
  cuda::Buffer<SeedRun> seeds_;
  cuda::Redraws redraws_;
  cuda::HitBuffer hits_;
};

}  // namespace slimelab::density

SLIMELAB_PLUGIN(slimelab::density::Cuda)
