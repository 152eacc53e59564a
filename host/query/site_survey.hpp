// One site with its floors, block by block: the plain reference for the mask `spawn`.
#pragma once

#include <array>

#include "base/context.hpp"
#include "game/place.hpp"
#include "query/question.hpp"

namespace slimelab::host {

struct Site {
  int64_t seed;
  Rule rule;
  std::optional<Terrain> terrain;  ///< without it, every block counts in full
  std::vector<int32_t> floors;
  Block stand;
  SpawnRanges ranges{};

  /// Whether slimes may spawn at a block, as far as its distance from the player decides.
  bool is_in_range(const Block& block) const;
};

/// That of a row, in the biomes that the question knows. Where its goal has no floors, the site has
/// the usual ones, and the player stands on the lowest, or as far above it as a ring says.
Site site_of(const Question& question, const Row& row);

struct Survey {
  int32_t score = 0;
  int32_t slime_chunks = 0;                 ///< that have a block in range
  int32_t blocks = 0;                       ///< of those chunks, in range, on all floors
  std::array<int32_t, kBiomes> by_biome{};  ///< the same blocks

  /// The biome that takes most from the score, if any takes something.
  std::optional<Biome> worst_biome() const;
};

Survey survey_site(const Site& site);

/// The same with the biomes of the site's world, which may know its chunks already. They are null
/// if it has no terrain.
Survey survey_site(const Site& site, Biomes* biomes);

/// A farm's row for exactly that block, at the lowest of its best heights.
Row row_at_block(const Question& question, int64_t seed, Point block);

/// World seeds with the slime chunks of the site's own, and the best biomes there among the first
/// few hundred.
std::vector<std::pair<int64_t, Survey>> sister_seeds(Site site, const Context& context);

/// "1.2%, river": the share of the score, and the biome that takes most.
std::string biome_cost_text(const Survey& survey);

}  // namespace slimelab::host
