// How much work a place's richest combs are. In some places the cells' points keep
// together, and that is a million times what chance predicts. It sizes parts, and decides no
// answer.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "slimelab/comb/comb.hpp"

namespace slimelab::arc {

/// Of a sample of roots, that with the most weight on even cells.
inline int64_t richest_root(const Query& query, int64_t x, int64_t z) {
  constexpr uint32_t kSample = 512, kSpread = 162'013;
  std::pair<int32_t, int64_t> best{INT32_MIN, 0};
  for (uint32_t i = 0; i < kSample; ++i) {
    const int64_t root = i * kSpread % comb::kRoots;
    int32_t weight = 0;
    for (const Cell& cell : query.stencil().cells)
      weight += cell.weight *
                parity::draw_is_even(chunk_state(root, x + cell.dx, z + cell.dz), query.salt());
    best = std::max(best, {weight, root});
  }
  return best.second;
}

/// What a comb of that root has to follow up, in hits, if the scores of a sample of its seeds were
/// normal. A window's bound is higher than a score by half the mean, and costs about four hits.
inline double rich_work(const Query& query, double steps, int64_t x, int64_t z) {
  constexpr uint32_t kSample = 256, kSpread = 663'608'943;
  const int64_t root = richest_root(query, x, z);
  double mean = 0;
  double squares = 0;
  for (uint32_t i = 0; i < kSample; ++i) {
    const int64_t seed = root + int64_t{i * kSpread % comb::kSteps} * comb::kRoots;
    const double score = score_at(view_of(query.stencil().cells), seed, x, z, query.salt());
    mean += score / kSample;
    squares += score * score / kSample;
  }
  const double deviation = std::sqrt(std::max(squares - mean * mean, 1e-9));
  const auto chance = [&](double shift) {
    return std::erfc((query.stencil().threshold - mean - shift) / deviation / std::numbers::sqrt2) /
           2;
  };
  return steps * chance(0) +
         4 * std::min<double>(steps, comb::kQuarter * comb::kWindows) * chance(std::abs(mean) / 2);
}

/// The highest at the middle of the region and at two of its corners.
inline double rich_work(const Query& query, double steps) {
  const auto [x, z, width, height] = query.region;
  const double middle = rich_work(query, steps, x + width / 2, z + height / 2);
  if (area(query.region) == 1) return middle;
  return std::max({middle, rich_work(query, steps, x, z),
                   rich_work(query, steps, x + width - 1, z + height - 1)});
}

}  // namespace slimelab::arc
