#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hunt/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <cstring>
#include <optional>

#include "hunt/hunt.hpp"
#include "slimelab/comb/cpu_team.hpp"
#include "slimelab/plugin.hpp"

HWY_BEFORE_NAMESPACE();
namespace slimelab::hunt::HWY_NAMESPACE {

constexpr uint32_t kLanes = std::clamp(HWY_MAX_BYTES / 4, 4, 16);
using Bits [[gnu::vector_size(4 * kLanes)]] = uint32_t;

void rank_anchor(const uint32_t* table, std::span<const Reading> readings, Anchor anchor,
                 uint32_t least, std::vector<Class>& found) {
  for (uint32_t first = 0; first < kWords; first += kLanes) {
    const Counts<Bits> counts(readings.size(), [&](uint32_t cell, Bits& bits) {
      const auto& [step, rotation, flipped] = readings[cell];
      std::memcpy(&bits, table + first + step, sizeof bits);
      bits = (bits >> rotation | bits << (-rotation % 32)) ^ flipped;
    });
    counts.for_each_reaching(least, [&](uint32_t word, uint32_t above, uint32_t count) {
      found.push_back({anchor, first + word + above, count});
    });
  }
}

}  // namespace slimelab::hunt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::hunt {

HWY_EXPORT(rank_anchor);

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description("400"); }

  static Plan plan(const Query& query, const Options& options) {
    return Hunt(query, options, kCpuPrices).plan();
  }

  void prepare(const Query& query, const Options& options) {
    hunt_.emplace(query, options, kCpuPrices);
    table_ = parity_table(query.salt());
    comb::SaltTables::of(comb::without_sign(query.salt()));
  }

  void run(const Query& query, const Part& part, Sink& sink) const {
    const auto solve = [&](std::span<const Comb> combs, int32_t threshold) {
      std::vector<Hit> hits;
      const auto keep = [&](const Hit& hit) { hits.push_back(hit); };
      Improvements<decltype(keep)> taker{threshold, keep};
      comb::solve_on_cpu(
          query.stencil(), query.salt(), [&](uint64_t index) { return combs[index]; }, combs.size(),
          taker);
      return hits;
    };
    hunt_->run(part, std::bind_front(&Cpu::rank, this), solve, sink);
  }

 private:
  std::vector<Class> rank(std::span<const Anchor> anchors, uint32_t least) const {
    std::vector<Class> found;
    std::vector<Reading> readings(hunt_->cells().size());
    for (const Anchor& anchor : anchors) {
      if (found.size() > kMostClasses) break;
      std::ranges::transform(hunt_->cells(), readings.begin(), [&](const Cell& cell) {
        return reading_of(cell, anchor.x, anchor.z);
      });
      HWY_DYNAMIC_DISPATCH(rank_anchor)(table_.data(), readings, anchor, least, found);
    }
    return found;
  }

  std::vector<uint32_t> table_;
  std::optional<Hunt> hunt_;
};

}  // namespace slimelab::hunt

SLIMELAB_PLUGIN(slimelab::hunt::Cpu)
#endif
