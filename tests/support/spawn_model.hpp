// The mask `spawn` as the manual defines it, block by block. It shares with the host only the slime
// rule and the biome of a single block.
#pragma once

#include "game/biomes.hpp"
#include "support/model.hpp"

namespace slimelab::test::model {

struct SpawnFarm {
  std::vector<int64_t> floors;
  int64_t lowest_stand, highest_stand;
  std::optional<host::Terrain> terrain{};
  Rule rule{};
  bool fewest = false;
  int64_t simulation_distance = 32, spawn_range = 8, despawn_range = 128;

  /// Every position at its best block and height, with the height's index for its stencil.
  std::vector<Hit> positions(const Where& where) const;
};

}  // namespace slimelab::test::model
