// The biomes that matter to slimes, from Java Edition 1.18 on. docs/biomes.md has the limits and
// the credit.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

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
inline int32_t slime_percent(Biome biome) {
  static constexpr std::array<int32_t, kBiomes> kPercent = {100, 0,   100, 84, 10, 0,
                                                            84,  100, 0,   0,  0};
  return kPercent[static_cast<size_t>(biome)];
}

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

/// The biomes of a column of cells. The box that lies nearest to a cell's climate wins, and the
/// earlier one a tie.
class BiomeColumn {
 public:
  BiomeColumn(const ClimateColumn& at, GameVersion version);

  Biome at(int64_t cell_y) const;

 private:
  ClimateColumn climate_;
  Biome surface_;

  /// For each depth that boxes have: the least distance in all else, with its box as a last digit.
  std::array<uint64_t, 4> nearest_{};
};

/// It remembers the chunks that it has lately seen, so it serves one thread.
class Biomes {
 public:
  /// The blocks of a chunk at one height, as 16 x + z.
  using Layer = std::array<Biome, 256>;

  Biomes(int64_t seed, Terrain terrain);

  std::vector<Biome> of_cells(std::span<const Point> cells, int64_t y) const;

  /// That of the nearest cell, once each has been moved a little at random.
  Biome of_block(int64_t x, int64_t y, int64_t z);

  /// It is valid until the next call.
  const Layer& layer(int64_t chunk_x, int64_t y, int64_t chunk_z);

 private:
  static constexpr int64_t kCellsAcross = 6;  ///< a chunk's four, and one on each side

  struct Chunk {
    std::vector<BiomeColumn> columns;
    std::map<int64_t, Layer> layers;  ///< by height

    /// The cells below and above the latest layer. The next floor may rest on the upper ones.
    std::array<std::array<Biome, 2>, kCellsAcross * kCellsAcross> cells{};
    int64_t top = INT64_MIN;
  };

  /// None if the world has only one biome.
  std::vector<BiomeColumn> columns_at(std::span<const Point> cells) const;
  Layer layer_of(Chunk& chunk, int64_t chunk_x, int64_t y, int64_t chunk_z) const;

  Terrain terrain_;
  Climate climate_;
  uint64_t hashed_seed_ = 0;
  std::map<std::pair<int64_t, int64_t>, Chunk> chunks_;
};

}  // namespace slimelab::host
