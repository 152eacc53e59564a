// What a world's folder says about its slime chunks. Nothing here writes.
#pragma once

#include <map>
#include <optional>

#include "base/files.hpp"
#include "game/nbt.hpp"
#include "game/place.hpp"
#include "game/version.hpp"

namespace slimelab::host {

struct Save {
  int64_t seed = 0;
  GameVersion version{};

  /// "normal", "Large Biomes", "Amplified", "Superflat", "single-biome" or "custom".
  std::string kind = "normal";

  std::optional<Block> center{};  ///< the player in the overworld, or else the world's spawn point
};

/// The level.dat that `path` is, or that a world's or a server's folder has.
fs::path level_file_of(const fs::path& path);

/// Throws BadInput with the cause.
Save read_save(const fs::path& level_file);

/// From the root of level.dat, and the compound with the seed and the generator if that lies apart.
Save save_of(const Tag& level, const Tag& apart = {});

/// The keys and values of server.properties.
std::map<std::string, std::string> parse_properties(const std::string& text);

}  // namespace slimelab::host
