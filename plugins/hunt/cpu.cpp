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

/// A lane takes a middle.
constexpr uint32_t kAtOnce = 2 * kLanes;
using Middles [[gnu::vector_size(4 * kAtOnce)]] = uint32_t;
using Scores [[gnu::vector_size(2 * kAtOnce)]] = int16_t;

/// The even cells of a comb.
class Points {
 public:
  Points(std::span<const Cell> cells, const Run& run, Salt salt)
      : scramble_(static_cast<uint32_t>(salt.scramble >> comb::kLowBits)) {
    for (const Cell& cell : cells) {
      const uint64_t state = run.state(cell);
      bases_[size_] = circle::circle_cell(0, state, salt).base + kHalfCircle;
      weights_[size_] = static_cast<int16_t>(cell.weight);
      dxs_[size_] = cell.dx;
      z_terms_[size_] = z_term(run.z + cell.dz);
      size_ += parity::draw_is_even(state, salt) ? 1 : 0;
    }
  }

  /// Call it first. The combs of a run differ only in their cells' offsets.
  void move_to(const Run& comb) {
    for (uint32_t i = 0; i < size_; ++i)
      offsets_[i] = (comb.root + x_term(comb.x + dxs_[i]) + z_terms_[i]) >> comb::kLowBits;
  }

  /// Calls visit(bin, scores) with the weights in each bin and the next.
  template <class Visit>
  void score(const Middles& middles, Visit visit) const {
    Scores below[kBins + 2] = {};
    for (uint32_t i = 0; i < size_; ++i) {
      const Middles point = ((middles + offsets_[i]) ^ scramble_) * comb::kStride + bases_[i];
      const Scores top = __builtin_convertvector(point >> 16, Scores);
#pragma GCC unroll 9
      for (uint32_t bin = 1; bin < kBins; ++bin) {
        const auto end = static_cast<int16_t>(INT16_MIN + bin * 65'536 / kBins);
        below[bin] = top < end ? below[bin] + weights_[i] : below[bin];
      }
      below[kBins] += weights_[i];
    }
    below[kBins + 1] = below[kBins] + below[1];
    for (uint32_t bin = 0; bin < kBins; ++bin) visit(bin, below[bin + 2] - below[bin]);
  }

 private:
  static constexpr uint32_t kHalfCircle = 1U << 31;  // as points are compared with a sign

  uint32_t scramble_, size_ = 0;
  uint32_t offsets_[kMostWeighed], bases_[kMostWeighed], dxs_[kMostWeighed];
  uint64_t z_terms_[kMostWeighed];
  int16_t weights_[kMostWeighed];
};

float heat_from(const Points& points, uint32_t first, const Gauge& gauge) {
  Middles middles;
  for (uint32_t lane = 0; lane < kAtOnce; ++lane) middles[lane] = gauge.middle(first + lane);
  float heats[kAtOnce] = {};
  points.score(middles, [&](uint32_t /*bin*/, const Scores& scores) {
    for (uint32_t lane = 0; lane < kAtOnce; ++lane) heats[lane] += gauge.heat_of(scores[lane]);
  });
  return std::reduce(heats, heats + kAtOnce);
}

Heat measure_run(std::span<const Cell> cells, const Run& run, const Gauge& gauge) {
  Points points(cells, run, gauge.salt);
  Heat heat;
  for (uint32_t repeat = 0; repeat < run.repeats; ++repeat) {
    points.move_to(run[repeat]);
    float sum = 0;
    for (uint32_t first = 0; first < gauge.middles; first += kAtOnce)
      sum += heat_from(points, first, gauge);
    heat.add(repeat, sum);
  }
  return heat;
}

void sift_comb(std::span<const Cell> cells, const Comb& comb, const Sifting& sifting,
               std::vector<Hit>& groups) {
  Points points(cells, run_of(comb), sifting.salt);
  points.move_to(run_of(comb));
  const auto keep = [&](const Hit& group) { groups.push_back(group); };
  for (uint32_t first = 0; first < comb::kMiddles; first += kAtOnce) {
    Middles middles;
    for (uint32_t lane = 0; lane < kAtOnce; ++lane)
      middles[lane] = Sifting::middle_of(comb, first + lane);
    points.score(middles, [&](uint32_t bin, const Scores& scores) {
      int16_t most = 0;
      for (uint32_t lane = 0; lane < kAtOnce; ++lane) most = std::max<int16_t>(most, scores[lane]);
      for (uint32_t lane = 0; most >= sifting.least_density && lane < kAtOnce; ++lane) {
        for (uint32_t lap = 0; scores[lane] >= sifting.least_density && lap < Sifting::kLaps; ++lap)
          sifting.try_lap(comb, first + lane, bin, lap, keep);
      }
    });
  }
}

}  // namespace slimelab::hunt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::hunt {

HWY_EXPORT(rank_anchor);
HWY_EXPORT(measure_run);
HWY_EXPORT(sift_comb);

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

  std::vector<Hit> sift(std::span<const Comb> combs, const Sifting& sifting) override {
    std::vector<Hit> groups;
    for (const Comb& comb : combs)
      HWY_DYNAMIC_DISPATCH(sift_comb)(hunt.outline().counted, comb, sifting, groups);
    return groups;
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
