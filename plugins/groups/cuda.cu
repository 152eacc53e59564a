// The CUDA scanner. Each tile is drawn into device memory by the SDK's kernel, and peeled by
// another.
#include <array>
#include <optional>

#include "groups/peel.cuh"
#include "slimelab/bitmap/cuda_pipeline.cuh"
#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/cuda/traces.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::groups {

class Cuda : public cuda::PacedScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& options) {
    return Method(query, options, bitmap::kCudaDevice, kCudaPrices).layout().plan();
  }

  void prepare(const Query& query, const Options& options) {
    method_.emplace(query, options, bitmap::kCudaDevice, kCudaPrices).prepare();
    const bitmap::Layout& layout = method_->layout();
    seeds_.upload(query.seeds.runs());
    hits_.prepare(options);
    pacer_.prepare(query, options);
    drawing_ =
        bitmap::drawing_for<bitmap::Leaning::kMoreSlime>(layout, {seeds_.view(), query.salt()});
    const bool takes_all_rounds = method_->offset().rounds == kMostRounds;
    peel_ = layout.with_repeats()
                ? (takes_all_rounds ? peel_strips<true, true> : peel_strips<true, false>)
                : peel_strips<false, false>;
    cuda::resident_blocks(drawing_.kernel, bitmap::kDrawThreads);
    cuda::resident_blocks(peel_, kPeelThreads);
    for (bitmap::Pipeline& pipeline : pipelines_) pipeline.prepare(layout, peel_overrun);
    SLIMELAB_CUDA(cudaDeviceSynchronize());
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const bitmap::Layout& layout = method_->layout();
    const bitmap::TileRange piece = layout.piece(part.index);
    const Peeling peeling{method_->offset(), seeds_.view(), query.salt(), part.threshold()};
    pacer_.cut({layout.tiles_in(piece), layout.seconds() / layout.parts()}, [&](uint64_t first,
                                                                                uint64_t end) {
      return collect_traces(
          hits_, method_->finder(), part.threshold(), sink, [&](cuda::HitWriter out) {
            for (uint64_t i = first; i < end; ++i)
              start(pipelines_[i % pipelines_.size()], layout.tile_in(piece, i), peeling, out);
          });
    });
    method_->run_redraw_pass(piece, part.threshold(), sink);
  }

 private:
  void start(const bitmap::Pipeline& pipeline, const Tile& whole, const Peeling& peeling,
             cuda::HitWriter out) const {
    pipeline.start(
        drawing_, whole, [&](const Tile& tile, const bitmap::Bitmap& bitmap, cudaStream_t stream) {
          const uint32_t strips = ceil_div(tile.columns(), kOwnColumns) * tile.layers();
          const dim3 grid(ceil_div(strips, kPeelWarps), ceil_div(tile.anchor_rows(), kPeelRows));
          peel_<<<grid, kPeelThreads, 0, stream>>>(tile, bitmap, peeling, out);
        });
  }

  std::optional<Method> method_;
  bitmap::Drawing drawing_{};
  void (*peel_)(Tile, bitmap::Bitmap, Peeling, cuda::HitWriter) = nullptr;
  std::array<bitmap::Pipeline, 2> pipelines_;
  cuda::Buffer<SeedRun> seeds_;
  cuda::HitBuffer hits_;
  cuda::Pacer pacer_;
};

}  // namespace slimelab::groups

SLIMELAB_PLUGIN(slimelab::groups::Cuda)
