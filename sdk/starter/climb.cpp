// A heuristic: from a random anchor, it steps to a better neighbour for as long as there is one.
#include <random>

#include "slimelab/plugin.hpp"

using namespace slimelab;

struct Climb : CpuScanner {
  static constexpr int kClimbs = 500;  // in a part

  static Description describe() {
    return {.name = "starter",
            .version = "0.1",
            .summary = "climbs from random anchors",
            .features = kBestEffort | kSalt};
  }

  /// Parts go out in their order until the time is up, so there may be any number.
  static Plan plan(const Query& query, const Options& /*options*/) {
    const auto parts = static_cast<uint64_t>(std::min(query.anchors() / kClimbs + 1, 1e15));
    return {.parts = parts, .seconds = 1e-7 * parts * kClimbs * query.stencil().cells.size()};
  }

  /// Each hit must be true. Any may be left out, or come again.
  void run(const Query& query, const Part& part, Sink& sink) const {
    std::mt19937_64 random(part.index);
    const Region& region = query.region;
    for (int climb = 0; climb < kClimbs; ++climb) {
      const int64_t seed = query.seeds[random() % query.seeds.size()];
      const auto at = [&](int64_t x, int64_t z) {
        const int32_t score = score_at(view_of(query.stencil().cells), seed, x, z, query.salt());
        return Hit{seed, static_cast<int32_t>(x), static_cast<int32_t>(z), score, 0};
      };
      const int64_t x = region.x0 + static_cast<int64_t>(random() % region.width);
      Hit best = at(x, region.z0 + static_cast<int64_t>(random() % region.height));
      for (bool has_moved = true; std::exchange(has_moved, false);) {
        for (const auto& [dx, dz] : {std::pair(1L, 0L), {0, 1}, {-1, 0}, {0, -1}}) {
          if (!contains(region, best.x + dx, best.z + dz)) continue;
          const Hit next = at(best.x + dx, best.z + dz);
          if (next.score > best.score) {
            best = next;
            has_moved = true;
          }
        }
      }
      if (best.score >= part.threshold()) sink.hit(best);
    }
  }
};

SLIMELAB_PLUGIN(Climb)
