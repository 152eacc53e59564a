#include "web/address.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "experiment/keys.hpp"
#include "experiment/read_experiment.hpp"
#include "search/recovery.hpp"

namespace slimelab::host::web {
namespace {

using enum Group;

/// A key's name stands in place of a file and a line.
Value settings_among(const Json& keys, const std::vector<Key>& known, bool refuses_others) {
  Settings settings;
  for (const auto& [name, text] : keys.items()) {
    const bool is_of_a_file = name == "save" || name == "seed-file";
    if (!is_of_a_file && std::ranges::any_of(known, [&, &name = name](const Key& key) {
          return name == key.name;
        })) {
      settings.push_back({name, text.get<std::string>()});
    } else if (refuses_others && name != "command") {
      throw BadInput(fmt::format("the address has the key {}, which this search does not take here",
                                 in_quotes(name)));
    }
  }
  return value_of(settings);
}

std::vector<std::string> chunk_words(const Json& keys) {
  return split(keys.value("chunks", ""), ";\n");
}

}  // namespace

World read_world(const Json& keys) {
  const Value settings = settings_among(keys, keys_of({kSeeds, kGame}), false);
  Inputs inputs{"map", "", "", {}, std::nullopt};
  World world;
  world.game = read_game(settings, {inputs, world.notes});
  if (!world.game.rule.is_bedrock && !find_in_group(settings, kSeeds))
    throw BadInput("seed: type your world's seed, or open its level.dat");
  world.seeds = read_seeds(settings, world.game, {inputs, world.notes});
  return world;
}

const Experiment& read_search(const Json& keys) {
  static std::optional<std::pair<Json, Experiment>> last;
  if (last && last->first == keys) return last->second;

  const std::string command = parse_choice({}, "the command", keys.value("command", ""),
                                           {"find", "farm", "largest", "recover"});
  const std::vector<Key> known =
      command == "farm" ? keys_of({kSeeds, kGame, kRegion, kFarm}, {"scanner", "threads"})
      : command == "largest"
          ? keys_of({kSeeds, kGame, kRegion, kShapes}, {"scanner", "threads", "best"})
          : keys_of({kSeeds, kGame, kRegion}, {"scanner", "threads", "pattern", "n", "nearest",
                                               "mismatches", "orientations"});
  Value settings = settings_among(keys, known, true);
  if (command == "farm") settings.set({.kind = Value::Kind::kMap, .key = "farm"});
  if (command == "largest" && !settings.find("largest"))
    throw BadInput("largest: choose rectangle or group");
  if (command == "find" && !find_in_group(settings, kPattern))
    throw BadInput("pattern: draw or type a pattern");
  Inputs inputs{command, "", "", {}, std::nullopt};
  Experiment experiment = read_experiment(settings, {.kind = Value::Kind::kMap}, inputs);
  if (experiment.cases.size() > 1) throw BadInput("radius: give one number, without commas");
  return last.emplace(keys, std::move(experiment)).second;
}

RecoveryRequest read_recovery(const Json& keys) {
  const Value settings = settings_among(
      keys, keys_of({kSeeds, kGame}, {"chunks", "mismatches", "scanner", "threads"}), true);
  Inputs inputs{"recover", "", "", {{"chunks", joined(chunk_words(keys), "\n")}}, std::nullopt};
  std::vector<std::string> notes;
  const Game game = read_game(settings, {inputs, notes});
  refuse_if_chunks_tell_nothing(game);
  if (chunk_words(keys).empty())
    throw BadInput("chunks: click the slime chunks that you have seen on the map");
  const Value* mismatches = settings.find("mismatches");
  return {
      read_chunk_list({Value::Kind::kText, {"chunks"}, "chunks", "chunks"}, {inputs, notes}),
      static_cast<int32_t>(mismatches ? mismatches->integer(0, kMostMismatches) : kUsualMismatches),
      game.rule};
}

std::string native_command(const Json& keys) {
  const std::string command = lower(trim(keys.value("command", "")));
  std::string line = "slimelab " + shell_word(command);
  if (keys.contains("largest")) line += ' ' + shell_word(keys.at("largest"));
  for (const Key& key :
       command == "recover"
           ? keys_of({}, {"slime-salt", "mismatches"})
           : keys_of({kSeeds, kGame, kRegion, kPattern, kMatching, kFarm}, {"min-side"})) {
    if (!keys.contains(key.name)) continue;
    const std::string text = keys.at(key.name);
    if (*key.argument != '\0') {
      line += fmt::format(" {}{} {}", key.name[1] == '\0' ? "-" : "--", key.name, shell_word(text));
    } else if (parse_boolean({key.name}, key.name, text)) {
      line += fmt::format(" --{}", key.name);
    }
  }
  if (command != "recover") return line;
  std::vector<std::string> chunks = chunk_words(keys);
  std::ranges::transform(chunks, chunks.begin(), shell_word);
  return fmt::format("printf '%s\\n' {} > chunks.txt && {} --chunks chunks.txt",
                     joined(chunks, " "), line);
}

}  // namespace slimelab::host::web
