// One thread tests one anchor at a time, with nothing shared and nothing computed ahead.
#include <algorithm>
#include <bit>

#include "direct/direct.hpp"
#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/cuda/thread_sink.cuh"
#include "slimelab/cuda/traces.cuh"
#include "slimelab/plugin.hpp"
#include "slimelab/tiling.hpp"

namespace slimelab::direct {

constexpr uint32_t kThreads = 128;
constexpr uint32_t kRowsPerThread = 32;
constexpr uint64_t kMostBlocks = 65535;  // along a grid's y and z
constexpr uint32_t kMostThreadsAlongZ = 64;

/// Each of these tests one anchor, and reports it if it passes.
template <class Test>
struct StencilJudge {
  Test test;
  View<Cell> cells;
  int32_t slack, threshold;

  __device__ void operator()(int64_t seed, int32_t x, int32_t z, cuda::ThreadSink& sink) const {
    const int32_t spare = margin(test, cells, slack, seed, x, z);
    if (spare >= 0) sink.hit(seed, x, z, threshold + spare);
  }
};

template <class Test>
struct GroupJudge {
  Test test;
  int32_t threshold;

  __device__ void operator()(int64_t seed, int32_t x, int32_t z, cuda::ThreadSink& sink) const {
    if (may_anchor_group(test, threshold, seed, x, z)) sink.hit(seed, x, z, 0);
  }
};

/// A thread walks down one column of anchors. The grid's x, y and z are columns, rows and seeds.
template <class Judge>
__global__ void __launch_bounds__(kThreads)
    scan(Judge judge, Piece piece, View<SeedRun> seeds, cuda::HitWriter out) {
  const uint32_t column = blockIdx.x * blockDim.x + threadIdx.x;
  const uint32_t first_row = blockIdx.y * blockDim.y + threadIdx.y;
  const auto x = static_cast<int32_t>(piece.region.x0 + column);
  const auto height = static_cast<uint32_t>(column < piece.region.width ? piece.region.height : 0);
  cuda::ThreadSink sink(out);
  for (uint32_t i = blockIdx.z * blockDim.z + threadIdx.z; i < piece.seed_count;
       i += gridDim.z * blockDim.z) {
    const int64_t seed = seed_at(seeds, piece.first_seed + i);
    for (uint32_t row = first_row; row < height; row += gridDim.y * blockDim.y) {
      judge(seed, x, static_cast<int32_t>(piece.region.z0 + row), sink);
    }
  }
  sink.finish();
}

/// Threads that a narrow region has no columns for take rows, and then seeds.
dim3 block_for(const Region& region) {
  const auto share = [](int64_t wanted, uint32_t threads) {
    return std::bit_ceil(static_cast<uint32_t>(std::min<int64_t>(wanted, threads)));
  };
  const uint32_t columns = share(region.width, kThreads);
  const uint32_t rows = share(region.height, kThreads / columns);
  return {columns, rows, std::min(kThreads / columns / rows, kMostThreadsAlongZ)};
}

dim3 grid_for(const Piece& piece, dim3 block) {
  const auto blocks = [](uint64_t items, uint64_t each) {
    return static_cast<uint32_t>(std::min(ceil_div(items, each), kMostBlocks));
  };
  return {static_cast<uint32_t>(ceil_div<int64_t>(piece.region.width, block.x)),
          blocks(piece.region.height, block.y * kRowsPerThread), blocks(piece.seed_count, block.z)};
}

class Cuda : public cuda::PacedScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    const uint64_t parts = tiling(query).parts();
    return {parts,
            query.anchors() * seconds_per_anchor(query) + cuda::transfer_seconds(query, parts),
            kCudaPrices.setup};
  }

  void prepare(const Query& query, const Options& options) {
    tiling_ = tiling(query);
    seconds_per_anchor_ = seconds_per_anchor(query);
    cells_.upload(test_order(query.stencil()));
    seeds_.upload(query.seeds.runs());
    hits_.prepare(options);
    pacer_.prepare(query, options);
    with_judge(query, 0,
               [](auto judge) { cuda::resident_blocks(scan<decltype(judge)>, kThreads); });
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    pacer_.cut(tiling_[part.index], seconds_per_anchor_, [&](const Piece& slice) {
      const dim3 block = block_for(slice.region);
      const auto launch = [&](cuda::HitWriter out) {
        with_judge(query, part.threshold(), [&](auto judge) {
          scan<decltype(judge)>
              <<<grid_for(slice, block), block>>>(judge, slice, seeds_.view(), out);
        });
      };
      if (!query.stencil().is_for_groups()) return hits_.collect(sink, launch);
      return peeling::collect_traces(hits_, peeling::Finder(query, 0), part.threshold(), sink,
                                     launch);
    });
  }

 private:
  template <class Use>
  void with_judge(const Query& query, int32_t threshold, Use use) const {
    with_test(query, [&]<class Test>(Test test) {
      if (query.stencil().is_for_groups()) return use(GroupJudge<Test>{test, threshold});
      use(StencilJudge<Test>{test, cells_.view(), query.stencil().highest_score() - threshold,
                             threshold});
    });
  }

  /// A warp goes on until its last lane has left, which adds about one test.
  static double seconds_per_anchor(const Query& query) {
    const double tests = cost_per_anchor(query, kCudaPrices);
    if (query.stencil().is_for_groups()) return tests * kCudaPrices.group_test;
    return (tests + 1) * kCudaPrices.test;
  }

  static Tiling tiling(const Query& query) {
    return {query, anchors_per_part(query, kCudaPrices.part / seconds_per_anchor(query))};
  }

  Tiling tiling_;
  double seconds_per_anchor_ = 0;
  cuda::Buffer<Cell> cells_;
  cuda::Buffer<SeedRun> seeds_;
  cuda::HitBuffer hits_;
  cuda::Pacer pacer_;
};

}  // namespace slimelab::direct

SLIMELAB_PLUGIN(slimelab::direct::Cuda)
