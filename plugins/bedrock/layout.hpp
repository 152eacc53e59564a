// The queries that the scanner takes, and their parts.
#pragma once

#include <algorithm>

#include "bedrock/bitmap.hpp"
#include "bedrock/groups.hpp"
#include "bedrock/prices.hpp"
#include "slimelab/chance.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::bedrock {

inline Description description() {
  return {.name = "bedrock",
          .version = "1",
          .summary = "Bedrock Edition: each column of chunks is a shuffled stretch of one table",
          .features = kCount | kCountBy | kBedrock | kGroups};
}

/// A part is some columns of one band. Bands start at multiples of their height.
class Layout {
 public:
  /// `band` is the most rows of a part: a power of two.
  Layout(const Query& query, int64_t band, const Prices& prices)
      : region_(drawn_for(query).region), stencil_(drawn_for(query).stencil()), band_(band) {
    const Stencil& stencil = stencil_;
    if (!query.rule().is_bedrock) throw Declined("it knows only Bedrock Edition's rule");
    if (query.seeds.size() > 1) throw Declined("it takes one seed, as all have the same chunks");
    if (std::max(stencil.width, stencil.height) > kLongestSide)
      throw Declined("the stencil is more than 128 chunks across");

    const double rows = std::min(region_.height, band_);
    const double pages = (rows + stencil.height) / kPageBits + 1;
    const double hits = rows * hit_chance(stencil, stencil.threshold);
    column_seconds_ =
        pages * kPageWords *
            (prices.word + prices.term * Terms(stencil, stencil.threshold).read(prices.together)) +
        hits * prices.scored_cell *
            (prices.hit_cells + (query.count_only ? 0 : stencil.cells.size()));
    if (query.stencil().is_for_groups())
      column_seconds_ +=
          pages * kPageWords * prices.peeling +
          rows * hit_chance(query.stencil(), query.stencil().threshold) * prices.group;
    columns_ =
        static_cast<int64_t>(std::clamp<double>(prices.part / column_seconds_, 1, region_.width));
    const double filling = std::min<int64_t>(columns_ + stencil.width, 255) * pages * prices.page;
    seconds_ = parts() * filling + bands() * (region_.width + stencil.width) * column_seconds_;
  }

  uint64_t parts() const { return bands() * across(); }
  double seconds() const { return seconds_; }
  double column_seconds() const { return column_seconds_; }
  int64_t most_rows() const { return std::min(region_.height, band_); }

  /// What bitmaps are drawn for.
  const Stencil& stencil() const { return stencil_; }

  Region operator[](uint64_t part) const {
    const int64_t x = region_.x0 + static_cast<int64_t>(part % across()) * columns_;
    const int64_t top = first_top() + static_cast<int64_t>(part / across()) * band_;
    const int64_t z = std::max(top, region_.z0);
    return {x, z, std::min(columns_, region_.x0 + region_.width - x),
            std::min(top + band_, region_.z0 + region_.height) - z};
  }

 private:
  int64_t first_top() const { return region_.z0 & -band_; }
  uint64_t bands() const { return ceil_div(region_.z0 + region_.height - first_top(), band_); }
  uint64_t across() const { return ceil_div(region_.width, columns_); }

  Region region_;
  Stencil stencil_;
  int64_t band_, columns_ = 1;
  double column_seconds_ = 0, seconds_ = 0;
};

/// Calls visit(region) for slices of so many columns.
template <class Visit>
void for_each_slice(const Region& region, int64_t columns, Visit visit) {
  for (int64_t done = 0; done < region.width; done += columns)
    visit(
        Region{region.x0 + done, region.z0, std::min(columns, region.width - done), region.height});
}

}  // namespace slimelab::bedrock
