// A stencil's planes as masks for either way of counting, in the order in which lanes load them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "density/cuda_product.cuh"
#include "density/planes.hpp"
#include "slimelab/cuda/runtime.cuh"

namespace slimelab::density {

/// A bound covers its window with *panels*, which are 3 words high. For integer instructions they
/// are 1 word wide. For tensor cores they are 8 wide, and one serves the 8 blocks in the 4 words of
/// a quad, for any stencil up to 17 x 17.
inline constexpr uint32_t kPanelRows = 3;

/// It takes this many products to score the 32 anchors of a word.
inline constexpr uint32_t kScoreProducts = kWordBits / kProductMasks;

struct MaskView {
  View<int32_t> factors;
  View<uint2> offsets;  ///< columns and rows, counted from the window's first word
  const uint2* masks;
  int32_t unit;  ///< of a bound: its last plane's weight
};

/// The screen, which may have no planes, and the exact weights.
using ScoreStages = std::array<MaskView, 2>;

/// Planes in device memory.
class MaskTable {
 public:
  /// Lists the panels of one plane after another, each with its offset, and with the factor by
  /// which Horner's rule scales the sum before it.
  void lay_bound(const std::vector<Plane>& planes, Window window, bool for_tensor_cores) {
    const uint32_t width = for_tensor_cores ? kProductWords : 1;
    const uint32_t columns = window.columns + (for_tensor_cores ? kQuad - 1 : 0);
    Table table;
    for (const Plane& plane : planes) {
      const Masks halves[] = {{plane.cells, window, 0}, {plane.cells, window, kWordBits / 2}};
      for (uint32_t row = 0; row < window.rows; row += kPanelRows) {
        for (uint32_t column = 0; column < columns; column += width) {
          table.factors.push_back(std::exchange(table.unit, plane.weight) / plane.weight);
          table.offsets.push_back({column, row});
          (for_tensor_cores ? add_tensor_panel : add_integer_panel)(halves, {column, row}, table);
        }
      }
    }
    upload(table);
  }

  /// The offsets are those of the window's words, and the factors are the planes' weights.
  void lay_scores(const std::vector<Plane>& planes, Window window, bool for_tensor_cores) {
    const uint32_t grain = for_tensor_cores ? kProductWords : 2;
    Table table;
    for (uint32_t i = 0; i < window.size(); ++i)
      table.offsets.push_back({i % window.columns, i / window.columns});
    table.offsets.resize(ceil_div(window.size(), grain) * grain);
    table.masks.resize(table.offsets.size() / 2 * planes.size() * kWordBits);
    const ScoreOrder order{table.offsets.size(), planes.size()};
    for (size_t plane = 0; plane < planes.size(); ++plane) {
      table.factors.push_back(planes[plane].weight);
      for (uint32_t bit = 0; bit < kWordBits; ++bit) {
        const Masks masks(planes[plane].cells, window, bit);
        for (uint32_t i = 0; i < window.size(); ++i) {
          uint2& two = table.masks[for_tensor_cores ? order.tensor(i, plane, bit)
                                                    : order.integer(i, plane, bit)];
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

  /// Where the pair of masks lies that holds a word's, for the anchor at `bit`.
  struct ScoreOrder {
    size_t words, planes;

    /// By step of 8 words, plane, anchor and lane of a quad.
    size_t tensor(size_t word, size_t plane, size_t bit) const {
      const size_t first = (word / kProductWords * planes + plane) * kWordBits;
      return (first + bit) * kQuad + word % kProductWords / 2;
    }

    /// By step of up to 32 words, plane, pair of words and anchor.
    size_t integer(size_t word, size_t plane, size_t bit) const {
      const size_t before = word / kWarpSize * kWarpSize;
      const size_t step = std::min<size_t>(words - before, kWarpSize);
      return (before * planes + plane * step + word - before) / 2 * kWordBits + bit;
    }
  };

  /// The masks go by row, block and lane of a quad.
  static void add_tensor_panel(const Masks (&halves)[kBlocksPerWord], uint2 offset, Table& table) {
    for (uint32_t i = 0; i < kPanelRows * kWarpSize; ++i) {
      const uint32_t block = i % kWarpSize / kQuad;
      const Masks& half = halves[block % kBlocksPerWord];
      const uint32_t column = offset.x + i % kQuad * 2 - block / kBlocksPerWord;  // may wrap
      const uint32_t row = offset.y + i / kWarpSize;
      table.masks.push_back({half.at(column, row), half.at(column + 1, row)});
    }
  }

  /// The masks go by row and block.
  static void add_integer_panel(const Masks (&halves)[kBlocksPerWord], uint2 offset, Table& table) {
    for (uint32_t row = offset.y; row < offset.y + kPanelRows; ++row) {
      table.masks.push_back({halves[0].at(offset.x, row), halves[1].at(offset.x, row)});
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
