#include "game/save.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "game/compression.hpp"
#include "game/save_layout.hpp"

namespace slimelab::host {
namespace {

/// What people take for a save, by its first bytes.
constexpr std::pair<std::string_view, const char*> kOtherFiles[] = {
    {"\x89PNG", "a picture"},
    {"\xFF\xD8\xFF", "a picture"},
    {"Rar!", "a RAR archive, which must be unpacked"},
    {"7z\xBC\xAF", "a 7z archive, which must be unpacked"}};

Tag nbt_in(const fs::path& file, std::string_view bytes, const SaveFiles& files) try {
  return read_nbt(bytes);
} catch (const BadInput& cause) {
  const auto* other = std::ranges::find_if(
      kOtherFiles, [&](const auto& one) { return bytes.starts_with(one.first); });
  if (other != std::end(kOtherFiles) || !lower(file.extension().string()).starts_with(".dat")) {
    throw BadInput(
        fmt::format("{} is not a save{}{}; name a world's folder, its level.dat, or a zip of it",
                    file.string(), other != std::end(kOtherFiles) ? ", but " : "",
                    other != std::end(kOtherFiles) ? other->second : ""));
  }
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
