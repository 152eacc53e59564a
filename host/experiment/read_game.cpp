// The player's world: its seeds, its version and its server's rules.
#include <fmt/format.h>

#include <cmath>

#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "experiment/keys.hpp"
#include "experiment/readers.hpp"
#include "experiment/save_summary.hpp"
#include "experiment/seed_list.hpp"
#include "experiment/yaml.hpp"
#include "game/place.hpp"
#include "game/save.hpp"

namespace slimelab::host {
namespace {

constexpr int64_t kHighestBlock = 4096;

/// "The save has the seed 5, version 1.21, and the salt 7."
std::string account_of(const Value& facts, const char* what) {
  constexpr std::pair<const char*, const char*> kWords[] = {
      {"edition", "the edition "},
      {"seed", "the seed "},
      {"game-version", "version "},
      {"world-type", "world type "},
      {"biome", "the one biome "},
      {"slime-salt", "the salt "},
      {"simulation-distance", "the simulation distance "},
      {"spawn-range", "the spawn range "},
      {"despawn-range", "the despawn range "},
      {"slime-height", "slimes below y "},
      {"center-block", "its player or spawn point at "}};
  std::vector<std::string> parts;
  for (const auto& [key, words] : kWords) {
    const Value* fact = facts.find(key);
    if (fact && fact->key == "game-version" && facts.find("saved-by"))
      fact = facts.find("saved-by");
    if (fact) parts.push_back(words + fact->text());
  }
  if (facts.is_on("all-slime")) parts.emplace_back("slime in every chunk");
  if (parts.size() > 1) parts.back().insert(0, "and ");
  return one_line(fmt::format("The {} has {}.", what, joined(parts, ", ")));
}

/// A server.properties that is given for its seed.
const Value* named_properties(const Value& settings) {
  const Value* seed = settings.find("seed");
  const Value* file = seed && seed->is_map() ? seed->find("file") : settings.find("seed-file");
  return file && file->is_text() && is_properties_file(file->text()) ? file : nullptr;
}

/// What the save says, if there is one, under what the settings say.
Value facts_of_game(const Value& settings, Reading reading) {
  Value facts{.kind = Value::Kind::kMap};
  const Value* save = settings.find("save");
  if (save && trim(save->text()).empty())
    save->fail("save needs the folder of a world or a server");
  if (const Value* source = save ? save : named_properties(settings)) {
    facts = parse_yaml(reading.inputs.summary_of(*source, save ? summarize_save : summarize_server),
                       source->text());
    for (Value& fact : facts.items) {
      fact.location.line = 0;
      fact.is_from_save = true;
    }
    if (!facts.items.empty()) reading.notes.push_back(account_of(facts, save ? "save" : "server"));
  }
  for (const Key& key : keys_of({Group::kGame})) {
    if (const Value* given = settings.find(key.name)) facts.set(*given);
  }
  return facts;
}

Rule read_rule(const Value& facts, Reading reading) {
  const Value* edition = facts.find("edition");
  const Value* salt = facts.find("slime-salt");
  Rule rule{.is_bedrock = edition != nullptr && edition->choice({"java", "bedrock"}) == "bedrock"};
  for (const char* key :
       {"slime-salt", "spawn-range", "despawn-range", "slime-height", "all-slime"}) {
    if (const Value* stray = rule.is_bedrock ? facts.find(key) : nullptr)
      stray->refuse("{} belongs to a Java Edition server; Bedrock has none", stray->name());
  }
  if (salt == nullptr) return rule;
  const int64_t number = salt->integer(INT64_MIN, INT64_MAX);
  rule.salt = static_cast<int32_t>(number);
  if (rule.salt != number)
    reading.notes.push_back(
        fmt::format("A server cuts that salt to 32 bits, which gives {}.", rule.salt));
  return rule;
}

GameVersion read_version(const Value& value) {
  if (const auto version = GameVersion::parse(trim(value.text()))) return *version;
  value.fail(in_quotes(value.text()) +
             " is not a version of the game; write it as in 1.21.4 or 26.2, and for a snapshot "
             "name the release that it led to");
}

/// The worlds that have other biomes than the recipe's, or nothing.
std::string unknown_worlds(const Game& game, const std::string& type) {
  if (game.rule.is_bedrock) return "Bedrock Edition";
  if (type != "normal" && type != "Large Biomes") return type + " worlds";
  return game.spawning.version < kFirstWithCaveBiomes ? "versions before 1.18" : "";
}

SpawnRules read_spawn_rules(const Value& facts) {
  SpawnRules rules{.is_all_slime = facts.is_on("all-slime")};
  if (const Value* version = facts.find("game-version")) rules.version = read_version(*version);
  if (const Value* height = facts.find("slime-height")) {
    const auto below = try_number(height->text());
    if (!below)
      height->refuse("{} must be a number, not {}", height->name(), in_quotes(height->text()));
    rules.highest_floor = static_cast<int32_t>(std::clamp<double>(
        std::ceil(*below) - 1, rules.lowest_floor() - 1, SpawnRules::kHighestBlock));
  }
  return rules;
}

/// A save may name a biome of a mod, whose slimes are not known.
std::optional<Biome> read_only_biome(const Value& facts) {
  const Value* name = facts.find("biome");
  if (name == nullptr) return std::nullopt;
  const auto biome = biome_called(replaced(lower(trim(name->text())), " ", "_"));
  if (!biome && !name->is_from_save)
    name->fail(in_quotes(name->text()) +
               " is no biome of the game; write it as in plains or mushroom_fields");
  return biome;
}

/// Nothing, with a warning, if the biomes of such worlds are not known.
std::optional<Terrain> read_terrain(const Game& game, Reading reading) {
  const Value& facts = game.facts;
  const GameVersion version = game.spawning.version;
  if (const auto only = read_only_biome(facts)) return Terrain{version, false, only};
  std::string type = facts.find("world-type") != nullptr ? facts.at("world-type").text() : "normal";
  if (facts.find("large-biomes") != nullptr)
    type = facts.is_on("large-biomes") ? "Large Biomes" : "normal";
  if (const std::string worlds = unknown_worlds(game, type); !worlds.empty()) {
    reading.notes.push_back(
        warning(one_line(fmt::format("slimelab does not know the biomes of {}, so they are not "
                                     "checked. The slime chunks are right all the same.",
                                     worlds))));
    return std::nullopt;
  }
  if (version > kNewestKnown)
    reading.notes.push_back(
        warning(fmt::format("biomes are taken to be those of {}, the newest version that they "
                            "were compared with.",
                            kNewestKnown.text())));
  return Terrain{version, type == "Large Biomes"};
}

Block read_block(const Value& place) {
  std::string text;
  for (const Value& part : place.list()) text += part.text() + ' ';
  auto block = pasted_block({place.location, text});
  if (!block && split(text, ", \t()[]").size() == 3)
    block = pasted_block({place.location, joined(split(text, ", \t()[]"), " ")});
  if (!block)
    place.fail(
        in_quotes(trim(text)) +
        " is not a place; write X,Y,Z with no commas between thousands, or paste what F3+C copies");
  if (std::abs(block->y) > kHighestBlock)
    place.refuse("{} is no height; the order is X,Y,Z", block->y);
  return *block;
}

constexpr size_t kLargestSeedFile = 16 * kMebibyte;

bool is_of_a_save(const fs::path& path) {
  std::error_code unreadable;
  const std::string name = lower(path.filename().string());
  return name.starts_with("level.dat") || name == "world_gen_settings.dat" ||
         is_name_of_zip(name) || exists(path / "level.dat", unreadable);
}

void add_seed_file(SeedList& seeds, const Value& name, Inputs& inputs) {
  if (inputs.folder && is_of_a_save(inputs.path_of(name))) {
    name.fail(in_quotes(name.text()) + " belongs to a save", "give it as " + key_ref("save"));
  }
  seeds.add_file(inputs.text_of(name, kLargestSeedFile), name.text());
}

void add_seeds(SeedList& seeds, const Value& value, Inputs& inputs) {
  if (!value.is_map()) {
    // A bare word is a seed's text, even if a folder has that name.
    const bool is_path = inputs.folder && value.text().find('/') != std::string::npos;
    if (is_path && is_of_a_save(inputs.path_of(value))) refuse_save(value.line());
    return seeds.add(value.line());
  }
  value.expect_keys({"from", "to", "file", "text"});
  if (const Value* file = value.find("file")) add_seed_file(seeds, *file, inputs);
  if (const Value* text = value.find("text")) seeds.add_text(text->line());
  if (value.find("from") != nullptr || value.find("to") != nullptr) {
    seeds.add_range(value.at("from").line(), value.at("to").line());
  }
}

}  // namespace

Game read_game(const Value& settings, Reading reading) {
  Game game{.facts = facts_of_game(settings, reading)};
  const Value& facts = game.facts;
  game.rule = read_rule(facts, reading);
  game.spawning = read_spawn_rules(facts);
  for (const char* key : {"simulation-distance", "spawn-range", "despawn-range"}) {
    if (const Value* given = settings.find(key))
      given->integer(1, INT32_MAX);  // even if no farm needs it
  }
  game.is_named = facts.find("game-version") || facts.find("biome") || facts.is_on("large-biomes");
  if (game.is_named) game.terrain = read_terrain(game, reading);
  if (const Value* seed = facts.find("seed")) game.seed = seed->integer(INT64_MIN, INT64_MAX);
  if (const Value* center = facts.find("center-block")) game.center = *center;
  return game;
}

void refuse_if_chunks_tell_nothing(const Game& game) {
  if (game.rule.is_bedrock)
    game.facts.at("edition").fail(
        "Bedrock has the same slime chunks in every world, so they tell no seed");
  if (game.spawning.is_all_slime)
    game.facts.at("all-slime")
        .fail("every chunk is a slime chunk on this server, so they tell no seed");
}

SpawnRanges read_ranges(const Game& game) {
  SpawnRanges ranges;
  const auto read = [&](const char* key, int32_t& range, int32_t least) {
    const Value* value = game.facts.find(key);
    if (value == nullptr) return;
    if (value->is_from_save && try_number(value->text()).value_or(-1) < least) {
      value->fail(fmt::format("a farm cannot be scored for the server's {}, which is {}",
                              value->name(), one_line(value->text())),
                  "to score one for another, give " + key_ref(key));
    }
    range = static_cast<int32_t>(value->integer(least, INT32_MAX));
  };
  read("simulation-distance", ranges.simulation_distance, 1);
  read("spawn-range", ranges.spawn_range, 1);
  read("despawn-range", ranges.despawn_range, SpawnRanges::kNearest + 2);
  return ranges.simplified();
}

std::vector<Block> read_blocks(const Value& value) {
  const std::vector<Value>& items = value.items;
  if (!value.is_list() || std::ranges::all_of(items, [](const Value& item) {
        return item.is_text() && try_number(item.text());
      }))
    return {read_block(value)};
  return mapped(items, read_block);
}

Seeds read_seeds(const Value& settings, const Game& game, Reading reading) {
  const Value* first = find_in_group(settings, Group::kSeeds);
  if (game.rule.is_bedrock) {
    if (first != nullptr && !game.facts.at("edition").is_from_save)
      reading.notes.emplace_back(
          "Bedrock Edition has the same slime chunks in every world, so the seed is not used.");
    return Seeds({SeedRange{0, 0}});
  }
  if (first == nullptr && game.seed) return Seeds({SeedRange{*game.seed, *game.seed}});
  if (first == nullptr)
    settings.fail("a seed is needed",
                  fmt::format("give {} or {}", key_ref("seed"), key_ref("save")));

  SeedList seeds(reading.notes);
  for (const Value& setting : settings.items) {
    if (!setting.key.starts_with("seed")) continue;
    for (const Value& value : setting.list()) {
      if (setting.key == "seed") add_seeds(seeds, value, reading.inputs);
      if (setting.key == "seed-text") seeds.add_text(value.line());
      if (setting.key == "seed-file") add_seed_file(seeds, value, reading.inputs);
    }
  }
  Seeds merged = seeds.merged(first->location);
  if (seeds.has_candidates() && merged.size() > 1 && reading.inputs.command != "map") {
    reading.notes.emplace_back(
        warning("these seeds are candidates for one world, and a row holds only if its seed is "
                "that world's. `slimelab recover` names the best site over all of them."));
  }
  return merged;
}

}  // namespace slimelab::host
