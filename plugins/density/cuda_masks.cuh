// A stencil's planes as the masks of bit-matrix products, in the order in which lanes load them.
#pragma once

#include <cstdint>
#include <vector>

#include "density/cuda_product.cuh"
#include "density/planes.hpp"
#include "slimelab/cuda/runtime.cuh"

namespace slimelab::density {

/// A bound covers its window with *pieces* of 8 x 3 words. One piece serves the 8 blocks in the 4
/// words of a quad, for any stencil up to 17 x 17.
inline constexpr uint32_t kPieceRows = 3;

/// It takes this many products to score the 32 anchors of a word.
inline constexpr uint32_t kScoreProducts = kWordBits / kProductMasks;

struct MaskView {
  View<int32_t> factors;  ///< one for each plane
  View<uint2> places;     ///< columns and rows, counted from the window's first word
  const uint2* masks;
};

/// Planes in device memory.
class MaskTable {
 public:
  /// The places are those of the pieces. A factor is the plane's weight over the next one's. The
  /// masks go by plane, piece, row, block and lane of a quad.
  void lay_bound(const std::vector<Plane>& planes, Window window) {
    std::vector<uint2> places;
    for (uint32_t row = 0; row < window.rows; row += kPieceRows) {
      for (uint32_t column = 0; column < window.columns + kQuad - 1; column += kProductWords) {
        places.push_back({column, row});
      }
    }
    std::vector<int32_t> factors;
    std::vector<uint2> masks;
    for (const Plane& plane : planes) {
      if (!factors.empty()) factors.back() /= plane.weight;
      factors.push_back(plane.weight);
      const Masks halves[] = {{plane.cells, window, 0}, {plane.cells, window, kWordBits / 2}};
      for (const uint2 place : places) {
        for (uint32_t i = 0; i < kPieceRows * kWarp; ++i) {
          const uint32_t block = i % kWarp / kQuad;
          const uint32_t column = place.x + i % kQuad * 2 - block / 2;  // may wrap
          const uint32_t row = place.y + i / kWarp;
          masks.push_back(
              {halves[block % 2].at(column, row), halves[block % 2].at(column + 1, row)});
        }
      }
    }
    upload(factors, places, masks);
  }

  /// The places are those of the window's words, in steps of 8. A factor is the plane's weight. The
  /// masks go by step, plane, anchor and lane of a quad.
  void lay_scores(const std::vector<Plane>& planes, Window window) {
    std::vector<uint2> places(ceil_div(window.size(), kProductWords) * kProductWords);
    for (uint32_t i = 0; i < window.size(); ++i)
      places[i] = {i % window.columns, i / window.columns};
    std::vector<int32_t> factors;
    std::vector<uint2> masks(places.size() / 2 * planes.size() * kWordBits);
    for (const Plane& plane : planes) {
      for (uint32_t bit = 0; bit < kWordBits; ++bit) {
        const Masks laid(plane.cells, window, bit);
        for (uint32_t i = 0; i < window.size(); ++i) {
          const size_t first = (i / kProductWords * planes.size() + factors.size()) * kWordBits;
          uint2& two = masks[(first + bit) * kQuad + i % kProductWords / 2];
          (i % 2 == 0 ? two.x : two.y) = laid.at(places[i].x, places[i].y);
        }
      }
      factors.push_back(plane.weight);
    }
    upload(factors, places, masks);
  }

  MaskView view() const { return {factors_.view(), places_.view(), masks_.data()}; }

 private:
  void upload(const std::vector<int32_t>& factors, const std::vector<uint2>& places,
              const std::vector<uint2>& masks) {
    factors_.upload(factors);
    places_.upload(places);
    masks_.upload(masks);
  }

  cuda::Buffer<int32_t> factors_;
  cuda::Buffer<uint2> places_, masks_;
};

}  // namespace slimelab::density
