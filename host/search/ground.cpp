#include "search/ground.hpp"

#include <algorithm>
#include <cmath>

namespace slimelab::host {

Disc::Disc(int32_t range, int32_t dy) {
  for (int32_t dx = 0; dx < std::ssize(half_widths_); ++dx) {
    const int32_t left = range * range - dy * dy - dx * dx;
    half_widths_[dx] = static_cast<int16_t>(left < 0 ? -1 : std::sqrt(left));
  }
}

CostlyFloor::CostlyFloor(size_t floor, const Biomes::Layer& biomes) : floor_(floor) {
  for (size_t x = 0; x < 16; ++x) {
    int16_t cost = 0;
    for (size_t z = 0; z < 16; ++z)
      running_[x][17 + z] = cost += 100 - slime_percent(biomes[16 * x + z]);
    std::fill(running_[x].begin() + 33, running_[x].end(), cost);
    total_ += cost;
  }
}

// As the player steps south, so do both ends of each line of the disc. One subtraction of running
// costs therefore serves all 16 players.
std::array<int16_t, 16> CostlyFloor::cost_within(const Disc& disc, Point corner) const {
  std::array<int16_t, 16> costs{};
  for (int32_t x = 0; x < 16; ++x) {
    const int32_t half_width = disc.half_width(corner.x + x);
    if (half_width < 0) continue;
    const int16_t* north = &running_[x][std::clamp<int64_t>(16 - half_width - corner.z, 0, 32)];
    const int16_t* south = &running_[x][std::clamp<int64_t>(17 + half_width - corner.z, 0, 32)];
#pragma GCC unroll 1  // or it is unrolled before it can become vector instructions
    for (size_t z = 0; z < 16; ++z) costs[z] += south[z] - north[z];
  }
  return costs;
}

Biomes* Ground::biomes() {
  if (goal_.biomes && !biomes_) biomes_.emplace(seed_, *goal_.biomes);
  return biomes_ ? &*biomes_ : nullptr;
}

const std::vector<CostlyFloor>& Ground::costly_floors(Point chunk) {
  const auto [known, is_new] = chunks_.try_emplace(key_of(chunk));
  const std::vector<int32_t>& levels = goal_.mask.floors.value().levels;
  for (size_t floor = 0; is_new && floor < levels.size(); ++floor) {
    const Biomes::Layer& layer = biomes()->layer(chunk.x, levels[floor], chunk.z);
    if (layer == Biomes::Layer{}) continue;
    if (const CostlyFloor costs(floor, layer); costs.total() > 0) known->second.push_back(costs);
  }
  return known->second;
}

}  // namespace slimelab::host
