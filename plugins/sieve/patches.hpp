// How the sieve cuts up the classes of one seed.
//
// A region is cut into *sheets* of at most 30 x 30 repeats; a world is one sheet. The classes of a
// sheet form at most 2^12 *lines* of 2^17 words, and a *patch* is a rectangle of those words.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sieve/repeats.hpp"
#include "slimelab/query.hpp"

namespace slimelab::sieve {

struct Patch {
  uint32_t x0, z0;       ///< the anchor of the first word's first bit
  uint32_t lines, rows;  ///< along x and along z; either may be 0 in the last sheet
  uint32_t east, south;  ///< the anchors from there to the edges of the sheet

  /// The bits of a line's words that lie in the sheet.
  SLIMELAB_HD uint32_t bits_inside(uint32_t line) const {
    const uint32_t bits = ceil_div(east - line, kStride);
    return bits >= 32 ? ~0U : (1U << bits) - 1;
  }

  SLIMELAB_HD Class class_at(int64_t seed, uint32_t line, uint32_t row, uint32_t bit,
                             uint32_t parities) const {
    const uint32_t dx = line + bit * kStride;
    return {.seed = seed,
            .x = x0 + dx,
            .z = z0 + row,
            .columns = ceil_div(east - dx, kPeriod),
            .rows = ceil_div(south - row, kPeriod),
            .parity = parities >> bit & 1};
  }
};

/// One axis of the cut: into sheets, and each sheet's lines or rows into patches.
class Axis {
 public:
  struct Span {
    uint32_t start, length, to_edge;
  };

  Axis() = default;

  Axis(int64_t start, int64_t length, uint32_t most_words)
      : start_(start),
        length_(length),
        sheets_(ceil_div<int64_t>(length, kMostRepeats * kPeriod)),
        sheet_(ceil_div<int64_t>(length, sheets_)),
        words_(std::min(sheet_, most_words)),
        patch_(words_) {}

  void set_patch(uint32_t most) { patch_ = std::min(most, words_); }

  uint32_t sheets() const { return sheets_; }
  uint32_t sheet() const { return sheet_; }
  uint32_t words() const { return words_; }
  uint32_t patch() const { return patch_; }
  SLIMELAB_HD uint32_t size() const { return sheets_ * ceil_div(words_, patch_); }

  SLIMELAB_HD Span operator[](uint32_t index) const {
    const int64_t before = int64_t{index % sheets_} * sheet_;
    const uint32_t sheet = std::min<int64_t>(length_ - before, sheet_);
    const uint32_t words = std::min(words_, sheet);
    const uint32_t first = std::min(index / sheets_ * patch_, words);
    return {static_cast<uint32_t>(start_ + before + first), std::min(patch_, words - first),
            sheet - first};
  }

 private:
  int64_t start_ = 0, length_ = 1;
  uint32_t sheets_ = 1, sheet_ = 1, words_ = 1, patch_ = 1;
};

struct Patches {
  Axis x, z;

  Patches() = default;
  explicit Patches(const Region& region)
      : x(region.x0, region.width, kStride), z(region.z0, region.height, kPeriod) {}

  uint64_t size() const { return uint64_t{x.size()} * z.size(); }

  SLIMELAB_HD Patch operator[](uint64_t index) const {
    const Axis::Span across = x[index % x.size()];
    const Axis::Span down = z[index / x.size()];
    return {across.start, down.start, across.length, down.length, across.to_edge, down.to_edge};
  }
};

}  // namespace slimelab::sieve
