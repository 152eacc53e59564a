// A scanner that scores every cell of every anchor: right, and easy to beat.
#include "slimelab/plugin.hpp"
#include "slimelab/tiling.hpp"

using namespace slimelab;

struct Cpu : CpuScanner {
  static Description describe() {
    return {.name = "starter",
            .version = "0.1",
            .summary = "scores every cell of every anchor",
            .features = kCount | kCountBy};
  }

  /// Splits a query into parts, and guesses their cost. Throw Declined("why") to pass it up.
  static Plan plan(const Query& query, const Options& /*options*/) {
    return {.parts = tiling(query).parts(),
            .seconds = query.anchors() * query.stencil().cells.size() * 3e-9};
  }

  /// Reports each hit of one part once. Each thread has a scanner of its own.
  void run(const Query& query, const Part& part, Sink& sink) const {
    const auto [first_seed, seed_count, region] = tiling(query)[part.index];
    const View<Cell> cells = view_of(query.stencil().cells);
    for (uint64_t i = 0; i < seed_count; ++i) {
      const int64_t seed = query.seeds[first_seed + i];
      for (int64_t z = region.z0; z < region.z0 + region.height; ++z) {
        for (int64_t x = region.x0; x < region.x0 + region.width; ++x) {
          const int32_t score = score_at(cells, seed, x, z);
          if (score >= part.threshold()) sink.hit(seed, x, z, score);
        }
      }
    }
  }

  /// Map tiles that take about four million tests of a chunk each.
  static Tiling tiling(const Query& query) { return {query, 4e6 / query.stencil().cells.size()}; }
};

SLIMELAB_PLUGIN(Cpu)
