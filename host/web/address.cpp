#include "web/address.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "experiment/commands.hpp"

namespace slimelab::host::web {
namespace {

using enum Group;

/// Those that say what is asked, and need no file.
bool is_for_the_page(const Key& key) {
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, key.name) > 0;
  };
  return (key.group >= kSeeds && key.group <= kShapes &&
          !is_among({"save", "seed-file", "any-of", "count", "chunks"})) ||
         is_among({"scanner", "device", "threads", "stop-after", "per-seed"});
}

/// The page runs one search at a time, so a comma in such a key's value is not that of a list.
bool takes_one_number(const Key& key) {
  constexpr std::array<std::string_view, 9> kNumbers = {"N", "K", "R",      "X",      "Z",
                                                        "W", "H", "BLOCKS", "SECONDS"};
  return std::ranges::count(kNumbers, key.argument) > 0;
}

Value settings_for(const Command& command, const Json& keys, bool refuses_others) {
  Settings settings;
  for (const auto& [name, text] : keys.items()) {
    const Key* key = command.key_called(name);
    if (key != nullptr ? is_for_the_page(*key)
                       : name == std::string_view("largest") && name == command.name) {
      const auto typed = text.get<std::string>();
      settings.push_back(
          {name, key != nullptr && takes_one_number(*key) ? ungrouped(typed) : typed});
    } else if (refuses_others && name != "command") {
      refuse("the address has {}, which this search does not take here", in_quotes(name));
    }
  }
  return value_of(settings);
}

}  // namespace

bool is_recovery(const Json& keys) {
  return lower(trim(keys.value("command", ""))) == "recover";
}

std::string chunks_file(const std::string& typed) {
  return trim(typed).find('\n') == std::string::npos ? replaced(typed, ";", "\n") : typed;
}

double time_limit(const Json& keys) {
  const Value settings = settings_for(command_called("farm"), keys, false);
  return settings.find("stop-after") ? settings.at("stop-after").seconds() : INFINITY;
}

World read_world(const Json& keys) {
  const Value settings = settings_for(command_called("at"), keys, false);
  Inputs inputs{"map", "", "", {}, std::nullopt};
  World world;
  world.game = read_game(settings, {inputs, world.notes});
  if (!world.game.rule.is_bedrock && !find_in_group(settings, kSeeds))
    throw BadInputAt({.key = "seed"}, "type your world's seed, or open its level.dat");
  world.seeds = read_seeds(settings, world.game, {inputs, world.notes});
  return world;
}

const Experiment& read_search(const Json& keys) {
  static std::optional<std::pair<Json, Experiment>> last;
  if (last && last->first == keys) return last->second;

  const std::string command = parse_choice({}, "the command", keys.value("command", ""),
                                           {"find", "farm", "largest", "recover"});
  const Value settings = settings_for(command_called(command), keys, true);
  if (command == "largest" && !settings.find("largest"))
    throw BadInputAt({.key = "largest"}, "choose rectangle or group");
  if (command == "find" && !find_in_group(settings, kPattern))
    throw BadInputAt({.key = "pattern"}, "draw or type a pattern");
  Inputs inputs{command, "", "", {}, std::nullopt};
  Experiment experiment = host::read_search(settings, inputs);
  if (experiment.cases.size() > 1)
    throw BadInputAt({.key = keys.contains("radius") ? "radius" : "radius-blocks"},
                     "give one number");
  return last.emplace(keys, std::move(experiment)).second;
}

RecoveryRequest read_recovery(const Json& keys) {
  Value settings = settings_for(command_called("recover"), keys, false);
  for (const Value& fact : settings_for(command_called("at"), keys, false).items)
    settings.set(fact);
  std::erase_if(settings.items, [](const Value& item) {
    return item.key.starts_with("seed");
  });  // of the world on the map
  settings.set({Value::Kind::kText, {"chunks"}, "chunks", "chunks"});
  Inputs inputs{
      "recover", "", "", {{"chunks", chunks_file(keys.value("chunks", ""))}}, std::nullopt};
  Notes notes;
  refuse_if_chunks_tell_nothing(read_game(settings, {inputs, notes}));
  if (trim(keys.value("chunks", "")).empty())
    throw BadInputAt({.key = "chunks"}, "click the slime chunks that you have seen on the map");
  return host::read_recovery(settings, {inputs, notes});
}

std::string native_command(const Json& keys) {
  const Command& command = command_called(keys.value("command", ""));
  const Value given = settings_for(command, keys, false);
  Value settings{.kind = Value::Kind::kMap};
  for (const Key& key : command.keys) {
    if (given.find(key.name) && key.group != kScanners &&
        !(is_recovery(keys) && key.group == kSeeds))
      settings.set(given.at(key.name));
  }
  if (keys.contains("largest")) return command_line({command.name, keys.at("largest")}, settings);
  if (!is_recovery(keys)) return command_line({command.name}, settings);
  std::vector<std::string> chunks = split(chunks_file(keys.at("chunks")), "\n");
  std::ranges::transform(chunks, chunks.begin(), shell_word);
  settings.set("chunks", "chunks.txt");
  return fmt::format("printf '%s\\n' {} > chunks.txt && {}", joined(chunks, " "),
                     command_line({command.name}, settings));
}

}  // namespace slimelab::host::web
