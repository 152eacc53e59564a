// Where a world and its server lie, from any of their files that a player may name.
#pragma once

#include "game/properties.hpp"
#include "game/save_files.hpp"

namespace slimelab::host {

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

}  // namespace slimelab::host
