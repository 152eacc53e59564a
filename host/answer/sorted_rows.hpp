// Any number of rows in the order of a ranking. Each call is that of Sorter.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <span>

#include "answer/sorter.hpp"
#include "query/row.hpp"

namespace slimelab::host {

// The rows of most listings fit in 64 bits, and numbers sort ten times as fast as structs.
//
//   | seed | x | z | stencil | score |     each less its least value, in as few bits as it needs
//
// So the numbers are in the order of Ranking::By::kSeed.

class RowPacking {
 public:
  /// For the true hits of a query, if they fit.
  static std::optional<RowPacking> of(const Seeds& seeds, const Region& region,
                                      std::span<const Stencil> stencils) {
    int32_t least_score = INT32_MAX;
    int32_t most_score = INT32_MIN;
    for (const Stencil& stencil : stencils) {
      if (stencil.is_for_groups()) return std::nullopt;
      least_score = std::min(least_score, std::max(stencil.threshold, stencil.lowest_score()));
      most_score = std::max(most_score, stencil.highest_score());
    }
    RowPacking packing;
    int bits = 0;
    packing.score_ = {least_score, most_score, bits};
    packing.stencil_ = {0, std::ssize(stencils) - 1, bits};
    packing.z_ = {region.z0, region.z0 + region.height - 1, bits};
    packing.x_ = {region.x0, region.x0 + region.width - 1, bits};
    packing.seed_ = {seeds.ranges().front().first, seeds.ranges().back().last, bits};
    return bits < 64 ? std::optional(packing) : std::nullopt;
  }

  uint64_t pack(const Row& row) const {
    return seed_.pack(row.seed) | x_.pack(row.x) | z_.pack(row.z) | stencil_.pack(row.stencil) |
           score_.pack(row.score);
  }

  Row unpack(uint64_t key) const {
    return {seed_.unpack(key), static_cast<int32_t>(x_.unpack(key)),
            static_cast<int32_t>(z_.unpack(key)), static_cast<int32_t>(score_.unpack(key)),
            static_cast<uint16_t>(stencil_.unpack(key))};
  }

 private:
  class Field {
   public:
    Field() = default;

    /// It lies above the `bits` that are taken, and adds its own to those.
    Field(int64_t least, int64_t most, int& bits) : least_(least), shift_(bits) {
      const auto width = static_cast<int>(std::bit_width(static_cast<uint64_t>(most) - least_));
      mask_ = width == 0 ? 0 : UINT64_MAX >> (64 - width);
      bits += width;
    }

    uint64_t pack(int64_t value) const { return (value - least_) << shift_; }
    int64_t unpack(uint64_t key) const {
      return static_cast<int64_t>(least_ + (key >> shift_ & mask_));
    }

   private:
    uint64_t least_ = 0, mask_ = 0;
    int shift_ = 0;
  };

  Field seed_, x_, z_, stencil_, score_;
};

class SortedRows {
 public:
  /// With a packing, rows rank by seed, and must be among those that it was made for.
  SortedRows(Facilities facilities, Ranking ranking,
             std::optional<RowPacking> packing = std::nullopt)
      : packing_(packing), keys_(facilities), rows_(facilities, ranking) {}

  void add(std::span<const Row> rows);
  void finish();

  size_t slices() const { return packing_ ? keys_.slices() : rows_.slices(); }
  std::vector<Row> slice(size_t index) const;
  std::vector<Row> repeats_in(size_t index) const;

 private:
  std::optional<RowPacking> packing_;
  Sorter<uint64_t, std::less<>> keys_;  ///< with a packing
  Sorter<Row, Ranking> rows_;           ///< without
};

}  // namespace slimelab::host
