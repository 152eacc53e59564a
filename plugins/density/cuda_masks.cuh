// A stencil's planes as the masks of bit-matrix products, in the order in which lanes load them.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "density/cuda_product.cuh"
#include "density/planes.hpp"
#include "slimelab/cuda/runtime.cuh"

namespace slimelab::density {

/// A bound covers its window with *panels* of 8 x 3 words. One panel serves the 8 blocks in the 4
/// words of a quad, for any stencil up to 17 x 17.
inline constexpr uint32_t kPanelRows = 3;

/// It takes this many products to score the 32 anchors of a word.
inline constexpr uint32_t kScoreProducts = kWordBits / kProductMasks;

struct MaskView {
  View<int32_t> factors;
  View<uint2> offsets;  ///< columns and rows, counted from the window's first word
  const uint2* masks;
  int32_t unit;  ///< of a bound: its last plane's weight
};

/// Planes in device memory.
class MaskTable {
 public:
  /// Lists the panels of one plane after another, each with its offset, and with the factor by
  /// which Horner's rule scales the sum before it. The masks go by panel, row, block and lane of a
  /// quad.
  void lay_bound(const std::vector<Plane>& planes, Window window) {
    Table table;
    for (const Plane& plane : planes) {
      const Masks halves[] = {{plane.cells, window, 0}, {plane.cells, window, kWordBits / 2}};
      for (uint32_t row = 0; row < window.rows; row += kPanelRows) {
        for (uint32_t column = 0; column < window.columns + kQuad - 1; column += kProductWords) {
          table.factors.push_back(std::exchange(table.unit, plane.weight) / plane.weight);
          add_panel(halves, {column, row}, table);
        }
      }
    }
    upload(table);
  }

  /// The offsets are those of the window's words, in steps of 8, and the factors are the planes'
  /// weights. The masks go by step, plane, anchor and lane of a quad.
  void lay_scores(const std::vector<Plane>& planes, Window window) {
    Table table;
    for (uint32_t i = 0; i < window.size(); ++i)
      table.offsets.push_back({i % window.columns, i / window.columns});
    table.offsets.resize(ceil_div(window.size(), kProductWords) * kProductWords);
    table.masks.resize(table.offsets.size() / 2 * planes.size() * kWordBits);
    for (size_t plane = 0; plane < planes.size(); ++plane) {
      table.factors.push_back(planes[plane].weight);
      for (uint32_t bit = 0; bit < kWordBits; ++bit) {
        const Masks masks(planes[plane].cells, window, bit);
        for (uint32_t i = 0; i < window.size(); ++i) {
          const size_t first = (i / kProductWords * planes.size() + plane) * kWordBits;
          uint2& two = table.masks[(first + bit) * kQuad + i % kProductWords / 2];
          (i % 2 == 0 ? two.x : two.y) = masks.at(table.offsets[i].x, table.offsets[i].y);
        }
      }
    }
    upload(table);
  }

  MaskView view() const { return {factors_.view(), offsets_.view(), masks_.data(), unit_}; }

 private:
  struct Table {
    std::vector<int32_t> factors;
    std::vector<uint2> offsets, masks;
    int32_t unit = 1;
  };

  static void add_panel(const Masks (&halves)[kBlocksPerWord], uint2 offset, Table& table) {
    table.offsets.push_back(offset);
    for (uint32_t i = 0; i < kPanelRows * kWarpSize; ++i) {
      const uint32_t block = i % kWarpSize / kQuad;
      const Masks& half = halves[block % kBlocksPerWord];
      const uint32_t column = offset.x + i % kQuad * 2 - block / kBlocksPerWord;  // may wrap
      const uint32_t row = offset.y + i / kWarpSize;
      table.masks.push_back({half.at(column, row), half.at(column + 1, row)});
    }
  }

  void upload(const Table& table) {
    factors_.upload(table.factors);
    offsets_.upload(table.offsets);
    masks_.upload(table.masks);
    unit_ = table.unit;
  }

  int32_t unit_ = 1;
  cuda::Buffer<int32_t> factors_;
  cuda::Buffer<uint2> offsets_, masks_;
};

}  // namespace slimelab::density
