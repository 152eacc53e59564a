// The one question that every scanner answers: seeds, a region of anchors, and stencils.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "slimelab/abi.h"
#include "slimelab/rule.hpp"

namespace slimelab {

using Cell = slimelab_cell;
using Hit = slimelab_hit;
using Region = slimelab_region;
using SeedRange = slimelab_seed_range;

template <class T>
SLIMELAB_HD constexpr T ceil_div(T dividend, T divisor) {
  return (dividend + divisor - 1) / divisor;
}

SLIMELAB_HD constexpr bool contains(const Region& region, int64_t x, int64_t z) {
  return x >= region.x0 && x < region.x0 + region.width && z >= region.z0 &&
         z < region.z0 + region.height;
}

constexpr double area(const Region& region) {
  return static_cast<double>(region.width) * static_cast<double>(region.height);
}

/// Elements that someone else owns, in host or device memory.
template <class T>
struct View {
  const T* data = nullptr;
  uint32_t size = 0;

  SLIMELAB_HD const T* begin() const { return data; }
  SLIMELAB_HD const T* end() const { return data + size; }
  SLIMELAB_HD const T& operator[](uint32_t index) const { return data[index]; }
};

template <class T>
View<T> view_of(const std::vector<T>& elements) {
  return {elements.data(), static_cast<uint32_t>(elements.size())};
}

struct Stencil {
  int32_t width = 0;
  int32_t height = 0;
  std::vector<Cell> cells;  ///< sorted by dz and then dx; no weight is 0
  int32_t threshold = 0;
  std::vector<int16_t> refinements{};  ///< none, or a hint: see slimelab/refinements.hpp

  int32_t highest_score() const {
    int32_t sum = 0;
    for (const Cell& cell : cells) sum += std::max(cell.weight, 0);
    return sum;
  }

  int32_t lowest_score() const {
    int32_t sum = 0;
    for (const Cell& cell : cells) sum += std::min(cell.weight, 0);
    return sum;
  }

  /// Whether a hit needs slime under every positive cell and none under a negative one.
  bool is_exact() const { return threshold == highest_score(); }

  /// In place of a stencil, for a scanner that claims kGroups: the groups of so many chunks or
  /// more.
  static Stencil for_groups(int32_t least_chunks) { return {0, 0, {}, least_chunks}; }
  bool is_for_groups() const { return width == 0 && threshold > 0; }
};

/// The exact score of one anchor.
SLIMELAB_HD inline int32_t score_at(View<Cell> cells, int64_t seed, int64_t x, int64_t z,
                                    Salt salt = {}) {
  int32_t score = 0;
  for (const Cell& cell : cells) {
    if (is_slime(seed, x + cell.dx, z + cell.dz, salt)) score += cell.weight;
  }
  return score;
}

/// Where a range starts: its first seed, and the number of seeds before it.
struct SeedRun {
  int64_t first;
  uint64_t index;
};

/// The seed with the given index, counting through all ranges from 0.
SLIMELAB_HD inline int64_t seed_at(View<SeedRun> runs, uint64_t index) {
  uint32_t low = 0;
  for (uint32_t high = runs.size; high - low > 1;) {
    const uint32_t middle = (low + high) / 2;
    (runs[middle].index <= index ? low : high) = middle;
  }
  return runs[low].first + static_cast<int64_t>(index - runs[low].index);
}

/// What decides, beside the seed, whether a chunk is a slime chunk.
struct Rule {
  int32_t salt = kDefaultSalt;  ///< of Java Edition
  bool is_bedrock = false;

  bool operator==(const Rule&) const = default;
  bool is_default() const { return *this == Rule{}; }

  /// That which a scanner needs for it.
  uint64_t feature() const {
    return is_bedrock ? SLIMELAB_FEATURE_BEDROCK : is_default() ? 0 : SLIMELAB_FEATURE_SALT;
  }
};

/// Ascending, disjoint ranges of seeds that can be indexed like one list. Copies share the ranges.
class Seeds {
 public:
  Seeds() : Seeds(std::vector<SeedRange>()) {}
  explicit Seeds(int64_t seed) : Seeds(std::vector<SeedRange>{{seed, seed}}) {}
  explicit Seeds(std::vector<SeedRange> ranges) {
    auto lists = std::make_shared<Lists>();
    lists->runs.reserve(ranges.size());
    for (const SeedRange& range : ranges) {
      lists->runs.push_back({range.first, size_});
      size_ += static_cast<uint64_t>(range.last) - static_cast<uint64_t>(range.first) + 1;
    }
    lists->ranges = std::move(ranges);
    lists_ = std::move(lists);
  }

  // It has no moves, which would leave it without lists.
  Seeds(const Seeds&) = default;
  Seeds& operator=(const Seeds&) = default;

  /// The same seeds in the worlds of another rule.
  Seeds under(Rule rule) const {
    Seeds seeds = *this;
    seeds.rule_ = rule;
    return seeds;
  }
  Rule rule() const { return rule_; }

  uint64_t size() const { return size_; }
  int64_t operator[](uint64_t index) const {
    const bool are_single = size_ == runs().size() && index < size_;
    return are_single ? runs()[index].first : seed_at(view_of(runs()), index);
  }
  const std::vector<SeedRange>& ranges() const { return lists_->ranges; }
  const std::vector<SeedRun>& runs() const { return lists_->runs; }

  bool contains(int64_t seed) const {
    const auto range = std::partition_point(ranges().begin(), ranges().end(),
                                            [seed](const SeedRange& r) { return r.last < seed; });
    return range != ranges().end() && range->first <= seed;
  }

 private:
  struct Lists {
    std::vector<SeedRange> ranges;
    std::vector<SeedRun> runs;
  };

  std::shared_ptr<const Lists> lists_;
  uint64_t size_ = 0;
  Rule rule_;
};

struct Query {
  Seeds seeds;
  Region region{};
  std::vector<Stencil> stencils;  ///< one, unless the scanner claims kManyStencils
  bool count_only = false;        ///< false, unless the scanner claims kCount

  const Stencil& stencil() const { return stencils.front(); }

  /// The default ones, unless the scanner claims kSalt or kBedrock.
  Rule rule() const { return seeds.rule(); }
  Salt salt() const { return Salt::of(rule().salt); }

  /// The anchors of all seeds together.
  double anchors() const { return static_cast<double>(seeds.size()) * area(region); }
};

}  // namespace slimelab
