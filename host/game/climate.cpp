#include "game/climate.hpp"

#include "game/land.hpp"

namespace slimelab::host {

Climate::Climate(int64_t seed, bool has_large_biomes)
    : Climate(Xoroshiro::of_world(seed).fork(), has_large_biomes ? "_large" : "",
              has_large_biomes ? 2 : 0) {}

Climate::Climate(const Xoroshiro::Fork& world, const std::string& ending, int coarser)
    : shift_(world, "offset", -3, {1, 1, 1, 0}),
      temperature_(world, "temperature" + ending, -10 - coarser, {1.5, 0, 1, 0, 0, 0}),
      humidity_(world, "vegetation" + ending, -8 - coarser, {1, 1, 0, 0, 0, 0}),
      continentalness_(world, "continentalness" + ending, -9 - coarser,
                       {1, 1, 2, 2, 2, 1, 1, 1, 1}),
      erosion_(world, "erosion" + ending, -9 - coarser, {1, 1, 0, 1, 1}),
      weirdness_(world, "ridge", -7, {1, 2, 1, 0, 0, 0}) {}

ClimateColumn Climate::at(int64_t cell_x, int64_t cell_z) const {
  const auto x = static_cast<double>(cell_x);
  const auto z = static_cast<double>(cell_z);
  const double shifted_x = x + 4 * shift_.at(x, 0, z);
  const double shifted_z = z + 4 * shift_.at(z, x, 0);
  const auto sample = [&](const Noise& noise) { return noise.at(shifted_x, 0, shifted_z); };
  const auto whole = [](double value) { return static_cast<int64_t>(1e4 * value); };
  const double continentalness = sample(continentalness_);
  const double erosion = sample(erosion_);
  const double weirdness = sample(weirdness_);
  return {whole(sample(temperature_)),
          whole(sample(humidity_)),
          whole(continentalness),
          whole(erosion),
          whole(weirdness),
          land_top(continentalness, erosion, weirdness)};
}

}  // namespace slimelab::host
