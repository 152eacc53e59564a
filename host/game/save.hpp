// Where a world and its server lie, from any of their files that a player may name, and what the
// world's folder says about its slime chunks. Nothing here writes.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "game/nbt.hpp"
#include "game/place.hpp"
#include "game/save_files.hpp"
#include "game/version.hpp"

namespace slimelab::host {

// server.properties, in the form of Java's Properties.

using Properties = std::map<std::string, std::string>;

Properties parse_properties(const std::string& text);

inline bool are_of_bedrock(const Properties& properties) {
  return properties.contains("server-portv6") || properties.contains("tick-distance");
}

inline constexpr const char* kLevelFile = "level.dat";
inline constexpr const char* kGeneratorFile = "data/minecraft/world_gen_settings.dat";
inline constexpr const char* kOverworldFolder = "dimensions/minecraft/overworld";

bool is_properties_file(const fs::path& name);
bool is_name_of_zip(const fs::path& name);

struct Server {
  fs::path folder;
  Properties properties;

  /// Its own name for a world, which may be any of these.
  std::vector<std::string> world_names{};

  std::string level_name() const;
};

struct SaveLayout {
  fs::path level_file;  ///< empty if a Bedrock server has none yet
  std::optional<Server> server;

  fs::path world() const { return level_file.parent_path(); }
};

/// `named` is the absolute path that `files` was made with. Throws BadInput with the cause.
SaveLayout layout_of(const fs::path& named, const SaveFiles& files);

/// The server whose server.properties is that file, with the world that it names.
Server server_of(const fs::path& properties, const SaveFiles& files);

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
