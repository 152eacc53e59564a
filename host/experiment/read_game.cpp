#include <fmt/format.h>

#include "base/numbers.hpp"
#include "experiment/keys.hpp"
#include "experiment/readers.hpp"
#include "experiment/save_summary.hpp"
#include "experiment/yaml.hpp"

namespace slimelab::host {
namespace {

constexpr int64_t kHighestBlock = 4096;

/// What the save says, if there is one, under what the settings say.
Value facts_of_game(const Value& settings, Reading reading) {
  Value facts{.kind = Value::Kind::kMap};
  if (const Value* save = settings.find("save")) {
    if (trim(save->text()).empty()) save->fail("save needs the folder of a world or a server");
    facts = parse_yaml(reading.inputs.summary_of(*save, summarize_save), save->text());
    const auto fact = [&](const char* key, const char* words) {
      return facts.find(key) ? words + facts.at(key).text() : "";
    };
    reading.notes.push_back(
        one_line("The save has" + fact("seed", " the seed ") + fact("game-version", ", version ") +
                 fact("world-type", ", world type ") + fact("slime-salt", ", the salt ") +
                 fact("center-block", ", and its player or spawn point at ") + '.'));
    if (facts.find("warning")) reading.notes.push_back(one_line(fact("warning", "warning: ")));
  }
  for (const char* key : {"game-version", "large-biomes", "slime-salt", "edition"}) {
    if (const Value* given = settings.find(key)) facts.set(*given);
  }
  return facts;
}

Rule read_rule(const Value& facts, Reading reading) {
  const Value* edition = facts.find("edition");
  const Value* salt = facts.find("slime-salt");
  Rule rule{.is_bedrock = edition != nullptr && edition->choice({"java", "bedrock"}) == "bedrock"};
  if (salt == nullptr) return rule;
  if (rule.is_bedrock)
    salt->fail("a slime salt belongs to a Java Edition server; Bedrock has none");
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
  return game.version < kFirstWithCaveBiomes ? "versions before 1.18" : "";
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
    place.fail(fmt::format("{} is no height; the order is X,Y,Z", block->y));
  return *block;
}

}  // namespace

Game read_game(const Value& settings, Reading reading) {
  const Value facts = facts_of_game(settings, reading);
  Game game{.rule = read_rule(facts, reading),
            .is_named = facts.find("game-version") != nullptr || facts.is_on("large-biomes")};
  if (const Value* version = facts.find("game-version")) game.version = read_version(*version);
  if (const Value* seed = facts.find("seed")) game.seed = seed->integer(INT64_MIN, INT64_MAX);
  if (const Value* center = facts.find("center-block")) game.center = *center;
  if (!game.is_named) return game;

  std::string type = facts.find("world-type") != nullptr ? facts.at("world-type").text() : "normal";
  if (facts.find("large-biomes") != nullptr)
    type = facts.is_on("large-biomes") ? "Large Biomes" : "normal";
  if (const std::string worlds = unknown_worlds(game, type); !worlds.empty()) {
    reading.notes.push_back(
        one_line(fmt::format("warning: slimelab does not know the biomes of {}, so they are not "
                             "checked. The slime chunks are right all the same.",
                             worlds)));
    return game;
  }
  game.terrain = {game.version, type == "Large Biomes"};
  if (game.version > kNewestKnown)
    reading.notes.push_back(
        fmt::format("warning: biomes are taken to be those of {}, the newest version that they "
                    "were compared with.",
                    kNewestKnown.text()));
  return game;
}

std::vector<Block> read_blocks(const Value& value) {
  const std::vector<Value> items = value.list();
  if (std::ranges::all_of(
          items, [](const Value& item) { return item.is_text() && try_number(item.text()); }))
    return {read_block(value)};
  std::vector<Block> blocks(items.size());
  std::ranges::transform(items, blocks.begin(), read_block);
  return blocks;
}

}  // namespace slimelab::host
