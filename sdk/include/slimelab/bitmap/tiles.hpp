// How a query is cut into tiles, each of which has a bitmap of its own.
//
// Chunks 2^17 apart are *repeats* of each other, and can share most of the work of drawing. A
// *tile* is a rectangle of anchors together with some of its repeats, or the whole of a small
// region for several seeds. Its bitmap has one *sheet* of words for each repeat. In a sheet the
// seeds lie side by side, each with the margin that the stencil's window needs.
#pragma once

#include <algorithm>
#include <cstdint>

#include "slimelab/bitmap/draws.hpp"
#include "slimelab/bitmap/words.hpp"
#include "slimelab/query.hpp"

namespace slimelab::bitmap {

inline constexpr uint32_t kMostRepeats = 32;  // of a tile, along an axis
inline constexpr uint32_t kColumnGrain = 32;  // a row of a sheet is padded to a multiple of this

/// On the CPU: the words from one row of a sheet to the next, and so the most columns of a tile.
inline constexpr uint32_t kPitch = 256;

/// A tile's anchors along one axis.
struct Span {
  int64_t start;
  int64_t end;  ///< of the region, which may cut the last repeat short
  uint32_t length;
  uint32_t repeats;

  SLIMELAB_HD int64_t at(uint32_t repeat, uint32_t offset) const {
    return start + repeat * kPeriod + offset;
  }

  /// The same repeats, from the offset `first` up to `stop` at most.
  Span cut(uint32_t first, uint32_t stop) const {
    return {start + first, end, std::min(stop, length) - first, repeats};
  }

  /// How many of a repeat's anchors lie at `offset` or beyond. Not positive if there are none.
  SLIMELAB_HD int32_t anchors_from(uint32_t repeat, uint32_t offset) const {
    const int64_t left = end - at(repeat, 0);
    return static_cast<int32_t>((left < length ? left : length) - offset);
  }
};

/// Where a word lies in a tile.
struct WordPosition {
  uint32_t repeat_x, repeat_z;
  uint32_t column, row;
};

/// A word's first anchor, and which of its anchors belong to the tile.
struct Anchors {
  uint64_t seed_index;
  int64_t x, z;
  uint32_t bits;

  SLIMELAB_HD Hit hit(int64_t seed, uint32_t bit, int32_t score) const {
    return {seed, static_cast<int32_t>(x + bit % kWordWidth),
            static_cast<int32_t>(z + bit / kWordWidth), score, 0};
  }
};

struct Tile {
  uint64_t first_seed;
  uint32_t seeds;
  Span x, z;
  Window window;

  /// The words that hold anchors, for one seed.
  SLIMELAB_HD uint32_t anchor_columns() const { return ceil_div(x.length, uint32_t{kWordWidth}); }
  SLIMELAB_HD uint32_t anchor_rows() const { return ceil_div(z.length, uint32_t{kWordHeight}); }

  SLIMELAB_HD uint32_t seed_columns() const { return anchor_columns() + window.columns - 1; }
  SLIMELAB_HD uint32_t columns() const { return seeds * seed_columns(); }
  SLIMELAB_HD uint32_t pitch() const { return ceil_div(columns(), kColumnGrain) * kColumnGrain; }
  SLIMELAB_HD uint32_t rows() const { return anchor_rows() + window.rows - 1; }
  SLIMELAB_HD uint32_t sheet_words() const { return pitch() * rows(); }

  /// Two repeats that are neighbours along x never have an even draw in the same class. So they
  /// are drawn together, as one *layer*.
  SLIMELAB_HD uint32_t pairs() const { return ceil_div(x.repeats, 2U); }
  SLIMELAB_HD uint32_t layers() const { return pairs() * z.repeats; }

  SLIMELAB_HD bool has_anchors(uint32_t column) const {
    return column < columns() && column % seed_columns() < anchor_columns();
  }

  /// The seed of a column of words. Padding belongs to the last one.
  SLIMELAB_HD uint64_t seed_index(uint32_t column) const {
    return first_seed + std::min(column / seed_columns(), seeds - 1);
  }

  /// The first chunk of a column of words, counted from the start of the tile.
  SLIMELAB_HD uint32_t offset_of(uint32_t column) const {
    return column % seed_columns() * kWordWidth;
  }

  /// It can be cut into this many slices: of seeds, of rows or of columns, whichever are most.
  uint32_t slices() const { return std::max({seeds, anchor_rows(), anchor_columns()}); }

  /// Slices `first` up to `end`, as a tile of their own.
  Tile slice(uint32_t first, uint32_t end) const {
    if (slices() == seeds) return {first_seed + first, end - first, x, z, window};
    if (slices() == anchor_rows()) {
      return {first_seed, seeds, x, z.cut(first * kWordHeight, end * kWordHeight), window};
    }
    return {first_seed, seeds, x.cut(first * kWordWidth, end * kWordWidth), z, window};
  }

  SLIMELAB_HD Anchors anchors(const WordPosition& position) const {
    const uint32_t dx = offset_of(position.column);
    const uint32_t dz = position.row * kWordHeight;
    return {
        seed_index(position.column), x.at(position.repeat_x, dx), z.at(position.repeat_z, dz),
        corner_bits(x.anchors_from(position.repeat_x, dx), z.anchors_from(position.repeat_z, dz))};
  }
};

/// One side of a region, cut into stretches of `repeats` periods. The first period of each stretch
/// is cut into spans of `side` anchors.
class Axis {
 public:
  Axis() = default;
  Axis(int64_t start, int64_t size, int64_t side, uint32_t repeats)
      : start_(start), size_(size), side_(side), repeats_(repeats) {}

  uint64_t spans() const {
    return size_ / stretch() * per_stretch() +
           ceil_div(std::min(size_ % stretch(), kPeriod), side_);
  }

  Span operator[](int64_t index) const {
    const int64_t in_period = index % per_stretch() * side_;
    const int64_t offset = index / per_stretch() * stretch() + in_period;
    return {start_ + offset, start_ + size_,
            static_cast<uint32_t>(std::min({side_, kPeriod - in_period, size_ - offset})),
            static_cast<uint32_t>(std::min(repeats_, ceil_div(size_ - offset, kPeriod)))};
  }

 private:
  int64_t stretch() const { return repeats_ * kPeriod; }
  int64_t per_stretch() const { return ceil_div(kPeriod, side_); }

  int64_t start_ = 0, size_ = 1, side_ = 1, repeats_ = 1;
};

}  // namespace slimelab::bitmap
