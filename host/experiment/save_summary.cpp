#include "experiment/save_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/numbers.hpp"
#include "experiment/yaml.hpp"
#include "game/save.hpp"
#include "game/spawn_rules.hpp"
#include "game/version.hpp"

namespace slimelab::host {
namespace {

/// The low 32 bits of the digits in a base.
std::optional<uint32_t> low_bits(std::string_view digits, size_t base) {
  uint32_t number = 0;
  for (const char digit : digits) {
    const size_t value = std::string_view("0123456789abcdef").substr(0, base).find(digit);
    if (value == std::string_view::npos) return std::nullopt;
    number = number * base + value;
  }
  return digits.empty() ? std::nullopt : std::optional(number);
}

std::optional<uint32_t> whole_number(const std::string& digits) {
  if (digits.starts_with("0x")) return low_bits(digits.substr(2), 16);
  if (digits.starts_with("0b")) return low_bits(digits.substr(2), 2);
  if (digits.starts_with('0')) return low_bits(digits, 8);
  const size_t colon = digits.rfind(':');  // 1:30 is 90
  if (colon == std::string::npos) return low_bits(digits, 10);
  const auto high = whole_number(digits.substr(0, colon));
  const auto low = low_bits(digits.substr(colon + 1), 10);
  return high && low && *low < 60 ? std::optional(*high * 60 + *low) : std::nullopt;
}

/// The texts of some keys of the game.
using Facts = std::map<std::string, std::string>;

constexpr GameVersion kFirstWithDimensionFolders{26, 1};

class ServerReader {
 public:
  ServerReader(const Server& server, const fs::path& world, GameVersion version,
               const SaveFiles& files)
      : server_(server),
        version_(version),
        files_(files),
        sections_(server.world_names),
        spigot_(config_in(server.folder / "spigot.yml")),
        old_paper_(config_in(server.folder / "paper.yml")) {
    // Paper moves the world's section there, and its files, when it is upgraded.
    sections_.insert(version < kFirstWithDimensionFolders ? sections_.end() : sections_.begin(),
                     "minecraft:overworld");
    sections_.emplace_back("default");
    is_spigot_ = files.has(server.folder / "spigot.yml") || files.has(server.folder / "paper.yml");
    for (const fs::path& file :
         {world / kOverworldFolder / "paper-world.yml", world / "paper-world.yml",
          server.folder / "config/paper-world-defaults.yml"}) {
      if (files.has(file)) paper_.push_back(config_in(file));
    }
  }

  Facts facts() && {
    if (const auto salt = of_spigot("seed-slime")) facts_["slime-salt"] = std::to_string(*salt);
    read_ranges();
    read_despawn_range();
    if (const Value* all = of_paper({"all-chunks-are-slime-chunks"}); all && all->boolean())
      facts_["all-slime"] = "true";
    if (const Value* height = of_paper({"slime-spawn-height.slime-chunk.maximum"})) {
      const auto below = try_number(height->scalar);
      if (!below)
        height->fail("the height limit of slimes must be a number, not " +
                     in_quotes(height->scalar));
      if (*below != SpawnRules::kUsualHighestFloor + 1)
        facts_["slime-height"] = fmt::format("{}", *below);
    }
    return std::move(facts_);
  }

 private:
  ServerConfig config_in(const fs::path& file) const { return {files_.text_of(file), file}; }

  /// Text counts as absent, so `default` leaves the choice to the next section, or to the server.
  std::optional<int32_t> of_spigot(const char* key) const {
    for (const std::string& section : sections_) {
      const Value* value = spigot_.find(fmt::format("world-settings.{}.{}", section, key));
      if (const auto number = value ? java_int_of(*value) : std::nullopt) return number;
    }
    return std::nullopt;
  }

