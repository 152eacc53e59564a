#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hunt/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <cstring>
#include <numeric>
#include <optional>

#include "hunt/hunt.hpp"
#include "slimelab/comb/cpu_team.hpp"
#include "slimelab/plugin.hpp"

HWY_BEFORE_NAMESPACE();
namespace slimelab::hunt::HWY_NAMESPACE {

using parity::Counts;
using parity::kWords;
using parity::Reading;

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

/// The even cells of a comb.
struct Points {
  uint32_t size = 0;
  uint32_t offsets[kMostWeighed], bases[kMostWeighed];
  int16_t weights[kMostWeighed];
};

/// A lane takes a middle. It sums the weights below the end of each bin.
float heat_from(const Points& points, uint32_t first, const Gauge& gauge) {
  constexpr uint32_t kMiddles = 2 * kLanes;
  using Middles [[gnu::vector_size(4 * kMiddles)]] = uint32_t;
  using Sums [[gnu::vector_size(2 * kMiddles)]] = int16_t;
  const auto scramble = static_cast<uint32_t>(gauge.salt.scramble >> comb::kLowBits);
  Middles middles;
  for (uint32_t lane = 0; lane < kMiddles; ++lane) middles[lane] = gauge.middle(first + lane);
  Sums below[kBins + 2] = {};
  for (uint32_t i = 0; i < points.size; ++i) {
    const Middles point =
        ((middles + points.offsets[i]) ^ scramble) * comb::kStride + points.bases[i];
    const Sums top = __builtin_convertvector(point >> 16, Sums);
#pragma GCC unroll 9
    for (uint32_t bin = 1; bin < kBins; ++bin) {
      const auto end = static_cast<int16_t>(INT16_MIN + bin * 65'536 / kBins);
      below[bin] = top < end ? below[bin] + points.weights[i] : below[bin];
    }
    below[kBins] += points.weights[i];
  }
  below[kBins + 1] = below[kBins] + below[1];
  float heats[kMiddles] = {};
  for (uint32_t bin = 0; bin < kBins; ++bin) {
    const Sums scores = below[bin + 2] - below[bin];
    for (uint32_t lane = 0; lane < kMiddles; ++lane) heats[lane] += gauge.heat_of(scores[lane]);
  }
  return std::reduce(heats, heats + kMiddles);
}

/// The combs of a run differ only in their cells' offsets.
Heat measure_run(std::span<const Cell> cells, const Run& run, const Gauge& gauge) {
  Points points;
  uint32_t dxs[kMostWeighed];
  uint64_t z_terms[kMostWeighed];
  for (const Cell& cell : cells) {
    const uint64_t state = run.state(cell);
    points.bases[points.size] = circle::circle_cell(0, state, gauge.salt).base;
    points.weights[points.size] = static_cast<int16_t>(cell.weight);
    dxs[points.size] = cell.dx;
    z_terms[points.size] = z_term(run.z + cell.dz);
    points.size += parity::draw_is_even(state, gauge.salt) ? 1 : 0;
  }
  Heat heat;
  for (uint32_t repeat = 0; repeat < run.repeats; ++repeat) {
    const Run comb = run[repeat];
    for (uint32_t i = 0; i < points.size; ++i)
      points.offsets[i] = (comb.root + x_term(comb.x + dxs[i]) + z_terms[i]) >> comb::kLowBits;
    float sum = 0;
    for (uint32_t first = 0; first < gauge.middles; first += 2 * kLanes)
      sum += heat_from(points, first, gauge);
    heat.add(repeat, sum);
  }
  return heat;
}

}  // namespace slimelab::hunt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::hunt {

HWY_EXPORT(rank_anchor);
HWY_EXPORT(measure_run);

struct Core : Device {
  const Hunt& hunt;
  const uint32_t* parities;
  Salt salt;

  Core(const Hunt& its_hunt, const uint32_t* its_parities, Salt its_salt)
      : hunt(its_hunt), parities(its_parities), salt(its_salt) {}

  std::vector<Class> rank(std::span<const Anchor> anchors, uint32_t least, uint32_t most) override {
    const std::vector<Cell>& cells = hunt.outline().counted;
    std::vector<Class> found;
    std::vector<parity::Reading> readings(cells.size());
    for (const Anchor& anchor : anchors) {
      const size_t before = found.size();
      std::ranges::transform(cells, readings.begin(), [&](const Cell& cell) {
        return parity::reading_of(cell, anchor.x, anchor.z);
      });
      HWY_DYNAMIC_DISPATCH(rank_anchor)(parities, readings, anchor, least, found);
      if (found.size() <= before + most) continue;
      const auto own = std::span(found).subspan(before);
      std::ranges::nth_element(own, own.begin() + most, std::greater(), &Class::count);
      found.resize(before + most);
    }
    return found;
  }

  std::vector<Heat> measure(std::span<const Run> runs, const Gauge& gauge) override {
    std::vector<Heat> heats;
    for (const Run& run : runs)
      heats.push_back(HWY_DYNAMIC_DISPATCH(measure_run)(hunt.outline().weighed, run, gauge));
    return heats;
  }

  std::vector<Hit> solve(std::span<const Comb> combs, const Wanted& wanted) override {
    std::vector<Hit> hits;
    const auto keep = [&](const Hit& hit) { hits.push_back(hit); };
    Taker<decltype(keep)> taker{wanted, keep};
    comb::solve_on_cpu(
        hunt.stencil(), salt, [&](uint64_t index) { return combs[index]; }, combs.size(), taker);
    return hits;
  }
};

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description("400"); }

  static Plan plan(const Query& query, const Options& options) {
    return Hunt(query, options, kCpuPrices).plan();
  }

  void prepare(const Query& query, const Options& options) {
    hunt_.emplace(query, options, kCpuPrices).prepare();
    parities_ = parity::parity_table(query.salt());
    comb::SaltTables::of(comb::without_sign(query.salt()));
    Core core(hunt_.value(), parities_.data(), query.salt());
    hunt_->heed_pace_of(core);
  }

  void run(const Query& query, const Part& part, Sink& sink) const {
    Core core(hunt_.value(), parities_.data(), query.salt());
    core.hunt.run(part, core, sink);
  }

 private:
  std::vector<uint32_t> parities_;
  std::optional<Hunt> hunt_;
};

}  // namespace slimelab::hunt

SLIMELAB_PLUGIN(slimelab::hunt::Cpu)
#endif
