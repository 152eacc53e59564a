// The scanner of cpu.cpp on the GPU: each thread scores every cell of one anchor at a time.
#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/cuda/phases.cuh"
#include "slimelab/plugin.hpp"
#include "slimelab/tiling.hpp"

using namespace slimelab;

constexpr int kThreads = 256;

__global__ void scan(Piece piece, View<SeedRun> seeds, View<Cell> cells, int32_t threshold,
                     cuda::HitWriter out) {
  const Region region = piece.region;
  const uint64_t anchors = piece.seed_count * region.width * region.height;
  for (uint64_t i = blockIdx.x * kThreads + threadIdx.x; i < anchors; i += gridDim.x * kThreads) {
    const uint64_t row = i / region.width;
    const int64_t seed = seed_at(seeds, piece.first_seed + row / region.height);
    const int64_t x = region.x0 + static_cast<int64_t>(i % region.width);
    const int64_t z = region.z0 + static_cast<int64_t>(row % region.height);
    const int32_t score = score_at(cells, seed, x, z);
    if (score >= threshold) out.push(seed, x, z, score);
  }
}

struct Cuda : cuda::PacedScanner {
  static Description describe() {
    return {.name = "starter",
            .version = "0.1",
            .summary = "scores every cell of every anchor",
            .features = kCount | kCountBy};
  }

  /// This must not touch the GPU.
  static Plan plan(const Query& query, const Options& /*options*/) {
    return {.parts = tiling(query).parts(), .seconds = query.anchors() * seconds_per_anchor(query)};
  }

  /// Set-up for one query, which is timed apart from the search.
  void prepare(const Query& query, const Options& options) {
    cells.upload(query.stencil().cells);
    seeds.upload(query.seeds.runs());
    hits.prepare(options);
    pacer.prepare(query, options);
    blocks = cuda::resident_blocks(scan, kThreads);
  }

  /// cut() makes slices that are short on this card. collect() times the kernel, and launches it
  /// again if the hits overflow the buffer. Give each further kernel a phase of its own.
  void run(const Query& query, const Part& part, Sink& sink) {
    pacer.cut(tiling(query)[part.index], seconds_per_anchor(query), [&](const Piece& slice) {
      return hits.collect(sink, [&](cuda::HitWriter out) {
        phases.time("scan", [&] {
          scan<<<blocks, kThreads>>>(slice, seeds.view(), cells.view(), part.threshold(), out);
        });
      });
    });
    phases.report(sink);
  }

  /// On an H100.
  static double seconds_per_anchor(const Query& query) {
    return (query.stencil().cells.size() + 4) * 4e-12;
  }

  static Tiling tiling(const Query& query) {
    return {query, anchors_per_part(query, 4e9 / query.stencil().cells.size())};
  }

  cuda::Buffer<Cell> cells;
  cuda::Buffer<SeedRun> seeds;
  cuda::HitBuffer hits;
  cuda::Pacer pacer;
  cuda::Phases phases;
  int blocks = 0;
};

SLIMELAB_PLUGIN(Cuda)
