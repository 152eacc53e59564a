// Whether a slime can spawn at one block.
#pragma once

#include "game/biomes.hpp"
#include "game/place.hpp"
#include "query/regions.hpp"

namespace slimelab::host {

struct Spot {
  int64_t seed;
  Block block;
  bool is_slime_chunk;
  std::optional<Biome> biome;
  std::vector<std::string> obstacles{};
  std::optional<Block> nearest{};  ///< where one can, if none can here and that was asked

  bool can_spawn() const { return obstacles.empty(); }
};

class Spawning {
 public:
  /// How far nearest_to() looks, in chunks.
  static constexpr int64_t kFarthest = 256;

  Spawning(int64_t seed, Rule rule, GameVersion version, std::optional<Terrain> terrain);

  Spot at(const Block& block);

  /// In three dimensions; the lowest x, y and then z on a tie.
  std::optional<Block> nearest_to(const Block& from);

 private:
  int64_t seed_;
  Rule rule_;
  int64_t lowest_floor_;
  std::optional<Biomes> biomes_;
};

}  // namespace slimelab::host
