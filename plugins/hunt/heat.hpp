// A comb's *heat* tells how rare its best scores are likely to be, for a small part of the cost of
// solving it. It is the sum of exp(slope x score) over a sample of middles, and ten turns of each.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "hunt/tiles.hpp"
#include "slimelab/comb/comb.hpp"

namespace slimelab::hunt {

using comb::Comb;

/// The circle is cut into so many bins. Two neighbours are the arc of one turn.
inline constexpr uint32_t kBins = 10;

inline constexpr uint32_t kMiddlesAtOnce = 32;
inline constexpr uint32_t kMostWeighed = 256;

/// A comb, and those with the same even cells at the next repeats to the east.
struct Run {
  int32_t x, z;
  uint32_t root;
  uint32_t repeats = 1;

  SLIMELAB_HD Run operator[](uint32_t repeat) const {
    const auto its_x = static_cast<int32_t>(x + repeat * kPeriodX);
    return {its_x, z, static_cast<uint32_t>((root + x_term(x) - x_term(its_x)) % comb::kRoots)};
  }

  SLIMELAB_HD uint64_t state(const Cell& cell) const {
    return chunk_state(root, x + cell.dx, z + cell.dz);
  }

  bool operator==(const Run&) const = default;
};

SLIMELAB_HD inline Run run_of(const Comb& comb) {
  return {comb.x, comb.z, static_cast<uint32_t>(comb.first_seed) % comb::kRoots};
}

/// Of a run's combs.
struct Heat {
  float total = 0, highest = 0;
  uint32_t hottest = 0;  ///< the repeat

  SLIMELAB_HD void add(uint32_t repeat, float heat) {
    total += heat;
    if (heat <= highest) return;
    highest = heat;
    hottest = repeat;
  }
};

/// The heaviest cells, with weights whose sums fit 16 bits.
inline std::vector<Cell> weighed_cells(const Stencil& stencil) {
  std::vector<Cell> cells = stencil.cells;
  std::ranges::stable_sort(cells, std::greater(), [](const Cell& c) { return std::abs(c.weight); });
  cells.resize(std::min<size_t>(cells.size(), kMostWeighed));
  const int32_t most = std::abs(cells[0].weight);
  for (Cell& cell : cells) cell.weight = cell.weight * 127 / most;
  return cells;
}

/// A small slope needs few middles, and a large one sees the rarest scores.
struct Sample {
  uint32_t middles;  ///< a multiple of kMiddlesAtOnce
  double slope;      ///< for each deviation that independent cells would give the score
};

/// A Sample for some cells.
class Gauge {
 public:
  Gauge(const Sample& sample, const std::vector<Cell>& cells, Salt its_salt)
      : middles(sample.middles), salt(its_salt) {
    constexpr double kEven = 0.73, kOnArc = 0.2;  // shares of a rich comb's cells
    double squares = 0;
    for (const Cell& cell : cells) {
      usual_ += static_cast<float>(kOnArc * cell.weight);
      squares += cell.weight * cell.weight;
    }
    const double deviation = std::sqrt(kEven * kOnArc * (1 - kOnArc) * squares);
    slope_ = static_cast<float>(sample.slope / deviation / std::log(2));
  }

  /// They are spread over all middles, and differ from those of a smaller sample.
  SLIMELAB_HD uint32_t middle(uint32_t index) const { return (middles + index) * 81'007; }

  /// Roughly the exponential, by the bits of a float.
  SLIMELAB_HD float heat_of(int32_t score) const {
    const float power = (static_cast<float>(score) - usual_) * slope_;
    const float bounded = power < -90 ? -90 : power > 90 ? 90 : power;
    const auto bits = static_cast<int32_t>((bounded + 127) * (1 << 23));
    float heat = 0;
    memcpy(&heat, &bits, sizeof heat);
    return heat;
  }

  uint32_t middles;
  Salt salt;

 private:
  float usual_ = 0, slope_;
};

}  // namespace slimelab::hunt
