// What a world's folder says about its slime chunks. Nothing here writes.
#pragma once

#include <optional>

#include "game/nbt.hpp"
#include "game/place.hpp"
#include "game/save_files.hpp"
#include "game/version.hpp"

namespace slimelab::host {

struct Save {
  bool is_bedrock = false;  ///< then it has only a centre and a simulation distance
  int64_t seed = 0;
  GameVersion version{};
  std::string saved_by{};  ///< "18w22a" or "before 1.9", if the version is only the nearest known

  /// "normal", "Large Biomes", "Amplified", "Superflat", "single-biome" or "custom".
  std::string kind = "normal";
  std::string only_biome{};  ///< of a Superflat or single-biome world, as the game names it

  std::optional<Block> center{};  ///< the player in the overworld, or else the world's spawn point
  std::optional<int64_t> simulation_distance{};
  std::string name{};  ///< which a server sets to its level-name
};

/// Throws BadInput with the cause.
Save read_save(const fs::path& level_file, const SaveFiles& files);

/// From the root of level.dat, and the compound with the seed and the generator if that lies apart.
Save save_of(const Tag& level, const Tag& apart = {});

/// From the bytes of a level.dat, if that is of Bedrock Edition.
std::optional<Save> bedrock_save_of(std::string_view bytes);

}  // namespace slimelab::host
