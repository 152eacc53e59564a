// A block computes the axis terms of one tile into shared memory, and its threads then take strips
// (see strip.hpp). All lanes of a warp test the first cell together, on every anchor. Only the
// tenth that survive go through the loop where lanes wait for one another.
#include <algorithm>

#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/cuda/thread_sink.cuh"
#include "slimelab/plugin.hpp"
#include "slimelab/tile_grid.hpp"
#include "slimelab/tiling.hpp"
#include "tiled/tiled.hpp"

namespace slimelab::tiled {

constexpr uint32_t kThreads = 128;
constexpr int64_t kTileSide = 128;
constexpr uint64_t kStripsPerBlock = 512;
constexpr uint64_t kMostBlocks = 65535;  // along a grid's y

/// The kernel's arguments. The grid's x is the tile, and its y a group of seeds.
struct Launch {
  TileGrid tiles;
  View<SeedRun> seeds;
  uint64_t first_seed, seed_count, seeds_per_block;
  View<Cell> cells;
  int32_t score;
  Salt salt;
};

__global__ void __launch_bounds__(kThreads) scan(Launch launch, cuda::HitWriter out) {
  constexpr uint32_t kTerms = kTileSide + kLongestSide - 1;
  __shared__ uint64_t x_terms[kTerms], z_terms[kTerms];
  const Region tile = launch.tiles[blockIdx.x];
  for (uint32_t i = threadIdx.x; i < kTerms; i += kThreads) {
    x_terms[i] = x_term(tile.x0 + i);
    z_terms[i] = z_term(tile.z0 + i);
  }
  __syncthreads();

  const auto width = static_cast<uint32_t>(tile.width);
  const auto height = static_cast<uint32_t>(tile.height);
  const uint32_t strips = width * ceil_div(height, kStripRows);
  const uint64_t first_seed = blockIdx.y * launch.seeds_per_block;
  const uint32_t seed_count = std::min(launch.seeds_per_block, launch.seed_count - first_seed);
  cuda::ThreadSink sink(out);
  for (uint32_t i = threadIdx.x; i < seed_count * strips; i += kThreads) {
    const int64_t seed = seed_at(launch.seeds, launch.first_seed + first_seed + i / strips);
    const Strip strip = strip_at(i % strips % width, i % strips / width * kStripRows, height);
    const uint32_t matched = matches(launch.cells, {x_terms, z_terms, launch.salt}, seed, strip);
    report(matched, seed, tile, strip, launch.score, sink);
  }
  sink.finish();
}

class Cuda : public cuda::PacedScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    decline_unless_taken(query.stencil());
    const uint64_t parts = tiling(query).parts();
    return {parts,
            query.anchors() * seconds_per_anchor(query) + cuda::transfer_seconds(query, parts),
            kCudaPrices.setup};
  }

  void prepare(const Query& query, const Options& options) {
    tiling_ = tiling(query);
    seconds_per_anchor_ = seconds_per_anchor(query);
    cells_.upload(slime_cells_first(query.stencil()));
    seeds_.upload(query.seeds.runs());
    hits_.prepare(options);
    pacer_.prepare(query, options);
    cuda::resident_blocks(scan, kThreads);
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    pacer_.cut(tiling_[part.index], seconds_per_anchor_,
               [&](const Piece& slice) { return collect(slice, part, query.salt(), sink); });
  }

 private:
  double collect(const Piece& piece, const Part& part, Salt salt, Sink& sink) {
    const TileGrid tiles{piece.region, kTileSide, kTileSide};
    const uint64_t strips = tiles[0].width * ceil_div<int64_t>(tiles[0].height, kStripRows);
    const uint64_t seeds_per_block =
        std::max(kStripsPerBlock / strips, ceil_div(piece.seed_count, kMostBlocks));
    const Launch launch{tiles,           seeds_.view(), piece.first_seed, piece.seed_count,
                        seeds_per_block, cells_.view(), part.threshold(), salt};
    const dim3 grid(tiles.size(), ceil_div(piece.seed_count, seeds_per_block));
    return hits_.collect(sink, [&](cuda::HitWriter out) { scan<<<grid, kThreads>>>(launch, out); });
  }

  /// Later cells cost more than the first, each strip has a cost of its own, and so has each block.
  static double seconds_per_anchor(const Query& query) {
    const double width = std::min(query.region.width, kTileSide);
    const double height = std::min(query.region.height, kTileSide);
    const double cells =
        kCudaPrices.first_cell + kCudaPrices.cell * (cells_tested(query.stencil()) - 1);
    const double strips = kCudaPrices.strip / std::min(height, double{kStripRows});
    return std::max(cells + strips, kCudaPrices.block / (width * height * query.seeds.size()));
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

}  // namespace slimelab::tiled

SLIMELAB_PLUGIN(slimelab::tiled::Cuda)
