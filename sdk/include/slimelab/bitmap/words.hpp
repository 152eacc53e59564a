// How a bitmap of slime chunks is packed, and how a stencil is laid on it.
//
// A *word* holds 4 x 8 chunks: the chunk dx columns east and dz rows south of its first is bit
// 4 dz + dx. Each half of a word is a *block* of 4 x 4. The same bits stand for the 32 anchors at
// those chunks. An anchor has a mask for each word that its stencil reaches, so a score is a count
// of bits under masks, and the bitmap is never shifted.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "slimelab/query.hpp"

namespace slimelab::bitmap {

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

/// The first column of a word, from the low 8 bits of `rows`.
SLIMELAB_HD constexpr uint32_t column_bits(uint32_t rows) {
  rows &= 0xFF;
  rows = (rows | rows << 12) & 0x000F000F;
  rows = (rows | rows << 6) & 0x03030303;
  return (rows | rows << 3) & 0x11111111;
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

/// A chunk in a window.
struct Place {
  uint32_t column, row;  ///< of its word
  uint32_t bit;
};

/// Where a cell lies, for the anchor at `bit` of the window's first word.
SLIMELAB_HD constexpr Place place_of(const Cell& cell, uint32_t bit) {
  const uint32_t x = cell.dx + bit % kWordWidth;
  const uint32_t z = cell.dz + bit / kWordWidth;
  return {x / kWordWidth, z / kWordHeight, z % kWordHeight * kWordWidth + x % kWordWidth};
}

/// The bits that cells cover in each word of the window, for the anchor at `bit` of the first.
class Masks {
 public:
  Masks(const std::vector<Cell>& cells, Window window, uint32_t bit)
      : window_(window), masks_(window.size()) {
    for (const Cell& cell : cells) {
      const Place place = place_of(cell, bit);
      masks_[place.row * window.columns + place.column] |= 1U << place.bit;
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

/// Each chunk at the largest weight that any anchor of a block gives it, which is 0 for an anchor
/// that does not cover it. At the block's first anchor this outscores every anchor of the block.
/// With a smaller `side` it stands for so many anchors each way.
inline std::vector<Cell> block_maximum(const std::vector<Cell>& cells, uint32_t side = kBlockSide) {
  struct Cover {
    int32_t largest = INT32_MIN;
    uint32_t anchors = 0;
  };
  const Window window = window_of(cells);
  const int32_t width = window.columns * kWordWidth;
  std::vector<Cover> covers(window.size() * kWordBits);
  for (const Cell& cell : cells) {
    for (uint32_t i = 0; i < side * side; ++i) {
      Cover& cover = covers[(cell.dz + i / side) * width + cell.dx + i % side];
      cover = {std::max(cover.largest, cell.weight), cover.anchors + 1};
    }
  }
  std::vector<Cell> maximum;
  for (int32_t i = 0; i < std::ssize(covers); ++i) {
    if (covers[i].largest > 0 || covers[i].anchors == side * side) {
      maximum.push_back({i % width, i / width, covers[i].largest});
    }
  }
  return maximum;
}

}  // namespace slimelab::bitmap
