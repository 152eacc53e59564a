// Scores an anchor by a stencil's refinements on the CPU. It goes by the slime chunks of the
// window, which are a tenth of all.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "density/bitmap.hpp"
#include "slimelab/refinements.hpp"

namespace slimelab::density {

class Refiner {
 public:
  Refiner() = default;

  Refiner(const Stencil& stencil, Window window)
      : window_(window), pitch_((window.columns + 1) * kWordWidth) {
    if (stencil.refinements.empty()) return;
    weights_.resize(size_t{pitch_} * (window.rows + 1) * kWordHeight);
    const int16_t* own = stencil.refinements.data();
    for (const Cell& cell : stencil.cells) {
      std::copy_n(own, kRefinements, weights_[origin() + cell.dz * pitch_ + cell.dx].begin());
      own += kRefinements;
    }
  }

  /// Those of a word's hits at which a refinement reaches the threshold too, if there are any.
  uint32_t wanted(const uint32_t* word, uint32_t hits, int32_t threshold) const {
    for (uint32_t left = weights_.empty() ? 0 : hits; left != 0; left &= left - 1) {
      if (best_score(word, std::countr_zero(left)) < threshold) hits ^= left & -left;
    }
    return hits;
  }

 private:
  using Weights = std::array<int32_t, kRefinements>;

  /// The anchor's place among the weights, which have a margin of a word to the north and west.
  uint32_t origin() const { return kWordHeight * pitch_ + kWordWidth; }
  uint32_t place_of_bit(uint32_t bit) const { return bit / kWordWidth * pitch_ + bit % kWordWidth; }

  int32_t best_score(const uint32_t* word, uint32_t anchor) const {
    Weights scores{};
    for (uint32_t row = 0; row < window_.rows; ++row) {
      for (uint32_t column = 0; column < window_.columns; ++column) {
        const Weights* corner = &weights_[origin() - place_of_bit(anchor) +
                                          row * kWordHeight * pitch_ + column * kWordWidth];
        for (uint32_t slime = word[row * kPitch + column]; slime != 0; slime &= slime - 1) {
          const Weights& weights = corner[place_of_bit(std::countr_zero(slime))];
          for (uint32_t r = 0; r < kRefinements; ++r) scores[r] += weights[r];
        }
      }
    }
    return std::ranges::max(scores);
  }

  Window window_;
  uint32_t pitch_ = 0;
  std::vector<Weights> weights_;  ///< by chunk
};

}  // namespace slimelab::density
