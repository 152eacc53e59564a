// What one warp searches of a tile's bitmap: a strip of 32 columns of words, in one layer.
#pragma once

#include <cstdint>

#include "slimelab/bitmap/cuda_bitmap.cuh"
#include "slimelab/bitmap/tiles.hpp"
#include "slimelab/cuda/warp.cuh"

namespace slimelab::bitmap {

/// So many neighbouring lanes are a *quad*, as in a product of bit matrices on the tensor cores.
inline constexpr uint32_t kQuad = 4;

/// A word of a strip, in the sheet that the classes of this parity belong to.
struct StripWord {
  uint16_t row;
  uint8_t column, parity;
};

/// A lane's share of a quad's 8 words, in the two sheets of a layer.
struct Patch {
  uint2 even, odd;
};

/// Without repeats, a layer is one sheet and all its classes count as even.
template <bool kRepeats>
class Strip {
 public:
  __device__ Strip(const Tile& tile, const Bitmap& bitmap, uint32_t left, uint32_t layer)
      : tile_(tile), bitmap_(bitmap), left_(left), layer_(layer) {}

  /// In each of some rows, a quad gets the 8 words that start `across` columns after its own 4.
  template <uint32_t kRows>
  __device__ void load(uint32_t top, uint32_t across, Patch (&patches)[kRows]) const {
    const uint32_t first = bitmap_.index(left_ + across + cuda::lane() + cuda::lane() % kQuad, top);
    const auto* layer = reinterpret_cast<const uint2*>(bitmap_.words + (start() + first));
    const auto* parities =
        reinterpret_cast<const uint2*>(bitmap_.words + (bitmap_.parities + first));
#pragma unroll
    for (uint32_t row = 0; row < kRows; ++row) {
      const uint2 both = __ldg(layer + row * kStripColumns / 2);
      const uint2 odd = kRepeats ? __ldg(parities + row * kStripColumns / 2) : uint2{0, 0};
      patches[row] = {{both.x & ~odd.x, both.y & ~odd.y}, {both.x & odd.x, both.y & odd.y}};
    }
  }

  /// In each of some rows, a lane gets the word that lies `across` columns after its own.
  template <uint32_t kRows>
  __device__ void load_column(uint32_t top, uint32_t across, uint32_t (&even)[kRows],
                              uint32_t (&odd)[kRows]) const {
    const uint32_t first = bitmap_.index(left_ + across + cuda::lane(), top);
    const uint32_t* layer = bitmap_.words + (start() + first);
    const uint32_t* parities = bitmap_.words + (bitmap_.parities + first);
#pragma unroll
    for (uint32_t row = 0; row < kRows; ++row) {
      const uint32_t both = __ldg(layer + row * kStripColumns);
      odd[row] = kRepeats ? both & __ldg(parities + row * kStripColumns) : 0;
      even[row] = both ^ odd[row];
    }
  }

  /// The word that lies `offset.x` columns and `offset.y` rows after `first` in its sheet.
  __device__ uint32_t word(StripWord first, uint2 offset) const {
    const uint32_t word = bitmap_.index(left_ + first.column + offset.x, first.row + offset.y);
    const uint32_t both = __ldg(bitmap_.words + (start() + word));
    if (!kRepeats) return both;
    const uint32_t odd = __ldg(bitmap_.words + (bitmap_.parities + word));
    return both & (odd ^ (first.parity - 1U));  // the complement for parity 0
  }

  __device__ Anchors anchors(StripWord word) const {
    if (!kRepeats) return tile_.anchors({0, 0, left_ + word.column, word.row});
    const uint32_t repeat_z = layer_ % tile_.z.repeats;
    const uint32_t repeat_x = layer_ / tile_.z.repeats * 2 + (word.parity + repeat_z) % 2;
    return tile_.anchors({repeat_x, repeat_z, left_ + word.column, word.row});
  }

 private:
  __device__ uint32_t start() const {
    return layer_ * bitmap_.layer_words;
  }

  const Tile& tile_;
  const Bitmap& bitmap_;
  uint32_t left_, layer_;
};

}  // namespace slimelab::bitmap
