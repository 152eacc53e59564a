// The calls that draw the map.

#include <algorithm>

#include "query/site_survey.hpp"
#include "reference/reference.hpp"
#include "web/address.hpp"

namespace slimelab::host::web {
namespace {

/// A square of cells, each `step` from the next.
struct Grid {
  int64_t x, z, step, cells;

  explicit Grid(const Json& fields)
      : x(fields.at("x")), z(fields.at("z")), step(fields.at("step")), cells(fields.at("cells")) {}

  /// A byte for each cell, row by row, from the place of its north-west corner.
  template <class ByteAt>
  std::string drawn(ByteAt byte_at) const {
    std::string bytes;
    for (int64_t i = 0; i < cells * cells; ++i)
      bytes += static_cast<char>(byte_at(x + i % cells * step, z + i / cells * step));
    return bytes;
  }
};

/// Null if a farm in that chunk has a score. As in a search, it must lie wholly inside the world.
const char* why_no_score(const Question& question, Point chunk) {
  if (!contains(kWorld, chunk.x, chunk.z)) return "beyond the world border";
  if (question.spawning.is_all_slime) return "every chunk is a slime chunk";
  if (question.why_moot()) return "no slime can spawn";
  if (!covers(kWorld, shifted(question.footprint(true), chunk.x, chunk.z)))
    return "too near the world border for a farm";
  return nullptr;
}

}  // namespace

Reply describe_world(const Call& call) {
  const World world = read_world(call.fields.at("keys"));
  Json biomes = Json::array();
  for (size_t index = 0; world.game.terrain && index < kBiomes; ++index) {
    const auto biome = static_cast<Biome>(index);
    if (slime_percent(biome) != 100 && world.game.terrain->may_have(biome))
      biomes.push_back(
          {{"index", index}, {"name", name_of(biome)}, {"percent", slime_percent(biome)}});
  }
  return {{{"seed", std::to_string(world.seeds[0])},
           {"hasMoreSeeds", world.seeds.size() > 1},
           {"notes", json_of(world.notes)},
           {"biomes", biomes},
           {"lowestFloor", Floors::usual(world.game.spawning)[0]},
           {"highestFloor", world.game.spawning.highest_floor}}};
}

// A cell of several chunks has the share of slime in a square at its middle, of 255.
Reply draw_slime(const Call& call) {
  const Game game = read_world(call.fields.at("keys")).game;
  const Rule rule = game.rule;
  const int64_t seed = seed_in(call.fields.at("seed"));
  const Grid grid(call.fields);
  if (game.spawning.is_all_slime)
    return {{{"sampled", 1}}, std::string(grid.cells * grid.cells, grid.step == 1 ? '\1' : '\xFF')};
  if (grid.step == 1) {
    std::string bytes(grid.cells * grid.cells, '\0');
    reference::test_area(seed, {grid.x, grid.z, grid.cells, grid.cells}, rule,
                         reinterpret_cast<uint8_t*>(bytes.data()), grid.cells);
    return {{{"sampled", 1}}, bytes};
  }
  const int64_t side = std::min<int64_t>(grid.step, rule.is_bedrock ? 8 : 16);
  std::vector<uint8_t> chunks(side * side);
  const auto share_at = [&](int64_t x, int64_t z) {
    const int64_t margin = (grid.step - side) / 2;
    reference::test_area(seed, {x + margin, z + margin, side, side}, rule, chunks.data(), side);
    return 255 * std::ranges::count(chunks, 1) / (side * side);
  };
  return {{{"sampled", side}}, grid.drawn(share_at)};
}

// From afar, the blur at the edges of a biome's cells cannot be seen.
Reply draw_biomes(const Call& call) {
  Biomes biomes(seed_in(call.fields.at("seed")),
                read_world(call.fields.at("keys")).game.terrain.value());
  const Grid grid(call.fields);
  const int64_t y = call.fields.at("y");
  if (grid.step < 4)
    return {Json::object(),
            grid.drawn([&](int64_t x, int64_t z) { return biomes.of_block(x, y, z); })};
  std::vector<Point> cells;
  std::string bytes = grid.drawn([&](int64_t x, int64_t z) {
    cells.push_back({(x + grid.step / 2) >> 2, (z + grid.step / 2) >> 2});
    return 0;
  });
  std::ranges::transform(biomes.of_cells(cells, y >> 2), bytes.begin(),
                         [](Biome biome) { return static_cast<char>(biome); });
  return {Json::object(), bytes};
}

Reply score_block(const Call& call) {
  const Question& question = read_search(call.fields.at("keys")).cases[0].question;
  const Point block = point_in(call.fields);
  if (const char* cause = why_no_score(question, {chunk_of(block.x), chunk_of(block.z)}))
    return {{{"text", cause}, {"radii", Json::array()}}};
  const FarmGoal& farm = *question.farm();
  const Row row = row_at_block(question, seed_in(call.fields.at("seed")), block);
  const std::optional<SpawnRing> ring = farm.ring_of(row);
  Json radii = Json::array();
  for (const int radius : ring ? std::vector{ring->inner, ring->outer} : std::vector<int>()) {
    if (radius > std::abs(ring->y_offset))
      radii.push_back(std::sqrt(radius * radius - ring->y_offset * ring->y_offset));
  }
  return {{{"text", farm.title_of(row)}, {"radii", radii}}};
}

}  // namespace slimelab::host::web
