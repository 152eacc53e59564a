// Places, as the game shows or copies them, and as the waypoint files of Xaero's Minimap and
// VoxelMap have them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/text.hpp"
#include "slimelab/lab/answers.hpp"

namespace slimelab::host {

/// The block of what F3+C copies, of F3's lines "XYZ:" and "Block:", of a /tp command, or of three
/// numbers with spaces or slashes between. Nothing for other text. Throws BadInput for another
/// dimension.
std::optional<Block> pasted_block(const Line& typed);

/// The same on the map, or a place whose numbers are labelled: "X 1,203  Z -338", "x=5, y=64, z=7".
std::optional<Point> pasted_place(const Line& typed);

/// Any of those, or plain numbers of blocks: "1203,-338", "1,203 -338" or "1203, 64, -338". Throws
/// BadInput for other text.
Point parse_place(const Line& typed);

/// The block that holds a coordinate, unless that is no number or absurdly far out.
std::optional<int64_t> block_at(std::optional<double> coordinate);

struct Waypoint {
  SourceLocation location;
  std::string name, x, z;  ///< in blocks
};

/// Those in the overworld that the player has set. There are none in other text.
std::vector<Waypoint> waypoints_in(const std::vector<Line>& lines);

}  // namespace slimelab::host
