// Whether a slime can spawn at one block.
#pragma once

#include "game/biomes.hpp"
#include "game/place.hpp"
#include "game/regions.hpp"
#include "game/spawn_rules.hpp"

namespace slimelab::host {

/// Why no slime spawns in any chunk of a world, or nothing.
std::optional<std::string> why_no_slimes(const SpawnRules& rules,
                                         const std::optional<Terrain>& terrain);

class Spawning {
 public:
  /// How far nearest_to() looks, in chunks.
  static constexpr int64_t kFarthest = 256;

  Spawning(int64_t seed, Rule rule, SpawnRules rules, std::optional<Terrain> terrain);

  Spot at(const Block& block);

  /// In three dimensions; the lowest x, y and then z on a tie.
  std::optional<Block> nearest_to(const Block& from);

 private:
  bool is_slime(Point chunk) const;

  int64_t seed_;
  Rule rule_;
  SpawnRules rules_;
  bool has_slimes_;
  std::optional<Biomes> biomes_;
};

}  // namespace slimelab::host
