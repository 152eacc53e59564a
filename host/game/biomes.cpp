#include "game/biomes.hpp"

#include <sha2.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/text.hpp"

namespace slimelab::host {
namespace {

struct Span {
  int64_t least = -10'000, most = 10'000;

  int64_t squared_distance(int64_t value) const {
    const int64_t outside = std::max({least - value, value - most, int64_t{0}});
    return outside * outside;
  }
};

/// The boxes have only these depths.
enum Depth { kTop, kCave, kBottom, kDeepest };
constexpr std::array<Span, 4> kDepths = {
    {{0, 0}, {2000, 9000}, {10'000, 10'000}, {11'000, 11'000}}};

/// The game has about 7,600 boxes, which merge into these. None limits the temperature.
struct ClimateBox {
  Biome biome;
  GameVersion since = kFirstWithCaveBiomes;
  Span humidity{}, continentalness{}, erosion{};
  Depth depth;
  Span weirdness{};
};

constexpr Span kLand{-10'500, 10'000}, kFarOut{-12'000, -10'500};
constexpr std::array<ClimateBox, 8> kBoxes = {{
    {.biome = Biome::kSurface, .continentalness = kLand, .depth = kTop},
    {.biome = Biome::kSurface, .continentalness = kLand, .depth = kBottom},
    {.biome = Biome::kMushroomFields, .continentalness = kFarOut, .depth = kTop},
    {.biome = Biome::kMushroomFields, .continentalness = kFarOut, .depth = kBottom},
    {.biome = Biome::kLushCaves, .humidity = {7000, 10'000}, .depth = kCave},
    {.biome = Biome::kDripstoneCaves, .continentalness = {8000, 10'000}, .depth = kCave},
    {.biome = Biome::kSulfurCaves,
     .since = kFirstWithSulfur,
     .continentalness = {-1900, 5500},
     .erosion = {4500, 10'000},
     .depth = kCave,
     .weirdness = {-11'000, -8500}},
    {.biome = Biome::kDeepDark,
     .since = kFirstWithDeepDark,
     .erosion = {-10'000, -3750},
     .depth = kDeepest},
}};

Biome surface_biome(const ClimateColumn& at) {
  const bool is_frozen = at.temperature < -4500;
  const bool is_valley = std::abs(at.weirdness) <= 500 && at.continentalness >= -1900;
  const bool is_highland = at.continentalness > 300 && at.erosion < -3750;
  const bool is_swamp = at.continentalness > -1100 && at.erosion > 5500 && !is_frozen;
  if (!is_valley || is_highland || is_swamp) return Biome::kSurface;
  return is_frozen ? Biome::kFrozenRiver : Biome::kRiver;
}

constexpr std::string_view kNamespace = "minecraft:";

/// The game's biomes that go by another name here.
constexpr std::pair<Biome, std::string_view> kOtherNames[] = {
    {Biome::kMushroomFields, "mushroom_field_shore"},
    {Biome::kNether, "nether_wastes soul_sand_valley crimson_forest warped_forest basalt_deltas"},
    {Biome::kEnd, "the_end small_end_islands end_midlands end_highlands end_barrens"},
    {Biome::kSurface,
     "plains sunflower_plains snowy_plains ice_spikes desert swamp mangrove_swamp forest "
     "flower_forest birch_forest dark_forest pale_garden old_growth_birch_forest "
     "old_growth_pine_taiga old_growth_spruce_taiga taiga snowy_taiga savanna savanna_plateau "
     "windswept_hills windswept_gravelly_hills windswept_forest windswept_savanna jungle "
     "sparse_jungle bamboo_jungle badlands eroded_badlands wooded_badlands meadow cherry_grove "
     "grove snowy_slopes frozen_peaks jagged_peaks stony_peaks beach snowy_beach stony_shore "
     "warm_ocean lukewarm_ocean deep_lukewarm_ocean ocean deep_ocean cold_ocean deep_cold_ocean "
     "frozen_ocean deep_frozen_ocean"}};

uint64_t jitter_step(uint64_t state, uint64_t value) {
  return state * (state * 6364136223846793005 + 1442695040888963407) + value;
}

using Triple = std::array<int64_t, 3>;

/// How far a cell is moved along each axis, in cells.
std::array<double, 3> jitter_of(const Triple& cell, uint64_t hashed_seed) {
  uint64_t state = hashed_seed;
  for (int step = 0; step < 6; ++step) state = jitter_step(state, cell[step % 3]);
  std::array<double, 3> jitter{};
  for (int axis = 0; axis < 3; ++axis, state = jitter_step(state, hashed_seed))
    jitter[axis] = (static_cast<double>(state >> 24 & 1023) / 1024 - 0.5) * 0.9;
  return jitter;
}

/// The 4 x 4 blocks, as 4 x + z, that lie between eight cells and `up` blocks above the lower ones.
/// The cells are in the order of x, y and z from `first`, and the earlier one wins a tie.
std::array<Biome, 16> blurred(const std::array<Biome, 8>& biomes, const Triple& first, int64_t up,
                              uint64_t hashed_seed) {
  using Pair [[gnu::vector_size(16)]] = double;
  Pair least[8];
  Pair nearest[8] = {};  // its corner
  for (Pair& pair : least) pair = Pair{} + HUGE_VAL;
  for (int corner = 0; corner < 8; ++corner) {
    const Triple step = {corner / 4, corner / 2 % 2, corner % 2};
    const std::array<double, 3> jitter =
        jitter_of({first[0] + step[0], first[1] + step[1], first[2] + step[2]}, hashed_seed);
    const auto squared = [&](int axis, auto blocks) {
      const auto way = (blocks - 4.0 * step[axis]) / 4 + jitter[axis];
      return way * way;
    };
    for (int i = 0; i < 8; ++i) {
      const Pair distance =
          squared(0, i >> 1) + squared(1, up) + squared(2, Pair{0, 1} + i % 2 * 2.0);
      nearest[i] = distance < least[i] ? Pair{} + 1.0 * corner : nearest[i];
      least[i] = distance < least[i] ? distance : least[i];
    }
  }
  std::array<Biome, 16> blocks{};
  for (int i = 0; i < 16; ++i) blocks[i] = biomes[static_cast<int>(nearest[i / 2][i % 2])];
  return blocks;
}

constexpr size_t kChunksKept = 1024;

}  // namespace

BiomeColumn::BiomeColumn(const ClimateColumn& at, GameVersion version)
    : climate_(at), surface_(surface_biome(at)) {
  nearest_.fill(INT64_MAX / 2);
#pragma GCC unroll 8  // most spans are alike, and are then measured once
  for (size_t index = 0; index < kBoxes.size(); ++index) {
    const ClimateBox& box = kBoxes[index];
    const uint64_t distance = box.humidity.squared_distance(at.humidity) +
                              box.continentalness.squared_distance(at.continentalness) +
                              box.erosion.squared_distance(at.erosion) +
                              box.weirdness.squared_distance(at.weirdness);
    if (version >= box.since)
      nearest_[box.depth] = std::min(nearest_[box.depth], distance * kBoxes.size() + index);
  }
}

Biome BiomeColumn::at(int64_t cell_y) const {
  const int64_t depth = climate_.depth(cell_y);
  uint64_t nearest = UINT64_MAX;
  for (size_t i = 0; i < kDepths.size(); ++i)
    nearest = std::min(nearest, nearest_[i] + kDepths[i].squared_distance(depth) * kBoxes.size());
  const Biome biome = kBoxes[nearest % kBoxes.size()].biome;
  return biome == Biome::kSurface ? surface_ : biome;
}

const char* name_of(Biome biome) {
  constexpr std::array<const char*, kBiomes> kNames = {
      "surface", "mushroom_fields", "lush_caves", "dripstone_caves", "sulfur_caves", "deep_dark",
      "river",   "frozen_river",    "the_void",   "nether",          "end"};
  return kNames[static_cast<size_t>(biome)];
}

std::optional<Biome> biome_called(std::string_view name) {
  if (name.starts_with(kNamespace)) name.remove_prefix(kNamespace.size());
  for (size_t index = 0; index < kBiomes; ++index) {
    if (name == name_of(static_cast<Biome>(index))) return static_cast<Biome>(index);
  }
  for (const auto& [biome, names] : kOtherNames) {
    if (std::ranges::count(split(names, " "), name) > 0) return biome;
  }
  return std::nullopt;
}

std::string Terrain::text() const {
  if (only_biome) return version.text() + " with only " + name_of(*only_biome);
  return version.text() + (has_large_biomes ? " with Large Biomes" : "");
}

Biomes::Biomes(int64_t seed, Terrain terrain)
    : terrain_(terrain), climate_(seed, terrain.has_large_biomes) {
  std::array<uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA2_CTX context;
  SHA256Init(&context);
  SHA256Update(&context, reinterpret_cast<const uint8_t*>(&seed), sizeof seed);
  SHA256Final(digest.data(), &context);
  std::memcpy(&hashed_seed_, digest.data(), sizeof hashed_seed_);
}

std::vector<BiomeColumn> Biomes::columns_at(std::span<const Point> cells) const {
  std::vector<BiomeColumn> columns;
  columns.reserve(cells.size());
  while (!terrain_.only_biome && columns.size() < cells.size()) {
    const std::span rest = cells.subspan(columns.size());
    for (const ClimateColumn& at : climate_.at(rest.first(std::min(rest.size(), kMostSamples))))
      columns.emplace_back(at, terrain_.version);
  }
  return columns;
}

std::vector<Biome> Biomes::of_cells(std::span<const Point> cells, int64_t y) const {
  std::vector<Biome> biomes(cells.size(), terrain_.only_biome.value_or(Biome{}));
  std::ranges::transform(columns_at(cells), biomes.begin(),
                         [y](const BiomeColumn& column) { return column.at(y); });
  return biomes;
}

Biome Biomes::of_block(int64_t x, int64_t y, int64_t z) {
  return layer(x >> 4, y, z >> 4)[16 * (x & 15) + (z & 15)];
}

const Biomes::Layer& Biomes::layer(int64_t chunk_x, int64_t y, int64_t chunk_z) {
  if (chunks_.size() > kChunksKept) chunks_.clear();
  Chunk& chunk = chunks_[{chunk_x, chunk_z}];
  if (const auto known = chunk.layers.find(y); known != chunk.layers.end()) return known->second;
  if (chunk.layers.empty()) {
    std::array<Point, kCellsAcross * kCellsAcross> cells;
    for (int64_t i = 0; i < std::ssize(cells); ++i)
      cells[i] = {4 * chunk_x - 1 + i / kCellsAcross, 4 * chunk_z - 1 + i % kCellsAcross};
    chunk.columns = columns_at(cells);
  }
  return chunk.layers[y] = layer_of(chunk, chunk_x, y, chunk_z);
}

Biomes::Layer Biomes::layer_of(Chunk& chunk, int64_t chunk_x, int64_t y, int64_t chunk_z) const {
  Layer layer;
  const int64_t bottom = (y - 2) >> 2;
  auto& cells = chunk.cells;
  for (size_t i = 0; i < chunk.columns.size(); ++i) {
    cells[i] = {bottom == chunk.top ? cells[i][1] : chunk.columns[i].at(bottom),
                chunk.columns[i].at(bottom + 1)};
  }
  chunk.top = bottom + 1;
  const Biome first = terrain_.only_biome.value_or(cells[0][0]);
  layer.fill(first);
  const auto is_first = [&](auto two) { return two[0] == first && two[1] == first; };
  if (terrain_.only_biome || std::ranges::all_of(cells, is_first)) return layer;

  // The squares of 4 x 4 blocks between the cells reach two blocks beyond the chunk.
  constexpr int64_t kSquares = kCellsAcross - 1;
  std::array<std::array<Biome, 4 * kSquares>, 4 * kSquares> wide{};
  for (int64_t square = 0; square < kSquares * kSquares; ++square) {
    const int64_t x = square / kSquares;
    const int64_t z = square % kSquares;
    std::array<Biome, 8> corners{};
    for (int i = 0; i < 8; ++i)
      corners[i] = cells[(x + i / 4) * kCellsAcross + z + i % 2][i / 2 % 2];
    std::array<Biome, 16> blocks{};
    blocks.fill(corners[0]);
    if (std::ranges::count(corners, corners[0]) < 8)
      blocks = blurred(corners, {4 * chunk_x - 1 + x, bottom, 4 * chunk_z - 1 + z}, (y - 2) & 3,
                       hashed_seed_);
    for (int64_t row = 0; row < 4; ++row)
      std::copy_n(&blocks[4 * row], 4, &wide[4 * x + row][4 * z]);
  }
  for (int64_t x = 0; x < 16; ++x) std::copy_n(&wide[x + 2][2], 16, &layer[16 * x]);
  return layer;
}

}  // namespace slimelab::host
