// How the bitmap is packed. A *word* holds 4 x 8 chunks, row by row from its lowest bit. The 32
// anchors in a word are scored together, and each of its halves is a *block* of 4 x 4 anchors that
// share one bound.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "slimelab/query.hpp"

namespace slimelab::density {

inline constexpr uint32_t kWordWidth = 4;
inline constexpr uint32_t kWordHeight = 8;
inline constexpr uint32_t kWordBits = kWordWidth * kWordHeight;
inline constexpr uint32_t kBlockSide = 4;
inline constexpr uint32_t kBlocksPerWord = 2;

/// The bits of a word that lie in its first `width` columns and `height` rows.
SLIMELAB_HD constexpr uint32_t corner_bits(int32_t width, int32_t height) {
  if (width <= 0 || height <= 0) return 0;
  const uint32_t row = width < int32_t{kWordWidth} ? (1U << width) - 1 : 0xF;
  const uint32_t rows = height < int32_t{kWordHeight} ? (1U << kWordWidth * height) - 1 : ~0U;
  return row * 0x11111111 & rows;
}

/// The words that a stencil can reach from the anchors of one word, which is the first of them.
struct Window {
  uint32_t columns = 1, rows = 1;

  SLIMELAB_HD uint32_t size() const { return columns * rows; }
};

inline Window window_of(const std::vector<Cell>& cells) {
  Window window;
  for (const Cell& cell : cells) {
    window.columns = std::max(window.columns, ceil_div<uint32_t>(cell.dx, kWordWidth) + 1);
    window.rows = std::max(window.rows, ceil_div<uint32_t>(cell.dz, kWordHeight) + 1);
  }
  return window;
}

/// The bits that cells cover in each word of the window, for the anchor at `bit` of the first.
class Masks {
 public:
  Masks(const std::vector<Cell>& cells, Window window, uint32_t bit)
      : window_(window), masks_(window.size()) {
    for (const Cell& cell : cells) {
      const uint32_t x = cell.dx + bit % kWordWidth;
      const uint32_t z = cell.dz + bit / kWordWidth;
      masks_[z / kWordHeight * window.columns + x / kWordWidth] |=
          1U << (z % kWordHeight * kWordWidth + x % kWordWidth);
    }
  }

  /// Empty outside the window.
  uint32_t at(uint32_t column, uint32_t row) const {
    if (column >= window_.columns || row >= window_.rows) return 0;
    return masks_[row * window_.columns + column];
  }

 private:
  Window window_;
  std::vector<uint32_t> masks_;
};

}  // namespace slimelab::density
