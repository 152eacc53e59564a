// Rows from hits, and the orders that answers come in.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "game/regions.hpp"
#include "slimelab/lab/row.hpp"

namespace slimelab::host {

inline uint16_t block_in_chunk(int64_t x, int64_t z) {
  return static_cast<uint16_t>((x & 15) * 16 + (z & 15));
}

inline constexpr int64_t kLongestShape = 256;

/// Row::stencil for a shape with that bounding box.
inline uint16_t stencil_for_box(int64_t width, int64_t height) {
  return static_cast<uint16_t>(kLongestShape * (width - 1) + height - 1);
}

inline Row row_of(const Hit& hit) {
  return {hit.seed, hit.x, hit.z, hit.score, static_cast<uint16_t>(hit.stencil)};
}

inline std::vector<Row> rows_of(std::span<const Hit> hits) {
  std::vector<Row> rows(hits.size());
  std::ranges::transform(hits, rows.begin(), row_of);
  return rows;
}

/// Whether one row comes before another.
struct Ranking {
  enum class By { kSeed, kDistance, kMost, kFewest };
  By by = By::kSeed;
  Point center{};
  bool per_seed = false;     ///< the rows of a lower seed come first
  bool is_frontier = false;  ///< nearer rows come first, whatever they score

  /// Of the rows by themselves, however the answer lists them.
  Ranking by_merit() const { return {by == By::kSeed ? By::kDistance : by, center}; }

  bool outscores(const Row& a, const Row& b) const {
    return by == By::kMost ? a.score > b.score : a.score < b.score;
  }

  __int128 distance_squared(const Row& row) const {
    const __int128 dx = row.x - center.x;
    const __int128 dz = row.z - center.z;
    return dx * dx + dz * dz;
  }

  bool operator()(const Row& a, const Row& b) const {
    if (by == By::kSeed) {
      return std::tie(a.seed, a.x, a.z, a.stencil) < std::tie(b.seed, b.x, b.z, b.stencil);
    }
    if (per_seed && a.seed != b.seed) return a.seed < b.seed;
    if (is_frontier && distance_squared(a) != distance_squared(b))
      return distance_squared(a) < distance_squared(b);
    if (by != By::kDistance && a.score != b.score) return outscores(a, b);
    return std::tuple(distance_squared(a), a.x, a.z, a.seed, a.stencil) <
           std::tuple(distance_squared(b), b.x, b.z, b.seed, b.stencil);
  }
};

}  // namespace slimelab::host
