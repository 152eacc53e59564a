// The seeds that fit a list of chunks which may have mistakes in it.
#pragma once

#include <optional>
#include <vector>

#include "query/chunk_list.hpp"
#include "query/seeds.hpp"
#include "search/query_runner.hpp"

namespace slimelab::host {

inline constexpr int32_t kUsualMismatches = 2, kMostMismatches = 16;
inline constexpr int64_t kUsualOddsRadius = 16;

struct Recovery {
  ListedChunks chunks;
  int32_t allowed = 0;             ///< the mismatches that were asked for
  int32_t covered = -1;            ///< every seed with up to so many is listed
  std::vector<Candidate> seeds{};  ///< their low 48 bits, by their mismatches and then ascending
  bool guessed_blocks = false;     ///< the list fits only as the coordinates of blocks
  bool tried_blocks = false;
  bool was_stopped = false;  ///< by the time. Otherwise it ends early where the seeds are too many

  bool is_complete() const { return covered >= allowed; }

  /// The mismatches of the best seed or, if there is none, the most that were tried.
  int32_t fewest() const {
    return !seeds.empty() ? seeds[0].mismatches : covered + (was_stopped ? 1 : 0);
  }

  /// The median of the chunks on each axis, which a stray one does not move.
  Point heart() const;

  /// The seeds that would fit as well as the best, if the list had nothing to do with any world.
  double by_chance() const;

  /// The slime chunks to add, until chance is unlikely to give a seed with that many mismatches.
  int32_t chunks_needed_for(int32_t mismatches) const;

  struct Doubt {
    Point chunk;
    bool is_listed_as_slime;
    uint64_t seeds;  ///< that say otherwise
  };

  /// Those of the seeds with the fewest mismatches, the most doubted first.
  std::vector<Doubt> doubts(Rule rule) const;
};

/// Every seed with up to so many mismatches. A relative of the true seed often fits a wrong chunk
/// too, so the seeds with the fewest would not do. Throws BadInput for too short a list.
Recovery recover(const ListedChunks& chunks, int32_t most_mismatches, QueryRunner& runner);

/// One seed, however badly it fits.
Recovery check_seed(const ListedChunks& chunks, int64_t seed, Rule rule);

/// For estimates: the queries of recover(), if some seed fits. It throws as that does.
std::vector<Query> likely_queries(const ListedChunks& chunks, int32_t most_mismatches);

}  // namespace slimelab::host