  /// The first of the paths in the first file that has one. Before 1.19, Paper had one file.
  const Value* of_paper(std::initializer_list<const char*> paths) const {
    const auto first_in = [&](const ServerConfig& config, const std::string& prefix) {
      const Value* value = nullptr;
      for (const char* path : paths) value = value ? value : config.find(prefix + path);
      return value;
    };
    for (const ServerConfig& config : paper_) {
      if (const Value* value = first_in(config, "entities.spawning.")) return value;
    }
    for (const std::string& section : sections_) {
      if (const Value* value = first_in(old_paper_, "world-settings." + section + '.'))
        return value;
    }
    return nullptr;
  }

  /// The server takes a value that is no number for its default, which cuts nothing.
  int32_t distance(const char* key) const {
    if (const auto own = of_spigot(key); own && *own > 0) return *own;
    const auto found = server_.properties.find(key);
    const auto number =
        found != server_.properties.end() ? try_number(found->second) : std::nullopt;
    return static_cast<int32_t>(
        std::clamp<double>(number.value_or(SpawnRanges::kMostChunks), 0, SpawnRanges::kMostChunks));
  }

  void read_ranges() {
    const auto keep = [&](const char* key, int32_t chunks) {
      if (chunks < SpawnRanges::kMostChunks) facts_[key] = std::to_string(chunks);
    };
    // Before 1.18, chunks ticked as far as they were seen.
    const bool has_own =
        version_ >= kFirstWithCaveBiomes || server_.properties.contains("simulation-distance");
    keep("simulation-distance", distance(has_own ? "simulation-distance" : "view-distance"));
    if (is_spigot_ || !paper_.empty())
      keep("spawn-range",
           std::min(of_spigot("mob-spawn-range").value_or(INT32_MAX), distance("view-distance")));
  }

  /// A shape that is no sphere is told in words, and so refused where a farm needs the range.
  void read_despawn_range() {
    const auto blocks = [](const Value* value) {
      if (value == nullptr || lower(value->scalar) == "default") return SpawnRanges::kFarthest;
      return static_cast<int32_t>(value->integer(0, INT32_MAX));
    };
    const int32_t across =
        blocks(of_paper({"despawn-ranges.monster.hard", "despawn-ranges.monster.hard.horizontal",
                         "despawn-ranges.hard"}));
    const int32_t up =
        blocks(of_paper({"despawn-ranges.monster.hard", "despawn-ranges.monster.hard.vertical",
                         "despawn-ranges.hard"}));
    if (std::min(across, up) >= SpawnRanges::kFarthest) return;
    const Value* shape = of_paper({"despawn-range-shape"});
    const bool is_sphere =
        across == up && (shape == nullptr || lower(shape->scalar) == "ellipsoid");
    facts_["despawn-range"] =
        is_sphere ? std::to_string(across)
                  : fmt::format("no sphere (despawn-ranges: {} across and {} up)", across, up);
  }

