#include "game/save.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/unicode.hpp"
#include "game/compression.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kLargestSaveFile = 16 * kMebibyte;
constexpr const char* kLevelFile = "level.dat";
constexpr const char* kGeneratorFile = "data/minecraft/world_gen_settings.dat";

bool is_there(const fs::path& file) {
  std::error_code unreadable;
  return exists(file, unreadable);
}

/// Its level.dat starts with a small version and the length of the rest, both little-endian.
bool is_of_bedrock(std::string_view bytes) {
  return bytes.size() > 8 && bytes.substr(1, 3) == std::string(3, '\0') &&
         bytes[8] == Tag::kCompound;
}

Tag read_nbt_file(const fs::path& file) {
  const std::string bytes = read_file(file, kLargestSaveFile);
  if (is_of_bedrock(bytes)) {
    throw BadInput(file.string() +
                   " is of Bedrock Edition, whose slime chunks are the same in every world; give "
                   "--edition bedrock in place of the save");
  }
  try {
    return read_nbt(bytes);
  } catch (const BadInput& cause) {
    const fs::path backup = file.string() + "_old";
    throw BadInput(fmt::format("{} is damaged: {}. {}", file.string(), cause.what(),
                               is_there(backup) ? "The game keeps a copy in " + backup.string()
                                                : "Type /seed in that world, and give --seed"));
  }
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

std::map<std::string, std::string> parse_properties(const std::string& text) {
  std::map<std::string, std::string> properties;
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

fs::path level_file_of(const fs::path& path) {
  if (!is_there(path)) throw BadInput("there is no save at " + path.string());
  const bool is_generator = path.filename() == fs::path(kGeneratorFile).filename();
  if (!is_directory(path) && !is_generator && path.filename() != "server.properties")
    return absolute(path);
  fs::path folder = is_directory(path) ? path : absolute(path).parent_path();
  if (is_generator) folder = folder.parent_path().parent_path();
  if (is_there(folder / kLevelFile)) return folder / kLevelFile;
  const fs::path properties = folder / "server.properties";
  if (!is_there(properties)) {
    throw BadInput(folder.string() +
                   " has no level.dat and no server.properties; name the folder of one world, as "
                   "in .minecraft/saves/NAME, or of a server");
  }
  const std::string name =
      parse_properties(decode(read_file(properties, kMebibyte), properties))["level-name"];
  const fs::path of_bedrock = folder / "worlds" / name;
  folder /= name.empty() ? "world" : name;
  if (is_there(folder / kLevelFile)) return folder / kLevelFile;
  if (is_there(of_bedrock / kLevelFile)) return of_bedrock / kLevelFile;
  throw BadInput(
      fmt::format("the server's world {} has no level.dat; start the server once, or give --seed",
                  folder.string()));
}

Save save_of(const Tag& level, const Tag& apart) {
  const Tag& data = level.at({"Data"});
  const Tag& settings =
      data.at({"WorldGenSettings"}).type != Tag::kEnd ? data.at({"WorldGenSettings"}) : apart;
  const Tag& seed =
      settings.at({"seed"}).is_integer() ? settings.at({"seed"}) : data.at({"RandomSeed"});
  if (!seed.is_integer()) {
    throw BadInput(fmt::format(
        "the save has no seed; from 26.1 on it is in {}, so name the whole folder, or give --seed",
        kGeneratorFile));
  }
  Save save{seed.integer, GameVersion::parse(data.at({"Version", "Name"}).text)
                              .value_or(GameVersion::of_data(data.at({"DataVersion"}).integer))};
  const Tag& generator = settings.at({"dimensions", "minecraft:overworld", "generator"});
  save.kind =
      lower(data.at({"generatorName"}).text) == "flat" ? "Superflat" : kind_of_world(generator);
  if (save.version < kFirstWithCaveBiomes && save.kind == "custom") save.kind = "normal";
  const auto player = place_in_overworld(data.at({"Player"}));
  save.center = player ? player : spawn_point(data);
  return save;
}

Save read_save(const fs::path& level_file) {
  const fs::path world = level_file.parent_path();
  const Tag level = read_nbt_file(level_file);
  Tag apart;
  for (const fs::path& folder : {world / "dimensions/minecraft/overworld", world}) {
    if (apart.type == Tag::kEnd && is_there(folder / kGeneratorFile))
      apart = read_nbt_file(folder / kGeneratorFile).at({"data"});
  }
  Save save = save_of(level, apart);
  if (const fs::path player = player_file(level.at({"Data"}));
      !player.empty() && is_there(world / player)) {
    if (const auto place = place_in_overworld(read_nbt_file(world / player))) save.center = place;
  }
  return save;
}

}  // namespace slimelab::host
