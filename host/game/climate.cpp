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

std::vector<ClimateColumn> Climate::at(std::span<const Point> cells) const {
  const size_t count = cells.size();
  const Samples zero{};
  Samples x{}, z{};
  for (size_t i = 0; i < count; ++i) {
    x[i] = static_cast<double>(cells[i].x);
    z[i] = static_cast<double>(cells[i].z);
  }
  const Samples shift_x = shift_.at({x, zero, z, count});
  const Samples shift_z = shift_.at({z, x, zero, count});
  for (size_t i = 0; i < count; ++i) {
    x[i] += 4 * shift_x[i];
    z[i] += 4 * shift_z[i];
  }
  const Places shifted{x, zero, z, count};
  const Samples temperature = temperature_.at(shifted);
  const Samples humidity = humidity_.at(shifted);
  const Samples continentalness = continentalness_.at(shifted);
  const Samples erosion = erosion_.at(shifted);
  const Samples weirdness = weirdness_.at(shifted);
  std::vector<ClimateColumn> columns(count);
  for (size_t i = 0; i < count; ++i) {
    const auto whole = [i](const Samples& noise) { return static_cast<int64_t>(1e4 * noise[i]); };
    columns[i] = {whole(temperature),     whole(humidity),
                  whole(continentalness), whole(erosion),
                  whole(weirdness),       land_top(continentalness[i], erosion[i], weirdness[i])};
  }
  return columns;
}

}  // namespace slimelab::host
