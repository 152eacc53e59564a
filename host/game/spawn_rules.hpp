// What decides whether a slime can spawn, beside the chunk and the biome. Servers can change it.
#pragma once

#include <cstdint>
#include <string>

#include "game/version.hpp"

namespace slimelab::host {

/// How far from the player slimes spawn. The defaults are the game's own, and the largest.
struct SpawnRanges {
  static constexpr int32_t kMostChunks = 8;
  static constexpr int32_t kNearest = 24, kFarthest = 128;  ///< blocks

  int32_t simulation_distance = kMostChunks;  ///< chunks from the player's, on both axes
  int32_t spawn_range = kMostChunks;          ///< chunks to a chunk's centre, on the map
  int32_t despawn_range = kFarthest;          ///< blocks, in three dimensions

  bool operator==(const SpawnRanges&) const = default;

  /// Equal for ranges that let the same blocks spawn.
  SpawnRanges simplified() const;

  /// Those that are not the defaults: "the spawn range 6 and the despawn range 96".
  std::string text() const;
};

/// Where in a world slimes spawn.
struct SpawnRules {
  static constexpr int32_t kUsualHighestFloor = 39, kHighestBlock = 319;

  GameVersion version{};
  int32_t highest_floor = kUsualHighestFloor;  ///< of a slime's feet
  bool is_all_slime = false;                   ///< every chunk is a slime chunk

  /// The lowest height for a slime's feet, which is just above the world's bottom.
  int32_t lowest_floor() const { return version < kFirstWithCaveBiomes ? 1 : -63; }
};

}  // namespace slimelab::host
