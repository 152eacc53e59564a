#include "record/questions.hpp"

#include <fmt/format.h>

#include <charconv>

#include "experiment/readers.hpp"
#include "query/seeds.hpp"
#include "record/folder.hpp"
#include "record/json.hpp"

namespace slimelab::host {
namespace {

constexpr int32_t kLargestScore = kMostCells * kLargestWeight;

void in_range(bool holds, const char* what) {
  if (!holds) throw std::invalid_argument(fmt::format("{} is out of range", what));
}

template <class Number>
Number within(const Json& json, Number least, Number most) {
  in_range(json.is_number_integer() && json.get<double>() >= least && json.get<double>() <= most,
           "a number");
  return json.get<Number>();
}

// Each type has a function that stores it, and then one that reads it back.

Json stored(Point at) {
  return {at.x, at.z};
}

Point point_in(const Json& json, int64_t most) {
  return {within(json.at(0), -most, most), within(json.at(1), -most, most)};
}

/// "|FROM..TO" for each range.
Seeds seeds_in(std::string_view text) {
  std::vector<SeedRange> ranges;
  const auto number_after = [&](std::string_view mark) {
    int64_t number = 0;
    in_range(text.starts_with(mark), "a seed");
    const auto [end, error] =
        std::from_chars(text.data() + mark.size(), text.data() + text.size(), number);
    in_range(error == std::errc(), "a seed");
    text.remove_prefix(end - text.data());
    return number;
  };
  __int128 total = 0;
  do {
    const SeedRange range{number_after("|"), number_after("..")};
    total += __int128{range.last} - range.first + 1;
    in_range(range.first <= range.last && (ranges.empty() || ranges.back().last < range.first) &&
                 total <= kAllSeeds.last + 1,
             "a seed");
    ranges.push_back(range);
  } while (!text.empty());
  return Seeds(std::move(ranges));
}

Json stored(const Stencil& stencil) {
  Json cells = Json::array();
  for (const auto& [dx, dz, weight] : stencil.cells) cells.insert(cells.end(), {dx, dz, weight});
  return {{"width", stencil.width},
          {"height", stencil.height},
          {"threshold", stencil.threshold},
          {"cells", cells}};
}

Stencil stencil_in(const Json& json, int32_t longest) {
  Stencil stencil{
      within(json.at("width"), 1, longest), within(json.at("height"), 1, longest), {}, 0};
  const Json& cells = json.at("cells");
  in_range(!cells.empty() && cells.size() <= 3 * kMostCells, "the size of a stencil");
  std::pair previous(-1, -1);
  for (size_t at = 0; at < cells.size(); at += 3) {
    const Cell cell{within(cells.at(at), 0, stencil.width - 1),
                    within(cells.at(at + 1), 0, stencil.height - 1),
                    within(cells.at(at + 2), -kLargestWeight, kLargestWeight)};
    in_range(cell.weight != 0 &&
                 std::exchange(previous, {cell.dz, cell.dx}) < std::pair(cell.dz, cell.dx),
             "a cell");
    stencil.cells.push_back(cell);
  }
  stencil.threshold = within(json.at("threshold"), stencil.lowest_score(), stencil.highest_score());
  return stencil;
}

Json stored(const Mask& mask) {
  if (const auto& ring = mask.ring) return {{"ring", {ring->inner, ring->outer, ring->y_offset}}};
  if (!mask.floors) return {{"name", mask.name}, {"weights", stored(mask.stencil_at(0))}};
  const auto& [levels, lowest, highest, ranges] = *mask.floors;
  return {{"floors", levels},
          {"stands", {lowest, highest}},
          {"ranges", {ranges.simulation_distance, ranges.spawn_range, ranges.despawn_range}}};
}

Floors floors_in(const Json& json) {
  constexpr int32_t kLowest = -64, kHighest = 512;
  const Json& ranges = json.at("ranges");
  const int32_t lowest = within(json.at("stands").at(0), kLowest, kHighest);
  Floors floors{{},
                lowest,
                within(json.at("stands").at(1), lowest, kHighest),
                {within(ranges.at(0), 1, SpawnRanges::kMostChunks),
                 within(ranges.at(1), 1, SpawnRanges::kMostChunks),
                 within(ranges.at(2), 1, SpawnRanges::kFarthest)}};
  for (const Json& y : json.at("floors"))
    floors.levels.push_back(
        within(y, floors.levels.empty() ? kLowest : floors.levels.back() + 1, kHighest));
  in_range(!floors.levels.empty() && floors.levels.size() <= Floors::kMost, "the number of floors");
  return floors;
}

Mask mask_in(const Json& json) {
  if (json.contains("weights"))
    return drawn_mask(json.at("name"), stencil_in(json.at("weights"), kLargestDrawing));
  const auto of_ring = [&](size_t index) {
    return within(json.at("ring").at(index), 0, SpawnRing::kLargestOuter);
  };
  Mask mask = json.contains("ring") ? block_mask({of_ring(0), of_ring(1), of_ring(2)})
                                    : spawn_mask(floors_in(json));
  in_range(!mask.stencil_at(0).cells.empty(), "every block of a mask");
  return mask;
}

Json stored(const PatternGoal& goal) {
  Json json = {{"name", goal.name}, {"nearest", goal.nearest}, {"count", goal.count_only}};
  for (const auto& [name, stencil] : goal.stencils)
    json["stencils"].emplace_back(stored(stencil))["name"] = name;
  return json;
}

PatternGoal pattern_in(const Json& json) {
  PatternGoal goal{
      json.at("name"), {}, within<uint64_t>(json.at("nearest"), 0, kMostKept), json.at("count")};
  for (const Json& one : json.at("stencils"))
    goal.stencils.push_back(
        {one.at("name"), stencil_in(one, static_cast<int32_t>(kWorld.width + 2))});
  in_range(!goal.stencils.empty() && goal.stencils.size() <= kMostStencils,
           "the number of stencils");
  return goal;
}

Json stored(const FarmGoal& goal) {
  return {{"mask", stored(goal.mask)},
          {"fewest", goal.fewest},
          {"limit", goal.limit ? Json(*goal.limit) : Json()},
          {"all_positions", goal.all_positions},
          {"best", goal.best},
          {"frontier", goal.frontier},
          {"biomes", goal.biomes.has_value()}};
}

FarmGoal farm_in(const Json& json, const std::optional<Terrain>& terrain) {
  FarmGoal goal{mask_in(json.at("mask")),
                json.at("fewest"),
                std::nullopt,
                json.at("all_positions"),
                within<uint64_t>(json.at("best"), 0, kMostKept),
                json.at("biomes") ? terrain : std::nullopt,
                json.value("frontier", false)};
  in_range(!goal.frontier || (goal.best == 1 && goal.all_positions), "a frontier");
  if (!json.at("limit").is_null())
    goal.limit = within(json.at("limit"), -kLargestScore, kLargestScore);
  in_range(!goal.biomes || (goal.mask.floors && !goal.fewest), "a farm with biomes");
  return goal;
}

Json stored(const ShapeGoal& goal) {
  return {{"is_group", goal.is_group}, {"min_side", goal.min_side}, {"best", goal.best}};
}

ShapeGoal shape_in(const Json& json) {
  return {json.at("is_group"), within(json.at("min_side"), 1, kLargestDrawing),
          within<uint64_t>(json.at("best"), 1, kMostKept)};
}

Json stored(const Question& question) {
  const auto& [x0, z0, width, height] = question.region;
  Json json = {{"seeds", ""},
               {"region", {x0, z0, width, height}},
               {"world", question.world},
               {"ends_at_border", question.ends_at_border},
               {"center", stored(question.center)},
               {"slime_salt", question.rule.salt},
               {"is_bedrock", question.rule.is_bedrock},
               {"game_version", question.spawning.version.text()},
               {"highest_floor", question.spawning.highest_floor},
               {"all_slime", question.spawning.is_all_slime}};
  json[question.farm()    ? "farm"
       : question.shape() ? "largest"
                          : "pattern"] =
      std::visit([](const auto& goal) { return stored(goal); }, question.goal);
  if (question.per_seed) json["per_seed"] = true;
  if (question.center_block) json["center_block"] = stored(*question.center_block);
  if (question.count_by != CountBy::kNothing) json["count_by"] = count_by_text(question.count_by);
  if (const auto& terrain = question.terrain) {
    json["terrain"] = {{"large_biomes", terrain->has_large_biomes},
                       {"only_biome", terrain->only_biome ? name_of(*terrain->only_biome) : ""}};
  }
  return json;
}

Region region_in(const Json& json) {
  const auto corner = [&](size_t index) {
    return within<int64_t>(json.at(index), INT32_MIN, INT32_MAX);
  };
  const auto side = [&](size_t index) {
    return within<int64_t>(json.at(index), 1, kInt32Plane.width);
  };
  return {corner(0), corner(1), side(2), side(3)};
}

Question question_in(const Json& json) {
  const auto version = GameVersion::parse(json.at("game_version"));
  in_range(version.has_value(), "a version");
  Question question{
      .goal = {},
      .seeds = seeds_in(json.at("seeds").get_ref<const std::string&>()),
      .region = region_in(json.at("region")),
      .world = json.at("world"),
      .center = point_in(json.at("center"), int64_t{1} << 31),
      .rule = {within(json.at("slime_salt"), INT32_MIN, INT32_MAX), json.at("is_bedrock")},
      .spawning = {version.value_or(GameVersion()),
                   within(json.at("highest_floor"), -64, SpawnRules::kHighestBlock),
                   json.at("all_slime")},
      .ends_at_border = json.at("ends_at_border")};
  if (json.contains("center_block"))
    question.center_block = point_in(json.at("center_block"), int64_t{1} << 35);
  if (json.contains("terrain")) {
    const Json& terrain = json.at("terrain");
    question.terrain = {question.spawning.version, terrain.at("large_biomes"),
                        biome_called(terrain.at("only_biome").get<std::string>())};
  }
  question.goal = json.contains("farm")      ? Goal(farm_in(json.at("farm"), question.terrain))
                  : json.contains("largest") ? Goal(shape_in(json.at("largest")))
                                             : Goal(pattern_in(json.at("pattern")));
  if (json.contains("count_by")) {
    question.count_by = parse_count_by({}, "count_by", json.at("count_by").get<std::string>());
    in_range(question.keep() == 0 && most_keys(question) <= kMostKeys, "a count");
  }
  question.per_seed = json.contains("per_seed");
  in_range(!question.per_seed || (question.keep() != 0 && !question.is_frontier() &&
                                  question.seeds.size() <= kMostRowsPerSeed / question.keep()),
           "the rows of each seed");
  in_range(question.fits_int32(), "a region");
  return question;
}

}  // namespace

std::string questions_text(const Experiment& experiment) {
  constexpr std::string_view kSeeds = R"("seeds":")";
  std::string text = "[";
  for (const Case& one : experiment.cases) {
    Json json = stored(one.question);
    json.update({{"entry", one.entry}, {"expect", one.expect.hits || one.expect.count}});
    // The seeds may be megabytes, and need no escapes.
    const std::string line = with_escapes(json_text(json));
    const size_t gap = line.rfind(kSeeds) + kSeeds.size();
    text.append(text.size() > 1 ? ",\n" : "")
        .append(line, 0, gap)
        .append(seeds_key(one.question.seeds))
        .append(line, gap);
  }
  return std::move(text) + "]\n";
}

std::vector<ResolvedCase> parse_questions(const std::string& text, const std::string& source) {
  return read_json(text, source, [](const Json& json) {
    in_range(json.is_array() && !json.empty() && json.size() <= kMostCases, "the number of cases");
    std::vector<ResolvedCase> cases;
    for (const Json& one : json)
      cases.push_back(
          {within<size_t>(one.at("entry"), 0, kMostCases), question_in(one), one.at("expect")});
    return cases;
  });
}

Experiment stored_experiment(const Inputs& inputs, const fs::path& folder) {
  const auto [written, overrides] = parse_inputs(inputs, folder / kExperimentFile);
  return experiment_of(written, overrides, inputs,
                       parse_questions(inputs.questions, folder / kQuestionsFile));
}

}  // namespace slimelab::host
