// The piece of a tile's bitmap that one warp searches: a *strip* of 32 columns in a few layers.
#pragma once

#include <cstdint>

#include "density/cuda_bitmap.cuh"
#include "density/cuda_product.cuh"
#include "density/tiles.hpp"

namespace slimelab::density {

/// With repeats, a warp takes this many layers at once. They share the masks and the parities.
template <bool kRepeats>
inline constexpr uint32_t kStripLayers = kRepeats ? 4 : 1;

/// The words that a bitmap takes. Strips read past its end, under empty masks or for layers that it
/// lacks.
inline size_t bitmap_words(const Tile& tile, bool with_repeats) {
  const size_t sheets = tile.layers() + (with_repeats ? kStripLayers<true> : 0);
  return sheets * tile.sheet_words() + 2 * kWarp;
}

/// A word of a strip. `sheet` is twice its layer, plus the parity of its classes.
struct StripWord {
  uint16_t row;
  uint8_t column, sheet;
};

template <bool kRepeats>
class Strip {
 public:
  static constexpr uint32_t kLayers = kStripLayers<kRepeats>;

  /// A lane's share of the rows of one product for each layer.
  struct Patch {
    uint2 even[kLayers], odd[kLayers];
  };

  __device__ Strip(const Tile& tile, const Bitmap& bitmap, uint32_t left, uint32_t first_layer)
      : tile_(tile), bitmap_(bitmap), left_(left), first_layer_(first_layer) {}

  __device__ Window window() const { return tile_.window; }

  /// One bit for each sheet in which this lane's column has anchors.
  __device__ uint32_t own_sheets() const {
    const uint32_t sheets = kRepeats ? 2 * min(kLayers, tile_.layers() - first_layer_) : 1;
    return tile_.has_anchors(left_ + lane()) ? (1U << sheets) - 1 : 0;
  }

  /// Each quad gets the 8 words that start `across` columns to the right of its own 4.
  __device__ Patch patch(uint32_t row, uint32_t across) const {
    const uint32_t word = index(row, lane() + lane() % kQuad + across);
    const uint2 odd = kRepeats ? load_two(bitmap_.parities + word) : uint2{0, 0};
    Patch patch;
#pragma unroll
    for (uint32_t i = 0; i < kLayers; ++i) {
      const uint2 both = load_two(layer(i) + word);
      patch.even[i] = {both.x & ~odd.x, both.y & ~odd.y};
      patch.odd[i] = {both.x & odd.x, both.y & odd.y};
    }
    return patch;
  }

  /// Asks for a row to be brought from memory into the L2 cache.
  __device__ void prefetch(uint32_t row) const {
    const uint32_t word = layer(lane() % kLayers) + index(row, lane() / kLayers * kLayers);
    asm volatile("prefetch.global.L2 [%0];" ::"l"(bitmap_.words + word));
  }

  /// How far a word of the window lies after its first, or 0 for one past its last.
  __device__ uint32_t offset_in_window(uint32_t word) const {
    if (word >= window().size()) return 0;
    return word / window().columns * bitmap_.row_step + word % window().columns;
  }

  /// The word that lies `offset` words after `first` in its sheet.
  __device__ uint32_t word(StripWord first, uint32_t offset) const {
    const uint32_t word = index(first.row, first.column) + offset;
    const uint32_t both = __ldg(bitmap_.words + (layer(first.sheet / 2) + word));
    if (!kRepeats) return both;
    const uint32_t odd = __ldg(bitmap_.words + (bitmap_.parities + word));
    return both & (first.sheet % 2 == 0 ? ~odd : odd);
  }

  __device__ Anchors anchors(StripWord word) const {
    if (!kRepeats) return tile_.anchors({0, 0, left_ + word.column, word.row});
    const uint32_t pair = (first_layer_ + word.sheet / 2) / tile_.z.repeats;
    const uint32_t repeat_z = (first_layer_ + word.sheet / 2) % tile_.z.repeats;
    const uint32_t repeat_x = 2 * pair + (word.sheet + repeat_z) % 2;
    return tile_.anchors({repeat_x, repeat_z, left_ + word.column, word.row});
  }

 private:
  __device__ uint32_t index(uint32_t row, uint32_t column) const {
    return row * bitmap_.row_step + left_ + column;
  }
  __device__ uint32_t layer(uint32_t i) const {
    return (first_layer_ + i) * bitmap_.layer_step;
  }

  __device__ uint2 load_two(uint32_t word) const {
    return __ldg(reinterpret_cast<const uint2*>(bitmap_.words + word));
  }

  const Tile& tile_;
  const Bitmap& bitmap_;
  uint32_t left_, first_layer_;
};

}  // namespace slimelab::density
