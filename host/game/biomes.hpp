// The biomes that matter to slimes, from Java Edition 1.18 on. docs/biomes.md has the limits and
// the credit.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string_view>

#include "game/climate.hpp"
#include "game/version.hpp"

namespace slimelab::host {

/// kSurface stands for all that have no name here.
enum class Biome : uint8_t {
  kSurface,
  kMushroomFields,
  kLushCaves,
  kDripstoneCaves,
  kSulfurCaves,
  kDeepDark,
  kRiver,
  kFrozenRiver,
  // These are in the overworld only if they fill it.
  kVoid,
  kNether,
  kEnd
};

inline constexpr size_t kBiomes = 11;

/// As the game spells it.
const char* name_of(Biome biome);

/// The one that stands for a biome of the game, such as "minecraft:plains". Nothing for a name that
/// the game does not have.
std::optional<Biome> biome_called(std::string_view name);

/// Its slimes, as a percentage of the usual.
int32_t slime_percent(Biome biome);

/// What the biomes of a world depend on, beside its seed.
struct Terrain {
  GameVersion version;
  bool has_large_biomes = false;
  std::optional<Biome> only_biome{};  ///< of a world that has one everywhere

  bool may_have(Biome biome) const {
    return only_biome ? biome == only_biome : biome < Biome::kVoid;
  }
  bool has_slimes() const { return !only_biome || slime_percent(*only_biome) > 0; }

  /// "1.21", "26.2 with Large Biomes", "1.21 with only river"
  std::string text() const;
};

/// It remembers the climate of the columns that it has seen, so it serves one thread and one place.
class Biomes {
 public:
  /// The blocks of a chunk at one height, as 16 x + z.
  using Layer = std::array<Biome, 256>;

  Biomes(int64_t seed, Terrain terrain);

  Biome of_cell(int64_t x, int64_t y, int64_t z);

  /// That of the nearest cell, once each has been moved a little at random.
  Biome of_block(int64_t x, int64_t y, int64_t z);

  Layer layer(int64_t chunk_x, int64_t y, int64_t chunk_z);

 private:
  template <class OfCell>
  Biome blurred(int64_t x, int64_t y, int64_t z, OfCell of) const;

  Terrain terrain_;
  Climate climate_;
  uint64_t hashed_seed_ = 0;
  std::map<std::pair<int64_t, int64_t>, ClimateColumn> columns_;
};

}  // namespace slimelab::host
