// The plain way to cut a query into parts: by map tile, with several seeds in a part when the
// region is small.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "slimelab/chance.hpp"
#include "slimelab/query.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab {

/// `first * second` as a number of parts. Declines a query that has too many.
inline uint64_t count_parts(uint64_t first, uint64_t second) {
  uint64_t parts = 0;
  if (__builtin_mul_overflow(first, second, &parts) || parts > uint64_t{1} << 62) {
    throw Declined("the search is too large for this method");
  }
  return parts;
}

/// At most `anchors`, and fewer where a part of that size would list more than `hits` hits.
inline double anchors_per_part(const Query& query, double anchors, double hits = 1e6) {
  if (query.count_only) return anchors;
  return std::min(anchors, hits * query.anchors() / std::max(expected_hits(query), 1.0));
}

/// One part: a rectangle of anchors for each of `seed_count` seeds, from index `first_seed` on.
struct Piece {
  uint64_t first_seed;
  uint64_t seed_count;
  Region region;
};

class Tiling {
 public:
  Tiling() = default;

  /// Pieces of up to `anchors` anchors, as square and as equal as the region allows. Their sides
  /// are multiples of `grain`, but for the last in each direction, and at most 2^30.
  Tiling(const Query& query, double anchors, int64_t grain = 1)
      : region_(query.region), seeds_(query.seeds.size()) {
    const auto side = [grain](double wanted, int64_t whole) {
      const auto grains = static_cast<int64_t>(std::min(wanted, 0x1p30)) / grain;
      const int64_t pieces = ceil_div(whole, std::max<int64_t>(grains, 1) * grain);
      return std::min(ceil_div(whole, pieces * grain) * grain, whole);
    };
    width_ = side(std::max(std::sqrt(anchors), anchors / region_.height), region_.width);
    height_ = side(anchors / width_, region_.height);
    const double padded = static_cast<double>(std::max(width_, grain)) * std::max(height_, grain);
    seeds_per_piece_ = static_cast<uint64_t>(std::clamp(anchors / padded, 1.0, 0x1p30));
    columns_ = ceil_div(region_.width, width_);
    tiles_ = count_parts(columns_, ceil_div(region_.height, height_));
  }

  uint64_t parts() const { return count_parts(tiles_, ceil_div(seeds_, seeds_per_piece_)); }

  Piece operator[](uint64_t part) const {
    const uint64_t first_seed = part / tiles_ * seeds_per_piece_;
    const int64_t x = static_cast<int64_t>(part % tiles_ % columns_) * width_;
    const int64_t z = static_cast<int64_t>(part % tiles_ / columns_) * height_;
    return {first_seed,
            std::min(seeds_per_piece_, seeds_ - first_seed),
            {region_.x0 + x, region_.z0 + z, std::min(width_, region_.width - x),
             std::min(height_, region_.height - z)}};
  }

 private:
  Region region_{};
  uint64_t seeds_ = 0, seeds_per_piece_ = 1;
  int64_t width_ = 1, height_ = 1;
  uint64_t columns_ = 1, tiles_ = 1;
};

}  // namespace slimelab
