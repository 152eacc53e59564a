// The waypoint files of Xaero's Minimap and of VoxelMap.
#pragma once

#include <vector>

#include "base/text.hpp"

namespace slimelab::host {

struct Waypoint {
  SourceLocation location;
  std::string name, x, z;  ///< in blocks
};

/// Those in the overworld that the player has set. There are none in other text.
std::vector<Waypoint> waypoints_in(const std::vector<Line>& lines);

}  // namespace slimelab::host
