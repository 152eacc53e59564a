// What a farm counts around the player.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "query/floors.hpp"
#include "slimelab/query.hpp"

namespace slimelab::host {

/// The blocks with inner² < dx² + dz² + y_offset² <= outer² from the player.
struct SpawnRing {
  static constexpr int kLargestOuter = 496;  ///< its chunks fit a 64x64 stencil
  int inner = 24, outer = 128, y_offset = 0;

  /// That of a floor which lies `dy` above or below the player.
  static SpawnRing of(const SpawnRanges& ranges, int64_t dy) {
    return {SpawnRanges::kNearest, ranges.despawn_range, static_cast<int>(std::abs(dy))};
  }

  bool holds(int64_t dx, int64_t dz) const {
    const int64_t squared = dx * dx + dz * dz + y_offset * y_offset;
    return squared > inner * inner && squared <= outer * outer;
  }
};

/// A grid of chunks with the player's chunk in its middle. Each has a weight for each block on
/// which the player can stand: 256 (as 16 x + z) for a mask of blocks, and one for a mask of
/// chunks.
struct Mask {
  using FloorMasks = std::map<int32_t, Mask>;  ///< by the distance to the player's height

  std::string name;
  int32_t width = 0, height = 0;
  int32_t blocks = 1;
  std::vector<int16_t> weights;     ///< by row, column and block
  std::optional<SpawnRing> ring{};  ///< of the mask `blocks`
  std::optional<Floors> floors{};   ///< of the mask `spawn`
  std::shared_ptr<const FloorMasks> floor_masks{};
  int32_t roomiest_stand = 0;  ///< the index of a height that has the most blocks in range

  /// The blocks in range on one of the floors, which lies `dy` above or below the player.
  const Mask& floor_at(int32_t dy) const { return floor_masks->at(std::abs(dy)); }

  int32_t player_dx() const { return width / 2; }
  int32_t player_dz() const { return height / 2; }
  const char* unit() const { return blocks == 1 ? "chunk" : "block"; }

  /// A scanner's weights end at the blocks of one chunk, so it counts in units of so many.
  int32_t scale() const { return floors ? static_cast<int32_t>(floors->levels.size()) : 1; }

  /// In those units, rounded up.
  int32_t scaled(int32_t merit) const { return merit / scale() + (merit % scale() > 0 ? 1 : 0); }

  std::span<const int16_t> weights_at(int32_t dx, int32_t dz) const {
    return std::span(weights).subspan(static_cast<size_t>(dz * width + dx) * blocks, blocks);
  }

  /// The weights from one block, times `sign`.
  Stencil stencil_at(int32_t block, int32_t sign = 1) const;

  /// A stencil that scores no less than any block in the chunk does, with weights times `sign`, and
  /// in units of scale().
  Stencil bound(int32_t sign) const;

  /// For bound(1) of a mask of blocks: the same for each 4 x 4 of them, as in a Stencil.
  std::vector<int16_t> refinements(const Stencil& bound) const;

  /// "blocks 24 to 128 away (49,640 blocks)"
  std::string text() const;
};

Mask block_mask(const SpawnRing& ring);

/// The chunks with inner_squared < dx² + dz² <= outer_squared.
Mask chunk_ring_mask(std::string name, int inner_squared, int outer_squared);

Mask drawn_mask(std::string name, const Stencil& stencil);

}  // namespace slimelab::host
