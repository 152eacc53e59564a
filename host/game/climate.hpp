// The six numbers from which the game chooses a biome. They belong to *cells* of 4 x 4 x 4 blocks.
#pragma once

#include <cstdint>
#include <span>

#include "game/noise.hpp"
#include "game/regions.hpp"

namespace slimelab::host {

/// A column of cells. Each number is its noise times 10,000.
struct ClimateColumn {
  int64_t temperature, humidity, continentalness, erosion, weirdness;
  double top;

  /// The only one that changes with height.
  int64_t depth(int64_t cell_y) const {
    return static_cast<int64_t>(1e4 * (0.49625 - static_cast<double>(cell_y) / 32 + top));
  }
};

class Climate {
 public:
  Climate(int64_t seed, bool has_large_biomes);

  /// For up to kMostSamples cells.
  std::vector<ClimateColumn> at(std::span<const Point> cells) const;

 private:
  Climate(const Xoroshiro::Fork& world, const std::string& ending, int coarser);

  Noise shift_, temperature_, humidity_, continentalness_, erosion_, weirdness_;
};

}  // namespace slimelab::host
