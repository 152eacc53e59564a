// The best block and height in a chunk, for a mask with floors.
//
// The heights form a tree. A branch gives each cell its largest weight over its heights, and takes
// off only those costs of biomes that all its heights have. That is a bound for a branch, and exact
// for a leaf, so a search enters only the branches that may beat its best.
//
// A chunk's biomes cost microseconds where its weight costs nanoseconds, and can only lower a
// score. So each step runs only if the one before has left a chance of the merit that is wanted:
//
// 1. Search the tree with the biomes of the chunks that are known already.
// 2. Work out the other chunks, and take off the cost of each that is wholly in range.
// 3. Search the tree again.
#pragma once

#include "search/block_weights.hpp"
#include "search/ground.hpp"

namespace slimelab::host {

struct Stand {
  int32_t score = INT32_MIN;
  uint16_t block = 0, height = 0;  ///< as in a Row, whose stencil is the height's index
};

/// Any number of threads may use it at once, each with a Ground of its own.
class SpawnScorer {
 public:
  /// `goal` outlives it.
  explicit SpawnScorer(const FarmGoal& goal);

  /// The best stand at an anchor: the lowest block, and then height, on a tie. If that scores less
  /// than `wanted`, the result may be any bound that does so too. The chunk under the cell (dx, dz)
  /// is slime if `slime` has a 1 at dz * pitch + dx.
  Stand best_stand(Point anchor, const uint8_t* slime, size_t pitch, Ground& ground,
                   int32_t wanted) const;

 private:
  class Search;

  struct Branch {
    int32_t lowest, highest;  ///< the player's y
    BlockWeights weights;
    std::vector<Branch> twigs;
  };

  /// The blocks in range on one floor.
  struct Ring {
    Disc inner, outer;
    std::span<const int16_t> weights;
  };

  /// Leaves its weights in `most`.
  Branch grow(int32_t lowest, int32_t highest, std::vector<int16_t>& most);

  const Mask& mask_;
  const Floors& floors_;
  bool has_biomes_;
  std::vector<bool> is_whole_;  ///< by cell: from every stand, all its blocks are in range
  std::vector<Ring> rings_;     ///< by the distance to the player's height
  std::optional<Branch> tree_;
  std::vector<Point> cells_;  ///< those that are ever in range
};

}  // namespace slimelab::host
