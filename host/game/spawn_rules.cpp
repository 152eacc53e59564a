#include "game/spawn_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace slimelab::host {

// A chunk whose centre is within the spawn range is at most so many chunks away on each axis.
SpawnRanges SpawnRanges::simplified() const {
  const int32_t range = std::min(spawn_range, kMostChunks);
  return {simulation_distance < range ? simulation_distance : kMostChunks, range,
          std::min(despawn_range, kFarthest)};
}

std::string SpawnRanges::text() const {
  std::vector<std::string> parts;
  if (simulation_distance != kMostChunks)
    parts.push_back(fmt::format("the simulation distance {}", simulation_distance));
  if (spawn_range != kMostChunks) parts.push_back(fmt::format("the spawn range {}", spawn_range));
  if (despawn_range != kFarthest)
    parts.push_back(fmt::format("the despawn range {}", despawn_range));
  return joined(parts, " and ");
}

}  // namespace slimelab::host
