// What biomes cost a farm on the floors of each chunk, in hundredths of a block.
#pragma once

#include <unordered_map>

#include "query/goal.hpp"

namespace slimelab::host {

/// The blocks of a floor that lie within some range of a player above or below it.
class Disc {
 public:
  Disc(int32_t range, int32_t dy);

  /// It has the blocks with |dz| <= half_width(dx), which is -1 if there are none.
  int32_t half_width(int32_t dx) const { return half_widths_[std::abs(dx)]; }

 private:
  std::array<int16_t, SpawnRanges::kFarthest + kBlocksPerChunk> half_widths_;
};

/// A floor of a chunk that has blocks with fewer slimes than usual.
class CostlyFloor {
 public:
  CostlyFloor(size_t floor, const Biomes::Layer& biomes);

  size_t floor() const { return floor_; }
  int32_t total() const { return total_; }

  /// The cost within a disc around each of 16 players in a line from north to south. The chunk's
  /// north-west block lies at `corner` from the first.
  std::array<int16_t, 16> cost_within(const Disc& disc, Point corner) const;

 private:
  size_t floor_;
  int32_t total_ = 0;

  /// [x][16 + z] is the cost of the blocks north of (x, z), for z from -16 to 31.
  std::array<std::array<int16_t, 48>, 16> running_{};
};

/// The chunks of one seed, each worked out once.
class Ground {
 public:
  Ground(const FarmGoal& goal, int64_t seed) : goal_(goal), seed_(seed) {}

  /// Null if they do not count.
  Biomes* biomes();

  bool knows(Point chunk) const { return chunks_.contains(key_of(chunk)); }
  const std::vector<CostlyFloor>& costly_floors(Point chunk);

 private:
  static int64_t key_of(Point chunk) { return chunk.x * (int64_t{1} << 31) + chunk.z; }

  const FarmGoal& goal_;
  int64_t seed_;
  std::optional<Biomes> biomes_;
  std::unordered_map<int64_t, std::vector<CostlyFloor>> chunks_;
};

}  // namespace slimelab::host
