#include "experiment/save_summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.hpp"
#include "experiment/server_facts.hpp"
#include "experiment/yaml.hpp"
#include "game/save.hpp"
#include "game/spawn_rules.hpp"

namespace slimelab::host {
namespace {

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
  for (const auto& [key, text] : facts) map.set({Value::Kind::kText, {}, key, text});
  return yaml_text(map);
}

}  // namespace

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
