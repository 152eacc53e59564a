#include "experiment/server_facts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.hpp"
#include "experiment/server_config.hpp"
#include "game/spawn_rules.hpp"

namespace slimelab::host {
namespace {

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

}  // namespace

Facts facts_of_server(const Server& server, const fs::path& world, GameVersion version,
                      const SaveFiles& files) {
  if (!are_of_bedrock(server.properties))
    return ServerReader(server, world, version, files).facts();
  Facts facts = {{"edition", "bedrock"}};
  if (const auto found = server.properties.find("tick-distance"); found != server.properties.end())
    facts["simulation-distance"] = found->second;
  return facts;
}

}  // namespace slimelab::host
