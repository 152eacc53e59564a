// The game's climate and files, and the mask `spawn` against its plain model.
#include <fmt/format.h>

#include <random>
#include <set>

#include "game/nbt.hpp"
#include "game/save.hpp"
#include "query/site_survey.hpp"
#include "reference/spawning.hpp"
#include "slimelab/lab.hpp"
#include "support/catch.hpp"
#include "support/spawn_model.hpp"
#include "support/subject.hpp"

namespace slimelab::test::game_test {
namespace {

constexpr int64_t kGlacier = 1772835215;
const std::vector<int64_t> kUsualFloors = {-58, -54, -50, -46};

std::vector<model::Hit> found(const model::Where& where, Settings settings) {
  settings.insert(settings.end(),
                  {{"seed", fmt::format("{}..{}", where.seeds.front(), where.seeds.back())},
                   {"x0", where.x0},
                   {"z0", where.z0},
                   {"width", where.width},
                   {"height", where.height},
                   {"device", "cpu"}});
  std::vector<model::Hit> hits;
  for (const Row& row : Lab().farm(settings).hits())
    hits.push_back({row.seed, row.x, row.z, row.score, row.block_x(), row.block_z(), row.stencil});
  return hits;
}

/// Asks for sites and positions, the best and those past a limit. Returns the best.
model::Hit check_spawn(const model::SpawnFarm& farm, const model::Where& where,
                       const Settings& settings) {
  const std::vector<model::Hit> positions = farm.positions(where);
  const int64_t middling = positions[positions.size() / 2].score;
  for (const bool all_positions : {false, true}) {
    Settings asked = settings;
    if (all_positions) asked.push_back({"all-positions", "true"});
    model::Farm goal{.fewest = farm.fewest, .all_positions = all_positions, .best = 3};
    asked.push_back({"best", 3});
    CHECK(found(where, asked) == goal.rows_among(positions, where));
    goal = {.fewest = farm.fewest, .all_positions = all_positions, .limit = middling};
    asked.back() = {farm.fewest ? "at-most" : "at-least", middling};
    CHECK(found(where, asked) == goal.rows_among(positions, where));
  }
  const model::Farm best{.fewest = farm.fewest, .all_positions = true, .best = 1};
  Settings asked = settings;
  asked.push_back({"frontier", true});
  CHECK(found(where, asked) == best.frontier_among(positions, where));
  return best.rows_among(positions, where).at(0);
}

std::optional<Biome> worst_biome(const model::SpawnFarm& farm, const model::Hit& hit) {
  return survey_site({hit.seed,
                      farm.rule,
                      farm.terrain,
                      {farm.floors.begin(), farm.floors.end()},
                      {hit.block_x, farm.lowest_stand + hit.stencil, hit.block_z}})
      .worst_biome();
}

}  // namespace

TEST_CASE("the climate is the known one") {
  for (const auto& row : answer_rows("climate.csv")) {
    const ClimateColumn at = Climate(row[0], false).at(std::array{Point{row[1], row[3]}})[0];
    const std::array got = {at.temperature, at.humidity,      at.continentalness,
                            at.erosion,     at.depth(row[2]), at.weirdness};
    CAPTURE(row, got);
    for (size_t i = 0; i < got.size(); ++i) REQUIRE(std::abs(got[i] - row[4 + i]) <= 1);
  }
}

TEST_CASE("the deep dark unseats the best site") {
  const model::Where where{{kGlacier}, -626, 618, 24, 1};
  model::SpawnFarm farm{kUsualFloors, -58, -21};
  const model::Hit without_biomes = check_spawn(farm, where, {{"mask", "spawn"}});
  farm.terrain = Terrain{{1, 21}};
  CHECK(worst_biome(farm, without_biomes) == Biome::kDeepDark);
  CHECK(check_spawn(farm, where, {{"game-version", "1.21.4"}}).x > without_biomes.x + 8);
}

TEST_CASE("the mask spawn equals its model in mushroom fields") {
  const model::SpawnFarm farm{{-60, 39}, -60, 64, Terrain{{1, 18}}};
  const model::Hit best = check_spawn(farm, {{0}, -183, -273, 11, 2},
                                      {{"game-version", "1.18.2"}, {"floors", "39,-60"}});
  CHECK(worst_biome(farm, best) == Biome::kMushroomFields);
}

TEST_CASE(
    "the mask spawn equals its model with a salt, a given height, several seeds and the fewest") {
  check_spawn({{-20, 0, 1}, 90, 90, Terrain{{26, 2}, true}, {-5}}, {{7, 8}, 1'870'000, -40, 2, 5},
              {{"large-biomes", "true"}, {"floors", "-20,0,1"}, {"stand", 90}, {"slime-salt", -5}});
  check_spawn({{10}, 10, 35, Terrain{{26, 2}}}, {{10, 11}, 3, -10, 10, 2},
              {{"game-version", "26.2"}, {"floors", 10}});
  check_spawn({kUsualFloors, -58, -58, std::nullopt, {}, true}, {{3}, -6, 0, 12, 1},
              {{"mask", "spawn"}, {"game-version", "26.2"}, {"fewest", "true"}});
}

TEST_CASE("the mask spawn equals its model on random floors, where biomes are mixed") {
  std::mt19937_64 random(GENERATE(range(0, 6)));
  const auto below = [&](int64_t limit) { return static_cast<int64_t>(random() % limit); };
  const std::set<int64_t> floors = {below(20) - 63, below(40) - 63, below(103) - 63};
  model::SpawnFarm farm{
      {floors.begin(), floors.end()}, *floors.begin(), *floors.rbegin() + 25, Terrain{{26, 2}}};
  farm.spawn_range = 5 + below(4);
  farm.despawn_range = 50 + below(79);
  const int64_t seed = below(INT64_MAX);
  Biomes biomes(seed, *farm.terrain);
  model::Where where{{seed}, below(1'000'000), -below(1'000'000), 2, 2};
  while (std::ranges::count(biomes.layer(where.x0, farm.floors[0], where.z0), Biome::kDeepDark) %
             256 ==
         0)
    ++where.x0;
  check_spawn(farm, where,
              {{"game-version", "26.2"},
               {"floors", farm.floors},
               {"spawn-range", farm.spawn_range},
               {"despawn-range", farm.despawn_range}});
}

TEST_CASE("the mask spawn equals its model under a server's ranges", "[slow]") {
  const auto [simulation, spawn, despawn] = GENERATE(table<int64_t, int64_t, int64_t>(
      {{32, 6, 128}, {4, 8, 128}, {7, 12, 200}, {10, 8, 72}, {5, 6, 96}, {1, 2, 40}}));
  CAPTURE(simulation, spawn, despawn);
  Settings ranges = {{"simulation-distance", simulation},
                     {"spawn-range", spawn},
                     {"despawn-range", despawn},
                     {"floors", "-58,-50"}};
  model::SpawnFarm farm{{-58, -50}, -58, -25, std::nullopt, {}, false, simulation, spawn, despawn};
  check_spawn(farm, {{simulation}, -5, 3, 10, 1}, ranges);
  farm.terrain = Terrain{{1, 21}};
  ranges.push_back({"game-version", "1.21"});
  check_spawn(farm, {{kGlacier}, -620, 618, 5, 1}, ranges);
}

TEST_CASE("the mask spawn equals its model in a world of one biome, with a raised height limit") {
  check_spawn({{50, 59}, 50, 84, Terrain{{26, 3}, false, Biome::kRiver}}, {{5}, 0, 0, 10, 1},
              {{"biome", "river"}, {"slime-height", 60}, {"floors", "50,59"}});
}

TEST_CASE("the nearest block for a slime is the nearest, out of the deep dark too") {
  Spawning spawning(kGlacier, {}, {{1, 21}}, Terrain{{1, 21}});
  for (const Block from : {Block{-9997, -58, 9900}, Block{-13, 50, 3}, Block{40, -70, -3}}) {
    const auto squared = [&](const Block& to) {
      return (to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y) +
             (to.z - from.z) * (to.z - from.z);
    };
    REQUIRE(!spawning.at(from).can_spawn());
    const Block nearest = spawning.nearest_to(from).value();
    CHECK(spawning.at(nearest).can_spawn());
    const auto reach = static_cast<int64_t>(std::sqrt(squared(nearest)));
    int64_t nearer = 0;
    model::Where{{kGlacier}, from.x - reach, from.z - reach, 2 * reach + 1, 2 * reach + 1}.for_each(
        [&](int64_t seed, int64_t x, int64_t z) {
          for (int64_t y = from.y - reach;
               y <= from.y + reach && reference::is_slime(seed, x >> 4, z >> 4); ++y)
            nearer +=
                squared({x, y, z}) < squared(nearest) && spawning.at({x, y, z}).can_spawn() ? 1 : 0;
        });
    CHECK(nearer == 0);
  }
}

TEST_CASE("NBT that is too deep, too large or too long is refused") {
  using namespace std::string_literals;
  std::string deep;
  for (int level = 0; level < 100'000; ++level) deep += "\n\0\0"s;
  CHECK_THROWS_AS(read_nbt(deep), BadInput);
  CHECK_THROWS_AS(read_nbt(gzip("\n\0\0\7\0\0\4\0\0\0"s + std::string(1 << 26, '\0') + '\0')),
                  BadInput);
  for (const char type : {Tag::kEnd, Tag::kByte, Tag::kCompound})
    CHECK_THROWS_AS(read_nbt("\n\0\0\t\0\0"s + type + "\x7f\xff\xff\xff\0"s), BadInput);
}

}  // namespace slimelab::test::game_test
