// The best block and height in a chunk, for a mask with floors.
//
// Biomes cost microseconds a block where a weight costs a nanosecond, and can only lower a score.
// So each step runs only if the one before has left a chance of the merit that is wanted:
//
// 1. Count the blocks in range, from every block and height.
// 2. Take off what biomes cost, chunk by chunk. For a floor of one biome that is exact. Where a
//    floor of mixed biomes is partly in range, it is a bound.
// 3. Count those floors block by block, from the few places whose bound may win.
#pragma once

#include <map>

#include "query/question.hpp"

namespace slimelab::host {

struct Stand {
  int32_t score = INT32_MIN;
  uint16_t block = 0, height = 0;  ///< as in a Row, whose stencil is the height's index
};

/// Any number of threads may use it at once, each with a Ground of its own.
class SpawnScorer {
 public:
  /// The biomes on the floors of one seed's chunks, each worked out once.
  class Ground {
   public:
    struct Layer {
      std::array<uint8_t, 256> percent;  ///< by block, as 16 x + z
      int32_t least, most, total;
    };

    Ground(const FarmGoal& goal, int64_t seed) : goal_(goal), seed_(seed) {}

    /// By floor.
    const std::vector<Layer>& layers_of(Point chunk);

   private:
    const FarmGoal& goal_;
    int64_t seed_;
    std::optional<Biomes> biomes_;
    std::map<std::pair<int64_t, int64_t>, std::vector<Layer>> chunks_;
  };

  /// `goal` outlives it.
  explicit SpawnScorer(const FarmGoal& goal);

  /// The best stand at an anchor: the lowest block, and then height, on a tie. If that scores less
  /// than `wanted`, the result may be any bound that does so too. The chunk under the cell (dx, dz)
  /// is slime if `slime` has a 1 at dz * pitch + dx.
  Stand best_stand(Point anchor, const uint8_t* slime, size_t pitch, Ground& ground,
                   int32_t wanted) const;

 private:
  using Scores = std::vector<int32_t>;  ///< by height and block
  struct MixedFloor;

  Stand weigh_biomes(Point anchor, std::span<const int32_t> slime_cells, Scores& scores,
                     Ground& ground, int32_t wanted) const;

  /// Takes at most a floor's cost from each of `percents`.
  void take_cost(Scores& percents, int32_t cell, size_t floor, const Ground::Layer& layer) const;

  Stand settle(const Scores& percents, std::span<const MixedFloor> mixed, int32_t wanted) const;

  const int16_t* weights_of(int32_t cell, size_t floor, size_t height) const {
    return &floor_masks_[floor * heights_ + height]->weights[cell * size_t{256}];
  }

  enum class Reach : uint8_t { kNever, kPartly, kAlways };

  const FarmGoal& goal_;
  const Floors& floors_;
  size_t heights_;
  std::vector<const Mask*> floor_masks_;  ///< by floor and height
  std::vector<Reach> reach_;              ///< by cell
  std::vector<std::vector<int16_t>>
      sums_;  ///< over floors: by cell that is partly in range, height and block
};

}  // namespace slimelab::host
