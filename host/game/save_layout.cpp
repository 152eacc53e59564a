#include "game/save_layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace slimelab::host {
namespace {

constexpr const char* kPropertiesFile = "server.properties";

bool is_same_place(const fs::path& a, const fs::path& b) {
  std::error_code not_on_disk;
  return a.lexically_normal() == b.lexically_normal() || equivalent(a, b, not_on_disk);
}

/// The level.dat of the world that a server names, whether or not it is there.
fs::path level_file_of(const Server& server, const SaveFiles& files) {
  const fs::path name = replaced(server.level_name(), "\\", "/");
  const fs::path usual = files.in_any_case(server.folder, name) / kLevelFile;
  const fs::path gathered = files.in_any_case(server.folder, "worlds" / name) / kLevelFile;
  return (!files.has(usual) && files.has(gathered) ? gathered : usual).lexically_normal();
}

/// A server at any height that names this world or, failing that, one just above it. The way to the
/// world may lead through a link, so its real place is looked at too.
std::optional<Server> server_around(const fs::path& level_file, const SaveFiles& files) {
  const auto marks = {kPropertiesFile, "spigot.yml", "paper.yml",
                      "config/paper-world-defaults.yml"};
  std::optional<Server> near;
  for (const fs::path& world :
       {level_file.parent_path(), weakly_canonical(level_file).parent_path()}) {
    int height = 0;
    for (fs::path folder = world; folder.has_relative_path(); ++height) {
      folder = folder.parent_path();
      if (std::ranges::none_of(marks, [&](const char* mark) { return files.has(folder / mark); }))
        continue;
      Server server = server_of(folder / kPropertiesFile, files);
      if (is_same_place(level_file_of(server, files), level_file)) return server;
      server.world_names = {world.lexically_relative(folder), world.filename()};
      if (!near && height < 2) near = server;
    }
  }
  return near;
}

SaveLayout layout_of_server(const fs::path& properties, const SaveFiles& files) {
  const Server server = server_of(properties, files);
  const fs::path level_file = level_file_of(server, files);
  if (files.has(level_file)) return {level_file, server};
  if (are_of_bedrock(server.properties)) return {{}, server};
  throw BadInput(
      fmt::format("the server's world {} has no level.dat; start the server once, or name the "
                  "world's own folder",
                  level_file.parent_path().string()));
}

/// The folder of the one server or world in a zip.
fs::path folder_in_zip(const fs::path& zip, const SaveFiles& files) {
  if (const auto servers = files.shallowest_with(kPropertiesFile); servers.size() == 1)
    return servers[0];
  std::vector<fs::path> worlds = files.shallowest_with(kLevelFile);
  if (worlds.empty())
    throw BadInput(zip.string() + " is a zip with no level.dat in it, so it holds no world");
  std::erase_if(worlds, [all = worlds](const fs::path& world) {  // Spigot's other dimensions
    return std::ranges::any_of(all, [&](const std::string& main) {
      return world == main + "_nether" || world == main + "_the_end";
    });
  });
  if (worlds.size() == 1) return worlds[0];
  throw BadInput(fmt::format("{} holds several worlds, such as {} and {}; unpack it, and name one",
                             zip.string(), in_quotes(worlds[0].filename().string()),
                             in_quotes(worlds[1].filename().string())));
}

/// The world's folder above its world_gen_settings.dat, which Paper keeps deeper than the game.
fs::path world_above(const fs::path& generator_file, const SaveFiles& files) {
  fs::path folder = generator_file.parent_path();
  for (int height = 0; height < 6; ++height, folder = folder.parent_path()) {
    if (files.has(folder / kLevelFile)) return folder;
  }
  throw BadInput(generator_file.string() +
                 " lies in no world's folder; name the folder that has level.dat");
}

}  // namespace

bool is_properties_file(const fs::path& name) {
  return lower(name.extension().string()) == ".properties";
}

bool is_name_of_zip(const fs::path& name) {
  const std::string ending = lower(name.extension().string());
  return ending == ".zip" || ending == ".mcworld";
}

std::string Server::level_name() const {
  const auto name = properties.find("level-name");
  return name != properties.end() && !name->second.empty() ? name->second : "world";
}

Server server_of(const fs::path& properties, const SaveFiles& files) {
  Server server{properties.parent_path(), parse_properties(files.text_of(properties))};
  server.world_names = {server.level_name()};
  return server;
}

SaveLayout layout_of(const fs::path& named, const SaveFiles& files) {
  if (!exists(named)) throw BadInput("there is no save at " + named.string());
  if (is_properties_file(named)) return layout_of_server(named, files);
  fs::path path = named;
  if (files.is_in_zip()) path = folder_in_zip(named, files);
  if (named.filename() == fs::path(kGeneratorFile).filename()) path = world_above(named, files);
  if (named.extension() == ".yml") path = named.parent_path();
  if (!files.is_in_zip() && !is_directory(path)) return {path, server_around(path, files)};
  if (files.has(path / kLevelFile))
    return {path / kLevelFile, server_around(path / kLevelFile, files)};
  if (files.has(path / kPropertiesFile)) return layout_of_server(path / kPropertiesFile, files);
  throw BadInput(path.string() +
                 " has no level.dat and no server.properties; name the folder of one world, as "
                 "in .minecraft/saves/NAME, or of a server");
}

}  // namespace slimelab::host
