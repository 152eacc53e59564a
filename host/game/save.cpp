#include "game/save.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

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
  refuse(
      "the server's world {} has no level.dat; start the server once, or name the world's own "
      "folder",
      level_file.parent_path().string());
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
  refuse("{} holds several worlds, such as {} and {}; unpack it, and name one", zip.string(),
         in_quotes(worlds[0].filename().string()), in_quotes(worlds[1].filename().string()));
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

/// What people take for a save, by its first bytes.
constexpr std::pair<std::string_view, const char*> kOtherFiles[] = {
    {"\x89PNG", "a picture"},
    {"\xFF\xD8\xFF", "a picture"},
    {"Rar!", "a RAR archive, which must be unpacked"},
    {"7z\xBC\xAF", "a 7z archive, which must be unpacked"}};

Tag nbt_in(const fs::path& file, std::string_view bytes, const SaveFiles& files) try {
  return read_nbt(bytes);
} catch (const BadInput& cause) {
  const auto* other =
      first_where(kOtherFiles, [&](auto& one) { return bytes.starts_with(one.first); });
  if (other != nullptr || !lower(file.extension().string()).starts_with(".dat"))
    refuse("{} is not a save{}; name a world's folder, its level.dat, or a zip of it",
           file.string(), other != nullptr ? std::string(", but ") + other->second : "");
  const fs::path backup = file.string() + "_old";
  throw BadInput(fmt::format("{} is damaged: {}.", file.string(), cause.what()),
                 files.has(backup)
                     ? "The game keeps a copy in " + backup.string()
                     : "Type /seed in that world, and give that as " + key_ref("seed"));
}

std::optional<Tag> nbt_if_whole(std::string_view bytes, std::endian order) try {
  return read_nbt(bytes, order);
} catch (const BadInput&) {
  return std::nullopt;
}

std::optional<Block> block_of(const std::vector<double>& numbers) {
  if (numbers.size() != 3 ||
      !std::ranges::all_of(numbers, [](double one) { return std::abs(one) <= 3e7; }))
    return std::nullopt;
  return Block{block_at(numbers[0]).value_or(0), block_at(numbers[1]).value_or(0),
               block_at(numbers[2]).value_or(0)};
}

std::optional<Block> place_in_overworld(const Tag& player) {
  const Tag& dimension = player.at({"Dimension"});
  const bool is_overworld = dimension.type == Tag::kString ? dimension.text == "minecraft:overworld"
                                                           : dimension.integer == 0;
  return is_overworld ? block_of(player.at({"Pos"}).numbers()) : std::nullopt;
}

std::optional<Block> spawn_point(const Tag& data) {
  if (!data.at({"SpawnX"}).is_integer()) return block_of(data.at({"spawn", "pos"}).numbers());
  return block_of({data.at({"SpawnX"}).real, data.at({"SpawnY"}).real, data.at({"SpawnZ"}).real});
}

std::string kind_of_world(const Tag& generator) {
  const std::string& settings = generator.at({"settings"}).text;
  const Tag& source = generator.at({"biome_source"});
  if (generator.at({"type"}).text == "minecraft:flat") return "Superflat";
  if (source.at({"type"}).text == "minecraft:fixed") return "single-biome";
  if (settings == "minecraft:amplified") return "Amplified";
  if (source.at({"type"}).text != "minecraft:multi_noise" ||
      source.at({"biomes"}).type != Tag::kEnd)
    return "custom";
  return settings == "minecraft:large_biomes" ? "Large Biomes"
         : settings == "minecraft:overworld"  ? "normal"
                                              : "custom";
}

/// From 26.1 on, the player has a file of their own.
fs::path player_file(const Tag& data) {
  std::string uuid;
  for (const double part : data.at({"singleplayer_uuid"}).numbers())
    uuid += fmt::format("{:08x}", static_cast<uint32_t>(block_at(part).value_or(0)));
  if (uuid.size() != 32) return {};
  for (const size_t dash : {8, 13, 18, 23}) uuid.insert(dash, "-");
  return fs::path("players/data") / (uuid + ".dat");
}

}  // namespace

