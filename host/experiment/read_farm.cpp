#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "experiment/readers.hpp"
#include "experiment/sightings.hpp"
#include "experiment/yaml.hpp"

namespace slimelab::host {
namespace {

constexpr int32_t kHighestStand = 320;
constexpr int32_t kLargestScore = kMostCells * kLargestWeight;

/// Bedrock Edition's sphere, which its simulation distance decides.
int32_t bedrock_range(const Game& game) {
  constexpr int32_t kAtTheDefault = 44;
  const Value* distance = game.facts.find("simulation-distance");
  const int64_t chunks = distance ? distance->integer(4, INT32_MAX) : 4;
  if (chunks == 5) {
    distance->fail(
        "Bedrock's range of spawning is not known for the simulation distance 5; it is 44 blocks "
        "for 4, and 128 from 6 on.",
        "Give one of those as " + key_ref("outer"));
  }
  return chunks == 4 ? kAtTheDefault : SpawnRanges::kFarthest;
}

Mask spawn_ring_mask(const Value& settings, const Game& game) {
  SpawnRing ring;
  if (game.rule.is_bedrock && !settings.find("outer")) ring.outer = bedrock_range(game);
  SourceLocation location = settings.location;
  const auto read = [&](const char* key, int& field, int least) {
    if (const Value* value = settings.find(key)) {
      field = static_cast<int>(value->integer(least, SpawnRing::kLargestOuter));
      location = value->location;
    }
  };
  read("inner", ring.inner, 0);
  read("outer", ring.outer, 1);
  read("y-offset", ring.y_offset, -SpawnRing::kLargestOuter);
  ring.y_offset = std::abs(ring.y_offset);
  Mask mask = block_mask(ring);
  if (mask.stencil_at(0).cells.empty()) {
    location.refuse("no block lies in the ring; {} must exceed both {} and {}", key_word("outer"),
                    key_word("inner"), key_word("y-offset"));
  }
  return mask;
}

Mask disc_mask(const Value& value, const std::string& radius_text) {
  const auto radius = try_number(radius_text);
  if (!radius || *radius < 0 || *radius >= 32) {
    value.fail(
        "write a disc as disc:R, with a radius in chunks, not blocks, and below 32, such as disc:8 "
        "or disc:8.25");
  }
  return chunk_ring_mask(fmt::format("disc:{}", *radius), -1, static_cast<int>(*radius * *radius));
}

Mask grid_mask(std::string name, const Value& rows) {
  return drawn_mask(std::move(name), parse_weights(grid_lines(rows), rows.location));
}

/// A drawing, in which '#' counts and all else does not, or rows of weights.
Mask file_mask(const Value& name, Inputs& inputs) {
  const std::string text = inputs.text_of(name, kMebibyte);
  if (const auto json = json_in(text, name.text()))
    return grid_mask(fs::path(name.text()).filename(), *json);
  const std::vector<Line> rows = drawing_lines(text, name.text());
  const bool has_weights = !rows.empty() && !parse_block(rows[0]) &&
                           rows[0].text.find_first_of("#.?Xx") == std::string::npos &&
                           rows[0].text.find_first_of(", \t") != std::string::npos;
  Stencil stencil = (has_weights ? parse_weights : parse_pattern)(rows, {name.text()});
  if (!has_weights) std::erase_if(stencil.cells, [](const Cell& cell) { return cell.weight < 0; });
  if (stencil.cells.empty()) name.fail("the mask has no '#' in it, so it counts nothing");
  return drawn_mask(fs::path(name.text()).filename(), stencil);
}

std::vector<int32_t> read_levels(const Value& floors, const SpawnRules& rules) {
  std::set<int32_t> levels;
  for (const Value& item : floors.list()) {
    for (const std::string& word : split(item.text(), ", \t()[]")) {
      const int64_t y = parse_integer(item.location, floors.name(), word, INT32_MIN, INT32_MAX);
      if (y < rules.lowest_floor() || y > rules.highest_floor)
        item.refuse("no slime spawns with its feet at y {}; in this world they do from {} to {}", y,
                    rules.lowest_floor(), rules.highest_floor);
      if (!levels.insert(static_cast<int32_t>(y)).second)
        item.refuse("the floor at y {} is given twice", y);
    }
  }
  if (levels.empty() || levels.size() > Floors::kMost)
    floors.refuse("a farm has 1 to {} floors", Floors::kMost);
  return {levels.begin(), levels.end()};
}

Mask read_spawn_mask(const Value& settings, const Game& game, SpawnRanges ranges, bool fewest) {
  if (game.rule.is_bedrock)
    settings.fail(the_mask_spawn() + " has Java Edition's rules",
                  "for Bedrock, give " + key_ref("mask", "blocks"));
  const Value* levels = settings.find("floors");
  Floors floors = Floors::with_any_stand(
      levels ? read_levels(*levels, game.spawning) : Floors::usual(game.spawning), ranges);
  const Value* stand = settings.find("stand");
  if (stand != nullptr)
    floors.lowest_stand =
        static_cast<int32_t>(stand->integer(game.spawning.lowest_floor(), kHighestStand));
  if (stand != nullptr || fewest) floors.highest_stand = floors.lowest_stand;
  Mask mask = spawn_mask(floors);
  if (mask.stencil_at(0).cells.empty()) {
    (stand ? *stand : settings)
        .refuse("from y {}, every floor is out of range; stand from {} to {} blocks above one",
                floors.lowest_stand, SpawnRanges::kNearest + 1, ranges.despawn_range - 1);
  }
  return mask;
}

/// Names the first of the ranges that cuts, and the value that does not.
[[noreturn]] void refuse_ranges(const Game& game, const SpawnRanges& ranges) {
  const SpawnRanges whole;
  const auto [key, largest] = ranges.simulation_distance != whole.simulation_distance
                                  ? std::pair("simulation-distance", whole.simulation_distance)
                              : ranges.spawn_range != whole.spawn_range
                                  ? std::pair("spawn-range", whole.spawn_range)
                                  : std::pair("despawn-range", whole.despawn_range);
  game.facts.at(key).fail(
      "only " + the_mask_spawn() + " can apply " + ranges.text(),
      fmt::format("use {}, or give {} to count without it", key_ref("mask", "spawn"),
                  key_ref(key, fmt::to_string(largest))));
}

const Value* first_of(const Value& settings, std::initializer_list<const char*> keys) {
  const auto* found = first_where(keys, [&](const char* key) { return settings.find(key); });
  return found != nullptr ? settings.find(*found) : nullptr;
}

Mask read_mask(const Value& settings, const Game& game, bool fewest, Inputs& inputs) {
  const Value* value = settings.find("mask");
  const Value* of_ring = first_of(settings, {"inner", "outer", "y-offset"});
  const Value* of_floors = first_of(settings, {"floors", "stand"});
  const SpawnRanges ranges = game.rule.is_bedrock ? SpawnRanges() : read_ranges(game);
  const bool is_spawn_usual =
      of_floors || (!game.rule.is_bedrock && !of_ring &&
                    (ranges != SpawnRanges() || (game.is_named && !fewest)));
  const std::string word = !value ? (is_spawn_usual ? "spawn" : "blocks")
                           : value->is_map() || value->is_list() ? ""
                                                                 : lower(trim(value->text()));
  const bool is_spawn = word == "spawn";
  if (of_ring && word != "blocks")
    of_ring->refuse("{} shapes only {}", of_ring->name(),
                    key_words("mask", "blocks", "the mask 'blocks'"));
  if (of_floors && !is_spawn)
    of_floors->refuse("{} shapes only {}", of_floors->name(),
                      key_words("mask", "spawn", "the mask 'spawn'"));
  if (is_spawn) return read_spawn_mask(settings, game, ranges, fewest);
  if (ranges != SpawnRanges()) refuse_ranges(game, ranges);
  if (word == "blocks") return spawn_ring_mask(settings, game);
  if (value->is_map()) {
    value->expect_keys({"file"});
    return file_mask(value->at("file"), inputs);
  }
  if (value->is_list()) return grid_mask("as listed", *value);
  if (word.starts_with("[["))
    return grid_mask("as listed", parse_yaml(word, value->location.source));
  if (word == "chunks") return chunk_ring_mask("chunks", 1, 64);
  if (word == "disc" || word.starts_with("disc:")) {
    return disc_mask(*value, word.substr(std::min<size_t>(word.size(), 5)));
  }
  if (const auto block = parse_block(value->line()))
    return drawn_mask(stencil_text(*block), *block);
  if (!inputs.has_file(*value)) {
    value->refuse("{} is neither a {} nor a file; {}", in_quotes(value->text()), value->name(),
                  suggestion(word, {"spawn", "blocks", "chunks", "disc:R", "WxH"}));
  }
  return file_mask(*value, inputs);
}

}  // namespace

DraftQuestion read_farm(const Value& settings, const Game& game, Reading reading) {
  FarmGoal farm{
      .mask = read_mask(settings, game, settings.is_on("fewest") || settings.find("at-most"),
                        reading.inputs),
      .fewest = settings.is_on("fewest"),
      .limit = std::nullopt,
      .all_positions = settings.is_on("all-positions") || settings.find("count-by")};
  const Value* at_least = settings.find("at-least");
  const Value* at_most = settings.find("at-most");
  if (at_least != nullptr && (at_most != nullptr || farm.fewest)) {
    at_least->refuse("{} goes with the most slime, and {} with the fewest; give one",
                     at_least->name(), key_word("at-most"));
  }
  if (const Value* limit = at_least != nullptr ? at_least : at_most) {
    farm.limit = static_cast<int32_t>(limit->integer(-kLargestScore, kLargestScore));
    farm.fewest = at_most != nullptr;
  }

  if (farm.has_rare_sites() && !settings.is_on("frontier")) {
    reading.notes.push_back(warning(
        fmt::format("with this {} {:.0f}% of all positions have the best possible score. Ties rank "
                    "by distance, so sites are rare and slow to find.",
                    key_word("mask"), 100 * farm.perfect_share()),
        key_ref("all-positions", "true") + " lists the nearest at once."));
  }

  const Value* best = settings.find("best");
  const Value* by = settings.find("count-by");
  if (best && by) by->fail("give either count-by or best, not both");
  farm.best = best != nullptr ? best->integer(1, kMostKept) : farm.limit || by ? 0 : kDefaultBest;
  if (settings.is_on("frontier")) {
    if (const Value* other = first_of(settings, {"best", "count-by"}))
      other->refuse("give either frontier or {}, not both", other->key);
    farm.frontier = farm.all_positions = true;
    farm.best = 1;
  }
  return {{std::move(farm)}};
}

}  // namespace slimelab::host
