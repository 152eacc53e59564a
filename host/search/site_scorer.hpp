// Exact scores of a farm's positions, and which of them are sites. The host works these out by
// itself, so they do not depend on the scanner or on the order of its parts.
//
// A hit's score is a bound: each cell weighs what it does from the best block for that cell. From
// any one block, a cell on the ring's edge falls short of that. So the merit of a block is the
// bound, less the shortfalls of the few edge cells that are slime. With floors, that is still a
// bound, which a SpawnScorer makes exact.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "answer/survey_book.hpp"
#include "query/question.hpp"
#include "reference/score_map.hpp"
#include "search/block_weights.hpp"
#include "search/query_runner.hpp"
#include "search/spawn_scorer.hpp"

namespace slimelab::host {

/// What a position must reach to be of interest.
struct Cutoff {
  int32_t least_merit;
  std::optional<Row> to_outrank{};
};

/// Any number of threads may use it at once.
class SiteScorer {
 public:
  /// The question is a farm's. The references outlive the scorer, which heeds the runner's stop.
  SiteScorer(const Question& question, QueryRunner& runner, SurveyBook& surveys);

  /// The goal's rows, each at its best block, among verified hits of the bounding stencil.
  std::vector<Row> rows_among(const HitCluster& cluster, const Cutoff& cutoff) const;

  /// Those of such hits that reach the goal's limit, with merits for scores. It overwrites the
  /// hits.
  std::span<Hit> positions_among(const HitCluster& cluster) const;

  /// No position has a higher merit.
  int32_t best_possible() const { return best_possible_; }

 private:
  class Neighbourhood;

  SiteScorer(const Question& question, QueryRunner& runner, SurveyBook& surveys,
             const Stencil& bound);

  /// By the plain reference, which shares none of the shortcuts here.
  void confirm(const Row& row, Biomes* biomes) const;

  /// The position of an anchor, with a merit and no block.
  Row position_of(int64_t seed, Point anchor, int32_t merit) const;

  const Question& question_;
  const FarmGoal& goal_;
  QueryRunner& runner_;
  SurveyBook& surveys_;
  StencilRows bound_;
  BlockWeights shortfalls_;           ///< as negative weights
  std::vector<uint16_t> edge_;        ///< the cells that have any
  std::optional<SpawnScorer> spawn_;  ///< if there are heights to choose from, or biomes
  int32_t best_possible_ = INT32_MIN;
};

}  // namespace slimelab::host