Properties parse_properties(const std::string& text) {
  Properties properties;
  for (const auto& [location, line] : lines_of(text, "")) {
    const size_t split_at = line.find_first_of("=:");
    if (line[0] == '#' || line[0] == '!' || split_at == std::string::npos) continue;
    const std::string escaped = trim(line.substr(split_at + 1));
    std::string& value = properties[trim(line.substr(0, split_at))] = "";
    for (size_t i = 0; i < escaped.size(); ++i) {
      if (escaped[i] == '\\' && escaped.compare(i + 1, 1, "u") == 0) {
        std::string wide = "\xFF\xFE";  // UTF-16, in which two escapes may be one character
        for (uint16_t unit = 0; escaped.compare(i, 2, "\\u") == 0 && i + 6 <= escaped.size();
             i += 6) {
          std::from_chars(&escaped[i + 2], &escaped[i + 6], unit, 16);
          wide += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
        }
        if (wide.size() > 2) --i;
        value += decode(wide, "server.properties");
      } else {
        value += escaped[escaped[i] == '\\' && i + 1 < escaped.size() ? ++i : i];
      }
    }
  }
  return properties;
}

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

std::optional<Save> bedrock_save_of(std::string_view bytes) {
  // A small version and the length of the rest come first, though some tools leave them out.
  const bool has_header = bytes.size() > 8 && bytes[0] != 0 &&
                          bytes.substr(1, 3) == std::string(3, '\0') &&
                          (bytes[8] == Tag::kCompound || bytes[0] == 1);
  if (!has_header && nbt_if_whole(bytes, std::endian::big)) return std::nullopt;
  const auto root = nbt_if_whole(bytes.substr(has_header ? 8 : 0), std::endian::little);
  if (!has_header && !root) return std::nullopt;
  if (!root || root->items.empty()) {
    throw BadInput(
        "the save is of Bedrock Edition, but its settings cannot be read. All its worlds have the "
        "same slime chunks",
        "give " + key_ref("edition", "bedrock") + " in place of the save");
  }
  Save save{.is_bedrock = true, .center = spawn_point(*root)};
  if (const Tag& range = root->at({"serverChunkTickRange"}); range.integer > 0)
    save.simulation_distance = range.integer;
  return save;
}

Save save_of(const Tag& level, const Tag& apart) {
  const Tag& data = level.at({"Data"});
  const Tag& settings =
      data.at({"WorldGenSettings"}).type != Tag::kEnd ? data.at({"WorldGenSettings"}) : apart;
  const Tag& seed =
      settings.at({"seed"}).is_integer() ? settings.at({"seed"}) : data.at({"RandomSeed"});
  if (!seed.is_integer()) {
    throw BadInput(
        fmt::format("the save has no seed; from 26.1 on it is in {}, so that file is needed too.",
                    kGeneratorFile),
        fmt::format("Give the whole folder as {}, or give {}", key_ref("save"), key_ref("seed")));
  }
  const std::string& name = data.at({"Version", "Name"}).text;
  const int64_t data_version = data.at({"DataVersion"}).integer;
  const auto named = GameVersion::parse(name);
  Save save{.seed = seed.integer,
            .version = named.value_or(GameVersion::of_data(data_version)),
            .name = data.at({"LevelName"}).text};
  if (!named) save.saved_by = data_version == 0 ? "before 1.9" : one_line(name.substr(0, 40));
  const Tag& generator = settings.at({"dimensions", "minecraft:overworld", "generator"});
  save.kind =
      lower(data.at({"generatorName"}).text) == "flat" ? "Superflat" : kind_of_world(generator);
  if (save.version < kFirstWithCaveBiomes && save.kind == "custom") save.kind = "normal";
  if (save.kind == "single-biome") save.only_biome = generator.at({"biome_source", "biome"}).text;
  if (save.kind == "Superflat") save.only_biome = generator.at({"settings", "biome"}).text;
  const auto player = place_in_overworld(data.at({"Player"}));
  save.center = player ? player : spawn_point(data);
  return save;
}

Save read_save(const fs::path& level_file, const SaveFiles& files) {
  const std::string bytes = files.read(level_file);
  if (auto of_bedrock = bedrock_save_of(bytes)) return *of_bedrock;
  const Tag level = nbt_in(level_file, bytes, files);
  const fs::path world = level_file.parent_path();
  const auto tag_in = [&](const fs::path& file) { return nbt_in(file, files.read(file), files); };
  Tag apart;
  for (const fs::path& folder : {world / kOverworldFolder, world}) {
    if (apart.type == Tag::kEnd && files.has(folder / kGeneratorFile))
      apart = tag_in(folder / kGeneratorFile).at({"data"});
  }
  Save save = save_of(level, apart);
  if (const fs::path player = player_file(level.at({"Data"}));
      !player.empty() && files.has(world / player)) {
    if (const auto place = place_in_overworld(tag_in(world / player))) save.center = place;
  }
  return save;
}

}  // namespace slimelab::host
