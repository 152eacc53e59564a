// No method solves for groups, but a large one needs a dense patch. So a hunt for groups takes the
// hottest combs of such a patch, and fills the groups wherever it is dense.
#pragma once

#include <algorithm>

#include "hunt/heat.hpp"
#include "slimelab/query.hpp"

namespace slimelab::hunt {

inline constexpr int32_t kHalfWidth = 3, kHalfHeight = 5;

/// An oval, as hot rows give groups that are long from north to south. Its anchor is the middle of
/// its west edge, where a group's own may well be.
inline Stencil dense_patch() {
  Stencil oval{2 * kHalfWidth + 1, 2 * kHalfHeight + 1, {}, 1};
  for (int32_t z = -kHalfHeight; z <= kHalfHeight; ++z) {
    for (int32_t x = -kHalfWidth; x <= kHalfWidth; ++x) {
      if (9 * x * x + 4 * z * z <= 132) oval.cells.push_back({x + kHalfWidth, z, 1});
    }
  }
  return oval;
}

/// Fills the groups in the middle of a square of chunks. One that leaves the square is dropped.
class Patch {
 public:
  /// Around a hit of dense_patch().
  SLIMELAB_HD Patch(int64_t seed, int32_t x, int32_t z, Salt salt)
      : seed_(seed), x0_(x + kHalfWidth - kSide / 2), z0_(z - kSide / 2), salt_(salt) {}

  /// Its score is 0 if there is none.
  SLIMELAB_HD Hit largest_group() {
    Hit largest{};
    for (int32_t side = 0; side <= 4; ++side) {
      if (!fill(beside(kSide / 2 * kSide + kSide / 2, side)) || size_ <= largest.score) continue;
      int32_t first = places_[0];
      for (int32_t i = 1; i < size_; ++i) first = std::min<int32_t>(first, places_[i]);
      largest = {seed_, x0_ + first / kSide, z0_ + first % kSide, size_, 0};
    }
    return largest;
  }

 private:
  static constexpr int32_t kSide = 32, kMostChunks = 128;

  /// The side 4 is the place itself.
  SLIMELAB_HD static int32_t beside(int32_t place, int32_t side) {
    return side == 4 ? place : place + (side % 2 == 0 ? -1 : 1) * (side < 2 ? 1 : kSide);
  }

  SLIMELAB_HD bool fill(int32_t start) {
    size_ = 0;
    visit(start);
    for (int32_t next = 0; next < size_; ++next) {
      for (int32_t side = 0; side < 4; ++side) visit(beside(places_[next], side));
    }
    return is_whole_;
  }

  SLIMELAB_HD void visit(int32_t place) {
    const int32_t x = place / kSide;
    const int32_t z = place % kSide;
    if ((seen_[x] >> z & 1) != 0) return;
    seen_[x] |= 1U << z;
    if (!is_slime(seed_, x0_ + x, z0_ + z, salt_)) return;
    is_whole_ &= std::min(x, z) > 0 && std::max(x, z) < kSide - 1 && size_ < kMostChunks;
    if (is_whole_) places_[size_++] = static_cast<int16_t>(place);
  }

  int64_t seed_;
  int32_t x0_, z0_;
  Salt salt_;
  bool is_whole_ = true;  ///< once a group has left the square, no later one is
  int32_t size_ = 0;
  uint32_t seen_[kSide] = {};
  int16_t places_[kMostChunks];
};

/// A device *sifts* a comb: it counts the patch of each middle in all bins, as it does for heat,
/// and fills the groups around those that are dense enough.
struct Sifting {
  /// Each top turns the points by 4% of the circle. A *lap* of 25 turns them by 0.4%, which changes
  /// a chunk or so, and that may join two groups. So many laps cover a bin.
  static constexpr uint32_t kLaps = 32, kTopsInLap = 25, kTurnsOfTop = 329;
  static constexpr uint32_t kTurnsOfLap = kTopsInLap * kTurnsOfTop - comb::kTops;
  static_assert(comb::kMiddles * comb::kStride == kTurnsOfTop * comb::kTurn);

  int32_t least_density, least_size;
  Region region;
  Salt salt;

  /// What CircleCell::point() takes for a step, if the cell is of the comb's root.
  SLIMELAB_HD static uint32_t middle_of(const Comb& comb, uint32_t step) {
    return static_cast<uint32_t>(comb.first_seed >> comb::kLowBits) + step;
  }

  /// The step with the same middle whose top turns `bin` and the next onto the arc.
  SLIMELAB_HD uint32_t turned(const Comb& comb, uint32_t step, uint32_t bin, uint32_t lap) const {
    const uint32_t to_arc = (salt.is_negative() ? bin : kBins - bin) * comb::kTops / kBins;
    const uint32_t laps = comb.steps / comb::kMiddles / kTopsInLap;  // few in a short range
    const uint32_t first_turn = to_arc - (laps < kLaps ? laps : kLaps) * kTurnsOfLap / 2;
    const uint32_t first_top = (first_turn + kTurnsOfTop / 2) % comb::kTops / kTurnsOfTop;
    return step + (first_top + lap * kTopsInLap) * comb::kMiddles;
  }

  /// For a step whose patch is dense in `bin` and the next.
  template <class Report>
  SLIMELAB_HD void try_lap(const Comb& comb, uint32_t step, uint32_t bin, uint32_t lap,
                           Report report) const {
    step = turned(comb, step, bin, lap);
    if (!comb.has(step)) return;
    const Hit group = Patch(comb.seed(step), comb.x, comb.z, salt).largest_group();
    if (group.score >= least_size && contains(region, group.x, group.z)) report(group);
  }
};

}  // namespace slimelab::hunt
