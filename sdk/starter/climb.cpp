// A heuristic: from a random anchor, it tries random steps, ever shorter, and takes those that lead
// to a better score.
#include <random>

#include "slimelab/plugin.hpp"

using namespace slimelab;

struct Climb : CpuScanner {
  static constexpr int kClimbs = 200;  // in a part
  static constexpr int kSteps = 30;    // in a climb

  static Description describe() {
    return {.name = "starter",
            .version = "0.1",
            .summary = "climbs from random anchors",
            .features = kBestEffort | kSalt};
  }

  /// Parts go out in their order until the time is up, so there may be any number.
  static Plan plan(const Query& query, const Options& /*options*/) {
    const auto parts = static_cast<uint64_t>(std::min(query.anchors() / kClimbs + 1, 1e15));
    return {.parts = parts,
            .seconds = 3e-9 * parts * kClimbs * kSteps * query.stencil().cells.size()};
  }

  /// Each hit must be true. Any may be left out, or come again.
  void run(const Query& query, const Part& part, Sink& sink) const {
    std::mt19937_64 random(std::random_device{}());  // so that the rounds of a race differ
    const Region& region = query.region;
    for (int climb = 0; climb < kClimbs; ++climb) {
      const int64_t seed = query.seeds[random() % query.seeds.size()];
      const auto at = [&](int64_t x, int64_t z) {
        const int32_t score = score_at(view_of(query.stencil().cells), seed, x, z, query.salt());
        return Hit{seed, static_cast<int32_t>(x), static_cast<int32_t>(z), score, 0};
      };
      const int64_t x = region.x0 + static_cast<int64_t>(random() % region.width);
      Hit best = at(x, region.z0 + static_cast<int64_t>(random() % region.height));
      for (int64_t reach = kSteps; reach > 0; --reach) {
        const auto step = [&] { return std::uniform_int_distribution(-reach, reach)(random); };
        const int64_t next_x = best.x + step();
        const int64_t next_z = best.z + step();
        if (!contains(region, next_x, next_z)) continue;
        const Hit next = at(next_x, next_z);
        if (next.score > best.score) best = next;
      }
      if (best.score >= part.threshold()) sink.hit(best);
    }
  }
};

SLIMELAB_PLUGIN(Climb)
