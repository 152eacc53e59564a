// The combs of a query, and its parts.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "arc/heat.hpp"
#include "arc/prices.hpp"
#include "arc/root_sieve.hpp"
#include "slimelab/comb/cost.hpp"
#include "slimelab/scanner.hpp"
#include "slimelab/tiling.hpp"

namespace slimelab::arc {

using namespace comb;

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
  const uint64_t* listed = nullptr;  ///< if only these are wanted

  SLIMELAB_HD Comb operator()(uint64_t piece) const {
    if (listed != nullptr) piece = listed[piece];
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
    if (static_cast<double>(per_anchor_) * area(region_) > 0x1p62)
      throw Declined("the query has more than 2^62 roots and anchors");
    combs_ = per_anchor_ * region_.width * region_.height;

    const double steps = 1.0 * query.seeds.size() / per_anchor_;
    const CombCost usual = comb_cost(prices.solving, query, steps);
    const CombCost most = longest > 2 * steps ? comb_cost(prices.solving, query, longest) : usual;
    const double rich_comb =
        longest > kLongComb
            ? rich_work(query, longest) * query.stencil().cells.size() * prices.rich_cell
            : 0;
    cut_into_pieces(most, rich_comb, longest, prices);
    comb_seconds_ = piece_of(usual);
    // Roots that pass come in clumps.
    const double clumped = std::max(piece_of(most), most.sweep / 50);
    double in_part =
        prices.part / (takes_sieve(query, usual, prices) ? 4 * comb_seconds_ : clumped);
    in_part = std::min(in_part, kLongestPart / (kRichShare * rich_comb / pieces() + 1e-30));
    if (longest > kFewSteps && !query.count_only) {  // a threshold rises only between parts
      const double hits =
          1.0 * longest / pieces() * hit_chance(query.stencil(), query.stencil().threshold);
      in_part = std::min(in_part, std::max(kHitsInPart / (hits + 1e-9), in_part / 8));
    }
    const uint64_t grain = sieves_roots_ ? kRootsInWord : 1;
    const auto wanted = static_cast<uint64_t>(std::clamp(in_part, 1.0, 0x1p62));
    in_part_ = ceil_div(ceil_div(combs_, ceil_div(combs_, wanted)), grain) * grain;
  }

  /// Whether a RootSieve goes first. Each part is then whole words of its roots.
  bool sieves_roots() const { return sieves_roots_; }

  Plan plan() const { return {ceil_div(combs_, in_part_), combs_ * comb_seconds_, setup_seconds_}; }
  double comb_seconds() const { return comb_seconds_; }

  const std::vector<RangeOfCombs>& ranges() const { return ranges_; }
  Combs combs(View<RangeOfCombs> ranges) const {
    return {ranges, per_anchor_, region_, piece_bits_};
  }

  uint64_t first_comb(uint64_t part) const { return part * in_part_; }
  uint64_t comb_count(uint64_t part) const { return std::min(in_part_, combs_ - first_comb(part)); }

 private:
  static constexpr double kHitsInPart = 2e5;
  static constexpr uint64_t kLongComb = 1 << 20;  // steps; no place makes a shorter one slow
  static constexpr double kRichShare = 0.1;       // of all combs, that take as long as a rich one
  static constexpr double kLongestPart = 0.25;    // seconds, that those may add
  static constexpr double kMostSieved = 0.2;      // the share of roots that pass

  uint32_t pieces() const { return 1U << piece_bits_; }
  double piece_of(const CombCost& cost) const { return cost.shared + cost.rest / pieces(); }

  /// One team solves a piece, and that must not take much longer than a part.
  void cut_into_pieces(const CombCost& most, double rich_comb, uint64_t steps,
                       const Prices& prices) {
    const double teams = prices.solving.teams;
    while (pieces() < std::min<uint64_t>(kQuarter, steps) &&
           (piece_of(most) > std::max(prices.part / 4 / teams, 8 * most.shared) ||
            rich_comb / pieces() * teams > kLongestPart))
      ++piece_bits_;
    combs_ = count_parts(combs_, pieces());
  }

  /// Decides on a RootSieve, and prices the combs anew if it pays.
  bool takes_sieve(const Query& query, const CombCost& cost, const Prices& prices) {
    const Stencil& stencil = query.stencil();
    const size_t cells = slime_cells(stencil).size();
    if (ranges_.size() > 1 || per_anchor_ < kRoots || pieces() > 1 || cells > RootSieve::kMostCells)
      return false;
    const double passing = chance_of_slime_cells(stencil, stencil.threshold, kMayBeSlime);
    if (passing > kMostSieved) return false;
    comb_seconds_ += cells * prices.sieved_word / kRootsInWord - (1 - passing) * cost.loading;
    return sieves_roots_ = true;
  }

  Region region_{};
  double setup_seconds_ = 0;
  std::vector<RangeOfCombs> ranges_;
  uint64_t per_anchor_ = 0, combs_ = 0, in_part_ = 1;
  uint32_t piece_bits_ = 0;
  bool sieves_roots_ = false;
  double comb_seconds_ = 0;  ///< of a piece
};

}  // namespace slimelab::arc
