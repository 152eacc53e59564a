// The combs of a query, and its parts.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "arc/prices.hpp"
#include "slimelab/comb/cost.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::arc {

using namespace comb;

inline Description description() {
  return {.name = "arc",
          .version = "1",
          .summary = "solves for the seeds that put most weight on the slime arc; any stencil",
          .features = kCount | kCountBy | kSalt};
}

/// A range of seeds, with the number of combs in those before it.
struct RangeOfCombs {
  SeedRange seeds;
  uint64_t first_comb;
};

/// The pieces of the combs, of one anchor after another.
struct Combs {
  View<RangeOfCombs> ranges;
  uint64_t per_anchor;
  Region region;
  uint32_t piece_bits;

  SLIMELAB_HD Comb operator()(uint64_t piece) const {
    const uint64_t index = piece >> piece_bits;
    const auto anchor = static_cast<int64_t>(index / per_anchor);
    const uint64_t comb = index % per_anchor;
    uint32_t low = 0;
    for (uint32_t count = ranges.size; count > 1; count -= count / 2) {
      if (ranges[low + count / 2].first_comb <= comb) low += count / 2;
    }
    const auto [seeds, first_comb] = ranges[low];
    Comb result = comb_of(seeds.first + static_cast<int64_t>(comb - first_comb), seeds.last,
                          region.x0 + anchor % region.width, region.z0 + anchor / region.width);
    result.pieces = 1 << piece_bits;
    result.piece = piece % result.pieces;
    return result;
  }
};

class Layout {
 public:
  Layout() = default;

  Layout(const Query& query, const Prices& prices)
      : region_(query.region), setup_seconds_(prices.setup) {
    uint64_t longest = 0;
    for (const SeedRange& range : query.seeds.ranges()) {
      const uint64_t span = static_cast<uint64_t>(range.last) - static_cast<uint64_t>(range.first);
      ranges_.push_back({range, per_anchor_});
      per_anchor_ += std::min<uint64_t>(span + 1, kRoots);
      longest = std::max(longest, span / kRoots + 1);
    }
    const double steps = 1.0 * query.seeds.size() / per_anchor_;
    const CombCost usual = comb_cost(prices.solving, query, steps);
    const CombCost most = longest > 2 * steps ? comb_cost(prices.solving, query, longest) : usual;
    const auto piece_of = [&](const CombCost& cost) {
      return cost.shared + cost.rest / (1 << piece_bits_);
    };
    while (1U << piece_bits_ < std::min<uint64_t>(kQuarter, longest) &&
           piece_of(most) > std::max(prices.part / 4 / prices.solving.teams, 8 * most.shared))
      ++piece_bits_;
    if (static_cast<double>(per_anchor_) * area(region_) * (1 << piece_bits_) > 0x1p62)
      throw Declined("the query has more than 2^62 roots and anchors");
    combs_ = per_anchor_ * region_.width * region_.height << piece_bits_;
    comb_seconds_ = piece_of(usual);

    // Roots that pass come in clumps. And a threshold rises only between parts.
    double in_part = prices.part / std::max(piece_of(most), most.sweep / 50);
    if (longest > kFewSteps && !query.count_only) {
      const double hits = 1.0 * longest / (1 << piece_bits_) *
                          hit_chance(query.stencil(), query.stencil().threshold);
      in_part = std::min(in_part, std::max(kHitsInPart / (hits + 1e-9), in_part / 8));
    }
    in_part_ = ceil_div(combs_, ceil_div(combs_, static_cast<uint64_t>(std::max(in_part, 1.0))));
  }

  Plan plan() const { return {ceil_div(combs_, in_part_), combs_ * comb_seconds_, setup_seconds_}; }
  double comb_seconds() const { return comb_seconds_; }

  const std::vector<RangeOfCombs>& ranges() const { return ranges_; }
  Combs combs(View<RangeOfCombs> ranges) const {
    return {ranges, per_anchor_, region_, piece_bits_};
  }

  uint64_t first_comb(const Part& part) const { return part.index * in_part_; }
  uint64_t comb_count(const Part& part) const {
    return std::min(in_part_, combs_ - first_comb(part));
  }

 private:
  static constexpr double kHitsInPart = 2e5;

  Region region_{};
  double setup_seconds_ = 0;
  std::vector<RangeOfCombs> ranges_;
  uint64_t per_anchor_ = 0, combs_ = 0, in_part_ = 1;
  uint32_t piece_bits_ = 0;
  double comb_seconds_ = 0;  ///< of a piece
};

}  // namespace slimelab::arc
