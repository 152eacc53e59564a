// No method solves for groups, but a large one needs a dense patch. So a hunt for groups solves for
// a disc, and measures the groups in each of its hits.
#pragma once

#include <algorithm>
#include <bitset>
#include <vector>

#include "slimelab/query.hpp"

namespace slimelab::hunt {

inline constexpr int32_t kRadius = 4;

/// Its anchor is the middle of its west edge, where a group's own may well be.
inline Stencil dense_patch() {
  Stencil disc{2 * kRadius + 1, 2 * kRadius + 1, {}, 1};
  for (int32_t z = -kRadius; z <= kRadius; ++z) {
    for (int32_t x = -kRadius; x <= kRadius; ++x) {
      if (x * x + z * z <= kRadius * (kRadius + 1)) disc.cells.push_back({x + kRadius, z, 1});
    }
  }
  return disc;
}

/// Fills groups in a square around a hit of dense_patch(). One that leaves the square is dropped.
class Patch {
 public:
  Patch(const Query& query, const Hit& hit)
      : query_(query), seed_(hit.seed), x0_(hit.x + kRadius - kSide / 2), z0_(hit.z - kSide / 2) {}

  /// Adds those that touch the middle, and reach the threshold.
  void add_groups(int32_t threshold, std::vector<Hit>& groups) {
    for (const int32_t step : {0, -1, 1, -kSide, kSide}) {
      if (!fill(kSide / 2 * kSide + kSide / 2 + step) || size_ < threshold) continue;
      const int32_t first = *std::min_element(places_, places_ + size_);
      const int32_t x = x0_ + first / kSide;
      const int32_t z = z0_ + first % kSide;
      if (contains(query_.region, x, z)) groups.push_back({seed_, x, z, size_, 0});
    }
  }

 private:
  static constexpr int32_t kSide = 48;

  bool fill(int32_t start) {
    size_ = 0;
    bool is_inside = visit(start);
    for (int32_t next = 0; next < size_; ++next) {
      for (const int32_t step : {-1, 1, -kSide, kSide}) is_inside &= visit(places_[next] + step);
    }
    return is_inside;
  }

  /// Returns false for a slime chunk on the square's edge.
  bool visit(int32_t place) {
    const int32_t x = place / kSide;
    const int32_t z = place % kSide;
    if (seen_[place] || !is_slime(seed_, x0_ + x, z0_ + z, query_.salt())) return true;
    if (std::min(x, z) == 0 || std::max(x, z) == kSide - 1) return false;
    seen_[place] = true;
    places_[size_++] = static_cast<int16_t>(place);
    return true;
  }

  const Query& query_;
  int64_t seed_;
  int32_t x0_, z0_;
  std::bitset<size_t{kSide} * kSide> seen_;
  int32_t size_ = 0;
  int16_t places_[kSide * kSide];
};

}  // namespace slimelab::hunt
