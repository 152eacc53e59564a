// Single chunks that a player has seen, from the lists that people keep of them.
#pragma once

#include <optional>

#include "query/pattern.hpp"

namespace slimelab::host {

/// A place on a list. Whether it counts in chunks or in blocks is decided for the whole list.
struct Sighting {
  SourceLocation location;
  std::string x, z;
  bool is_slime = true;
  bool is_block = false;  ///< its form says so: it has a height, or is a waypoint
};

struct ListedChunks {
  Stencil stencil;
  Point corner;              ///< where the stencil's anchor lies among the listed chunks
  bool were_blocks = false;  ///< the list had the coordinates of blocks, and these are their chunks

  Point place_of(const Cell& cell) const { return {corner.x + cell.dx, corner.z + cell.dz}; }

  /// The chunks that hold the blocks with these coordinates, unless they were blocks already, or
  /// one is then slime and not.
  std::optional<ListedChunks> read_as_blocks() const;
};

/// They are blocks if their form says so, or if one lies beyond the last chunk of the world.
ListedChunks chunks_of(const std::vector<Sighting>& sightings, const std::string& source);

}  // namespace slimelab::host
