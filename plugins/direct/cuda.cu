#include "direct/direct.hpp"
#include "slimelab/cuda/scanner.cuh"
#include "slimelab/plugin.hpp"
#include "slimelab/tiling.hpp"

namespace slimelab::direct {

constexpr uint32_t kThreads = 128;
constexpr uint32_t kRowsPerThread = 32;
constexpr uint64_t kMostBlocks = 65535;  // along a grid's y and z

/// A thread walks down one column of anchors. The grid's x, y and z are columns, rows and seeds.
__global__ void __launch_bounds__(kThreads)
    scan(Piece piece, View<SeedRun> seeds, View<Cell> cells, int32_t slack, int32_t threshold,
         cuda::HitWriter out) {
  const uint32_t column = blockIdx.x * kThreads + threadIdx.x;
  if (column >= piece.region.width) return;
  const auto x = static_cast<int32_t>(piece.region.x0 + column);
  const auto height = static_cast<uint32_t>(piece.region.height);
  for (uint64_t i = blockIdx.z; i < piece.seed_count; i += gridDim.z) {
    const int64_t seed = seed_at(seeds, piece.first_seed + i);
    for (uint32_t row = blockIdx.y; row < height; row += gridDim.y) {
      const auto z = static_cast<int32_t>(piece.region.z0 + row);
      const int32_t spare = margin(cells, slack, seed, x, z);
      if (spare >= 0) out.push(seed, x, z, threshold + spare);
    }
  }
}

class Cuda : public cuda::Scanner {
 public:
  static Description describe() {
    Description about = description();
    about.options = {cuda::HitBuffer::option()};
    return about;
  }

  static Plan plan(const Query& query, const Options& options) {
    cuda::HitBuffer::capacity(options);
    return {tiling(query).parts(), query.anchors() * tests_per_anchor(query.stencil()) / 2.5e11};
  }

  void prepare(const Query& query, const Options& options) {
    tiling_ = tiling(query);
    cells_.upload(test_order(query.stencil()));
    seeds_.upload(query.seeds.runs());
    hits_.prepare(options);
    cuda::resident_blocks(scan, kThreads);
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Piece piece = tiling_[part.index];
    const int32_t slack = query.stencil().highest_score() - part.threshold();
    const dim3 grid(ceil_div<uint64_t>(piece.region.width, kThreads),
                    std::min(ceil_div<uint64_t>(piece.region.height, kRowsPerThread), kMostBlocks),
                    std::min(piece.seed_count, kMostBlocks));
    hits_.collect(sink, [&](cuda::HitWriter out) {
      scan<<<grid, kThreads>>>(piece, seeds_.view(), cells_.view(), slack, part.threshold(), out);
    });
  }

 private:
  static Tiling tiling(const Query& query) {
    return {query, anchors_per_part(query, 2e10 / tests_per_anchor(query.stencil())), 32};
  }

  Tiling tiling_;
  cuda::Buffer<Cell> cells_;
  cuda::Buffer<SeedRun> seeds_;
  cuda::HitBuffer hits_;
};

}  // namespace slimelab::direct

SLIMELAB_PLUGIN(slimelab::direct::Cuda)
