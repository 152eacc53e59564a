// A stencil's planes as the masks of bit-matrix products, in the order in which lanes load them.
#pragma once

#include <cstdint>
#include <vector>

#include "density/cuda_product.cuh"
#include "density/planes.hpp"
#include "slimelab/cuda/runtime.cuh"

namespace slimelab::density {

/// A row of a bound's product is 8 neighbouring words of a sheet. Its masks are for the 8 blocks in
/// the 4 words that a quad looks after, so the rows must cover all their windows.
SLIMELAB_HD inline uint32_t bound_steps_across(Window window) {
  return ceil_div(window.columns + kQuad - 1, uint32_t{kProductWords});
}

/// A row of a score's product is 8 words of a window, counted row by row.
SLIMELAB_HD inline uint32_t score_steps(Window window) {
  return ceil_div(window.size(), uint32_t{kProductWords});
}

/// It takes this many products to score the 32 anchors of a word.
inline constexpr uint32_t kScoreProducts = kWordBits / kProductMasks;

/// By plane, step across, row of the window and lane.
inline std::vector<uint2> bound_masks(const std::vector<Plane>& planes, Window window) {
  std::vector<uint2> table;
  for (const Plane& plane : planes) {
    const std::vector<uint32_t> blocks[] = {masks_of(plane.cells, window, 0),
                                            masks_of(plane.cells, window, kWordBits / 2)};
    const uint32_t steps = bound_steps_across(window);
    for (uint32_t i = 0; i < window.rows * steps * kWarp; ++i) {
      const uint32_t block = i % kWarp / kQuad;
      const auto mask = [&](uint32_t word) {
        const uint32_t column =
            i / kWarp / window.rows * kProductWords + word - block / 2;  // may wrap
        const uint32_t row = i / kWarp % window.rows;
        return column < window.columns ? blocks[block % 2][row * window.columns + column] : 0;
      };
      table.push_back({mask(i % kQuad * 2), mask(i % kQuad * 2 + 1)});
    }
  }
  return table;
}

/// By step, plane, product and lane.
inline std::vector<uint2> score_masks(const std::vector<Plane>& planes, Window window) {
  const uint32_t steps = score_steps(window);
  std::vector<uint2> table(steps * planes.size() * kWordBits * kQuad);
  for (size_t plane = 0; plane < planes.size(); ++plane) {
    for (uint32_t bit = 0; bit < kWordBits; ++bit) {
      std::vector<uint32_t> masks = masks_of(planes[plane].cells, window, bit);
      masks.resize(steps * kProductWords);
      for (uint32_t pair = 0; pair < steps * kQuad; ++pair) {
        const size_t first = (pair / kQuad * planes.size() + plane) * kWordBits * kQuad;
        table[first + bit * kQuad + pair % kQuad] = {masks[2 * pair], masks[2 * pair + 1]};
      }
    }
  }
  return table;
}

/// Planes in device memory.
struct MaskView {
  View<int32_t> weights;
  const uint2* masks;
};

class MaskTable {
 public:
  void upload(const std::vector<Plane>& planes, const std::vector<uint2>& masks) {
    std::vector<int32_t> weights(planes.size());
    std::ranges::transform(planes, weights.begin(), &Plane::weight);
    weights_.upload(weights);
    masks_.upload(masks);
  }

  MaskView view() const { return {weights_.view(), masks_.data()}; }

 private:
  cuda::Buffer<int32_t> weights_;
  cuda::Buffer<uint2> masks_;
};

}  // namespace slimelab::density
