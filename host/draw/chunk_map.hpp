// The chunks around a place, north up, with a pattern or a farm's mask drawn on them.
#pragma once

#include <optional>
#include <string>

#include "draw/picture.hpp"
#include "query/chunk_odds.hpp"
#include "query/question.hpp"

namespace slimelab::host {

struct ChunkMap {
  int64_t seed = 0;
  Rule rule{};
  Region view{};
  Stencil stencil{};
  Point corner{};                 ///< of the stencil
  std::optional<Point> player{};  ///< a block
  std::optional<SpawnRing> ring{};
  std::string caption{};
  std::vector<double> odds{};  ///< of each chunk in view, in place of the seed and the stencil

  /// Row by row: those odds, or 0 and 1.
  std::vector<double> slime() const;
};

/// "Seed 5", to start a caption.
std::string world_text(int64_t seed, Rule rule);

ChunkMap map_of(const ChunkOdds& odds);

/// The map of a row's place, with a margin around its stencil. The row's own score is not used.
ChunkMap map_of(const Question& question, const Row& row);

std::string terminal_map(const ChunkMap& map, bool in_colour);
Picture picture_of(const ChunkMap& map);

}  // namespace slimelab::host
