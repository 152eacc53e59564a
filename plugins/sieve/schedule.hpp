// How a query's patches and its redraw pass are shared out among parts.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "sieve/cost.hpp"
#include "sieve/patches.hpp"
#include "slimelab/tiling.hpp"

namespace slimelab::sieve {

inline Description description() {
  return {.name = "sieve",
          .version = "1.1",
          .summary = "rules out residue classes by parity, then visits their repeats",
          .features = kCount | kCountBy | kSalt};
}

/// A part's work: some patches and some rows of the redraw pass, for each of some seeds.
struct Piece {
  uint64_t first_seed, seed_count;
  uint64_t first_patch, patch_count;
  int64_t first_row, end_row;

  /// It can be cut into this many slices: by seed or by patch, whichever it has more of.
  uint64_t slices() const { return std::max(seed_count, patch_count); }

  /// Slices `first` up to `end`, with their share of the redraw pass.
  Piece slice(uint64_t first, uint64_t end) const {
    if (seed_count >= patch_count) {
      return {first_seed + first, end - first, first_patch, patch_count, first_row, end_row};
    }
    const auto row_of = [&](__uint128_t patch) {
      return first_row + static_cast<int64_t>(patch * (end_row - first_row) / patch_count);
    };
    return {first_seed, seed_count, first_patch + first, end - first, row_of(first), row_of(end)};
  }
};

class Schedule {
 public:
  Schedule() = default;

  Schedule(const Query& query, const Device& device)
      : patches_(query.region),
        seeds_(query.seeds.size()),
        redraw_rows_(query.region.height + query.stencil().height - 1) {
    patches_.z.set_patch(device.patch_rows);
    const Box box(query.stencil(), query.salt());
    const double per_seed = Cost(query, patches_, device).of_a_seed();
    seconds_ = per_seed * static_cast<double>(seeds_);
    const double anchors =
        anchors_per_part(query, area(query.region) * device.prices.part / per_seed);
    cut(std::min(anchors / area(query.region), static_cast<double>(seeds_)), box, device);
  }

  const Patches& patches() const { return patches_; }
  double seconds() const { return seconds_; }
  double seconds(const Piece& piece) const {
    return seconds_ * piece.seed_count / seeds_ * piece.patch_count / patches_.size();
  }
  uint64_t parts() const { return count_parts(slices_, ceil_div(seeds_, seeds_per_part_)); }

  Piece operator[](uint64_t part) const {
    const uint64_t first_seed = part / slices_ * seeds_per_part_;
    const uint64_t slice = part % slices_;
    const uint64_t first_patch = start_of(slice, patches_.size());
    return {.first_seed = first_seed,
            .seed_count = std::min(seeds_per_part_, seeds_ - first_seed),
            .first_patch = first_patch,
            .patch_count = start_of(slice + 1, patches_.size()) - first_patch,
            .first_row = static_cast<int64_t>(start_of(slice, redraw_rows_)),
            .end_row = static_cast<int64_t>(start_of(slice + 1, redraw_rows_))};
  }

 private:
  /// Makes parts that each hold the work of `seeds` seeds, which is often a fraction.
  void cut(double seeds, const Box& box, const Device& device) {
    const double lines = seeds * static_cast<double>(patches_.size()) * patches_.x.words();
    // A patch fills width - 1 lines before it can compare any, so it should not be too short.
    const double shortest = std::min(lines / 8, 4.0 * (box.width - 1));
    patches_.x.set_patch(
        std::clamp<double>(std::max(lines / device.patches, shortest), 1, kStride));

    const auto most_seeds = static_cast<uint64_t>(std::clamp(seeds, 1.0, 0x1p30));
    seeds_per_part_ = ceil_div(seeds_, ceil_div(seeds_, most_seeds));
    slices_ = std::clamp(std::round(1 / seeds), 1.0, static_cast<double>(patches_.size()));
  }

  uint64_t start_of(uint64_t slice, uint64_t whole) const {
    return slice * (whole / slices_) + std::min(slice, whole % slices_);
  }

  Patches patches_;
  uint64_t seeds_ = 0, redraw_rows_ = 0;
  uint64_t seeds_per_part_ = 1, slices_ = 1;  // one of them is 1
  double seconds_ = 0;
};

}  // namespace slimelab::sieve
