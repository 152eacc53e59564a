#include "direct/direct.hpp"
#include "slimelab/plugin.hpp"
#include "slimelab/tiling.hpp"

namespace slimelab::direct {

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    return {tiling(query).parts(),
            query.anchors() * cost_per_anchor(query, kCpuPrices) / kCpuPrices.tests_per_second};
  }

  void prepare(const Query& query, const Options& /*options*/) {
    tiling_ = tiling(query);
    cells_ = test_order(query.stencil());
  }

  void run(const Query& query, const Part& part, Sink& sink) const {
    with_test(query, [&](auto test) {
      query.stencil().is_for_groups() ? scan_groups(test, query, part, sink)
                                      : scan(test, query, part, sink);
    });
  }

 private:
  void scan(auto test, const Query& query, const Part& part, Sink& sink) const {
    const auto [first_seed, seed_count, region] = tiling_[part.index];
    const int32_t slack = query.stencil().highest_score() - part.threshold();
    const View<Cell> cells = view_of(cells_);
    for (uint64_t i = 0; i < seed_count; ++i) {
      const int64_t seed = query.seeds[first_seed + i];
      for (int64_t z = region.z0; z < region.z0 + region.height; ++z) {
        for (int64_t x = region.x0; x < region.x0 + region.width; ++x) {
          const int32_t spare = margin(test, cells, slack, seed, x, z);
          if (spare >= 0) sink.hit(seed, x, z, part.threshold() + spare);
        }
      }
    }
  }

  void scan_groups(auto test, const Query& query, const Part& part, Sink& sink) const {
    const auto [first_seed, seed_count, region] = tiling_[part.index];
    const peeling::Finder finder(query, 0);
    for (uint64_t i = 0; i < seed_count; ++i) {
      const int64_t seed = query.seeds[first_seed + i];
      for (int64_t z = region.z0; z < region.z0 + region.height; ++z) {
        for (int64_t x = region.x0; x < region.x0 + region.width; ++x) {
          if (may_anchor_group(test, part.threshold(), seed, x, z))
            finder.take_trace(seed, x, z, part.threshold(), sink);
        }
      }
    }
  }

  static Tiling tiling(const Query& query) {
    const double tests = kCpuPrices.part * kCpuPrices.tests_per_second;
    return {query, tests / cost_per_anchor(query, kCpuPrices)};
  }

  Tiling tiling_;
  std::vector<Cell> cells_;
};

}  // namespace slimelab::direct

SLIMELAB_PLUGIN(slimelab::direct::Cpu)
