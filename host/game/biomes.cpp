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

/// The game has about 7,600 boxes, which merge into these. None limits the temperature.
struct ClimateBox {
  Biome biome;
  GameVersion since = kFirstWithCaveBiomes;
  Span humidity{}, continentalness{}, erosion{}, depth{}, weirdness{};
};

constexpr Span kCaveDepth{2000, 9000}, kLand{-10'500, 10'000}, kFarOut{-12'000, -10'500};
constexpr std::array<ClimateBox, 8> kBoxes = {{
    {.biome = Biome::kSurface, .continentalness = kLand, .depth = {0, 0}},
    {.biome = Biome::kSurface, .continentalness = kLand, .depth = {10'000, 10'000}},
    {.biome = Biome::kMushroomFields, .continentalness = kFarOut, .depth = {0, 0}},
    {.biome = Biome::kMushroomFields, .continentalness = kFarOut, .depth = {10'000, 10'000}},
    {.biome = Biome::kLushCaves, .humidity = {7000, 10'000}, .depth = kCaveDepth},
    {.biome = Biome::kDripstoneCaves, .continentalness = {8000, 10'000}, .depth = kCaveDepth},
    {.biome = Biome::kSulfurCaves,
     .since = kFirstWithSulfur,
     .continentalness = {-1900, 5500},
     .erosion = {4500, 10'000},
     .depth = kCaveDepth,
     .weirdness = {-11'000, -8500}},
    {.biome = Biome::kDeepDark,
     .since = kFirstWithDeepDark,
     .erosion = {-10'000, -3750},
     .depth = {11'000, 11'000}},
}};

Biome surface_biome(const ClimateColumn& at) {
  const bool is_frozen = at.temperature < -4500;
  const bool is_valley = std::abs(at.weirdness) <= 500 && at.continentalness >= -1900;
  const bool is_highland = at.continentalness > 300 && at.erosion < -3750;
  const bool is_swamp = at.continentalness > -1100 && at.erosion > 5500 && !is_frozen;
  if (!is_valley || is_highland || is_swamp) return Biome::kSurface;
  return is_frozen ? Biome::kFrozenRiver : Biome::kRiver;
}

/// The nearest box wins, and the earlier one a tie.
Biome biome_of(const ClimateColumn& at, int64_t cell_y, GameVersion version) {
  std::pair nearest(INT64_MAX, Biome::kSurface);
  const int64_t depth = at.depth(cell_y);
  for (const ClimateBox& box : kBoxes) {
    const int64_t distance = box.humidity.squared_distance(at.humidity) +
                             box.continentalness.squared_distance(at.continentalness) +
                             box.erosion.squared_distance(at.erosion) +
                             box.depth.squared_distance(depth) +
                             box.weirdness.squared_distance(at.weirdness);
    if (version >= box.since && distance < nearest.first) nearest = {distance, box.biome};
  }
  return nearest.second == Biome::kSurface ? surface_biome(at) : nearest.second;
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

}  // namespace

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

int32_t slime_percent(Biome biome) {
  constexpr std::array<int32_t, kBiomes> kPercent = {100, 0, 100, 84, 10, 0, 84, 100, 0, 0, 0};
  return kPercent[static_cast<size_t>(biome)];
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

Biome Biomes::of_cell(int64_t x, int64_t y, int64_t z) {
  if (terrain_.only_biome) return *terrain_.only_biome;
  const auto [column, is_new] = columns_.try_emplace({x, z});
  if (is_new) column->second = climate_.at(x, z);
  return biome_of(column->second, y, terrain_.version);
}

template <class OfCell>
Biome Biomes::blurred(int64_t x, int64_t y, int64_t z, OfCell of) const {
  const std::array<int64_t, 3> block = {x - 2, y - 2, z - 2};
  const auto cell_at = [&](int corner) {
    return std::array{(block[0] >> 2) + corner / 4, (block[1] >> 2) + corner / 2 % 2,
                      (block[2] >> 2) + corner % 2};
  };
  std::array<Biome, 8> biomes{};
  for (int corner = 0; corner < 8; ++corner) biomes[corner] = std::apply(of, cell_at(corner));
  if (std::ranges::count(biomes, biomes[0]) == 8) return biomes[0];

  std::array<double, 8> distances{};
  for (int corner = 0; corner < 8; ++corner) {
    const std::array<int64_t, 3> cell = cell_at(corner);
    uint64_t state = hashed_seed_;
    for (int step = 0; step < 6; ++step) state = jitter_step(state, cell[step % 3]);
    for (int axis = 0; axis < 3; ++axis, state = jitter_step(state, hashed_seed_)) {
      const double jitter = (static_cast<double>(state >> 24 & 1023) / 1024 - 0.5) * 0.9;
      const double way = static_cast<double>(block[axis] - 4 * cell[axis]) / 4 + jitter;
      distances[corner] += way * way;
    }
  }
  return biomes[std::ranges::min_element(distances) - distances.begin()];
}

Biome Biomes::of_block(int64_t x, int64_t y, int64_t z) {
  return blurred(x, y, z, [this](auto... cell) { return of_cell(cell...); });
}

Biomes::Layer Biomes::layer(int64_t chunk_x, int64_t y, int64_t chunk_z) {
  constexpr int64_t kSide = 6;  // cells: the chunk's four, and one on each side
  const int64_t west = 4 * chunk_x - 1;
  const int64_t north = 4 * chunk_z - 1;
  const int64_t bottom = (y - 2) >> 2;
  std::array<Biome, kSide * kSide * 2> cells{};
  for (int64_t i = 0; i < std::ssize(cells); ++i)
    cells[i] = of_cell(west + i / 2 / kSide, bottom + i % 2, north + i / 2 % kSide);

  Layer result;
  result.fill(cells[0]);
  if (std::ranges::count(cells, cells[0]) == std::ssize(cells)) return result;
  const auto known = [&](int64_t cell_x, int64_t cell_y, int64_t cell_z) {
    return cells[((cell_x - west) * kSide + cell_z - north) * 2 + cell_y - bottom];
  };
  for (int64_t block = 0; block < 256; ++block)
    result[block] = blurred(16 * chunk_x + block / 16, y, 16 * chunk_z + block % 16, known);
  return result;
}

}  // namespace slimelab::host
