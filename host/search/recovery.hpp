// The seeds that fit a list of chunks which may have mistakes in it.
#pragma once

#include <optional>
#include <vector>

#include "query/pattern.hpp"
#include "search/query_runner.hpp"

namespace slimelab::host {

inline constexpr int32_t kUsualMismatches = 2, kMostMismatches = 16;
inline constexpr int64_t kUsualOddsRadius = 16;

struct Recovery {
  ListedChunks chunks;
  bool were_blocks = false;  ///< the list had the coordinates of blocks, and these are their chunks
  int32_t mismatches = 0;    ///< of each seed or, if there is none, the most that were tried
  std::vector<int64_t> seeds{};  ///< their low 48 bits, ascending
  bool tried_blocks = false;
  bool is_complete = true;  ///< not so if the time ran out

  Seeds all_seeds() const;

  /// The median of the chunks on each axis, which a stray one does not move.
  Point heart() const;

  /// The seeds that would fit as well, if the list had nothing to do with any world.
  double by_chance() const;

  /// The slime chunks to add, until chance is unlikely to give a seed with that many mismatches.
  int32_t chunks_needed_for(int32_t allowed) const;

  struct Doubt {
    Point chunk;
    bool is_listed_as_slime;
    uint64_t seeds;  ///< that say otherwise
  };

  /// The most doubted first.
  std::vector<Doubt> doubts(Rule rule) const;
};

/// Allows one more mismatch at a time, until some seed fits. Throws BadInput for too short a list.
Recovery recover(const ListedChunks& chunks, int32_t most_mismatches, QueryRunner& runner);

/// One seed, however badly it fits.
Recovery check_seed(const ListedChunks& chunks, int64_t seed, Rule rule);

}  // namespace slimelab::host