  const Server& server_;
  GameVersion version_;
  const SaveFiles& files_;
  std::vector<std::string> sections_;  ///< of world-settings; an earlier one wins
  ServerConfig spigot_, old_paper_;
  std::vector<ServerConfig> paper_;  ///< likewise
  bool is_spigot_ = false;
  Facts facts_;
};

/// For the world in the folder `world`. A range or a height that is the game's own is left out.
/// Throws BadInput for a setting that cannot be read.
Facts facts_of_server(const Server& server, const fs::path& world, GameVersion version,
                      const SaveFiles& files) {
  if (!are_of_bedrock(server.properties))
    return ServerReader(server, world, version, files).facts();
  Facts facts = {{"edition", "bedrock"}};
  if (const auto found = server.properties.find("tick-distance"); found != server.properties.end())
    facts["simulation-distance"] = found->second;
  return facts;
}

/// Absolute, with no separator at its end. The system follows a link before it goes up from there.
fs::path plain_path(const fs::path& path) {
  const bool goes_up = std::ranges::count(path, "..") > 0;
  const fs::path plain =
      goes_up ? weakly_canonical(absolute(path)) : absolute(path).lexically_normal();
  return plain.has_filename() ? plain : plain.parent_path();
}

Facts facts_of_world(const Save& save) {
  Facts facts;
  if (save.center) facts["center-block"] = fmt::format("{},{}", save.center->x, save.center->z);
  if (save.simulation_distance)
    facts["simulation-distance"] = std::to_string(*save.simulation_distance);
  if (save.is_bedrock) {
    facts["edition"] = "bedrock";
    return facts;
  }
  facts.insert({{"seed", std::to_string(save.seed)},
                {"game-version", save.version.text()},
                {"world-type", save.kind}});
  if (!save.saved_by.empty()) facts["saved-by"] = save.saved_by;
  if (!save.only_biome.empty())
    facts["biome"] = one_line(replaced(save.only_biome, "minecraft:", ""));
  return facts;
}

/// A world in .minecraft/saves/ is played with the options beside that folder.
Facts facts_of_client(const fs::path& world, const SaveFiles& files) {
  const fs::path saves = world.parent_path();
  if (saves.filename() != "saves") return {};
  const std::string distance =
      parse_properties(files.text_of(saves.parent_path() / "options.txt"))["simulationDistance"];
  if (try_number(distance).value_or(INT32_MAX) >= SpawnRanges::kMostChunks) return {};
  return {{"simulation-distance", distance}};
}

std::string text_of(const Facts& facts) {
  Value map{.kind = Value::Kind::kMap};
  for (const auto& [key, text] : facts) map.set(key, text);
  return yaml_text(map);
}

}  // namespace

ServerConfig::ServerConfig(const std::string& text, const std::string& source) {
  add("", parse_server_yaml(text, source));
}

void ServerConfig::add(const std::string& path, const Value& value) {
  if (!value.is_map()) values_[path] = value;
  for (const Value& item : value.is_map() ? std::span(value.items) : std::span<const Value>())
    add(item.key == "<<" ? path : path + (path.empty() ? "" : ".") + item.key, item);
}

const Value* ServerConfig::find(const std::string& path) const {
  const auto found = values_.find(path);
  return found != values_.end() && found->second.is_text() ? &found->second : nullptr;
}

std::optional<int32_t> java_int_of(const Value& value) {
  constexpr size_t kLongest = 100;
  if (value.is_quoted || value.scalar.starts_with('_') || value.scalar.size() > kLongest)
    return std::nullopt;
  const std::string text = replaced(lower(value.scalar), "_", "");
  if (const auto whole = whole_number(text.substr(text.find_first_of("+-") == 0 ? 1 : 0)))
    return static_cast<int32_t>(text.starts_with('-') ? 0 - *whole : *whole);
  const auto fraction =
      text.find_first_of(".e") != std::string::npos ? try_number(text) : std::nullopt;
  return fraction ? std::optional(
                        static_cast<int32_t>(std::clamp<double>(*fraction, INT32_MIN, INT32_MAX)))
                  : std::nullopt;
}

std::string summarize_save(const fs::path& path) {
  const fs::path named = plain_path(path);
  const SaveFiles files(named);
  const SaveLayout layout = layout_of(named, files);
  const Save save =
      layout.level_file.empty() ? Save{.is_bedrock = true} : read_save(layout.level_file, files);
  Facts facts;
  if (layout.server && are_of_bedrock(layout.server->properties) == save.is_bedrock) {
    facts = facts_of_server(*layout.server, layout.world(), save.version, files);
  } else if (!save.is_bedrock) {
    facts = facts_of_server({layout.world(), {}}, layout.world(), save.version,
                            files);  // Paper's file in the world
    facts.merge(facts_of_client(layout.world(), files));
  }
  facts.merge(facts_of_world(save));
  return text_of(facts);
}

std::string summarize_server(const fs::path& properties) {
  const fs::path named = plain_path(properties);
  const SaveFiles files(named);
  const Server server = server_of(named, files);
  return text_of(
      facts_of_server(server, files.in_any_case(server.folder, server.level_name()), {}, files));
}

}  // namespace slimelab::host
