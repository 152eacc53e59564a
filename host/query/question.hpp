// What the user asks: a pattern search or a farm search, over seeds and a region. The host answers
// it by one query or by a sequence of them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/mask.hpp"
#include "query/pattern.hpp"
#include "query/regions.hpp"
#include "query/row.hpp"

namespace slimelab::host {

struct Farm {
  Mask mask;
  bool fewest = false;
  std::optional<int32_t> limit;  ///< --at-least, or --at-most with `fewest`
  bool all_positions = false;

  /// Scores times this are higher the better they are.
  int32_t sign() const { return fewest ? -1 : 1; }
};

struct Question {
  Seeds seeds;
  Region region{};     ///< anchors of a pattern, or positions of a farm
  bool world = false;  ///< each stencil takes those anchors from which it lies inside the world
  Point center;

  std::string pattern_name;
  std::vector<NamedStencil> stencils;  ///< none for a farm
  std::optional<Farm> farm;

  uint64_t keep = 0;  ///< the K of --nearest or --best; 0 keeps all
  bool count_only = false;

  Ranking ranking() const;
  double anchors() const { return static_cast<double>(seeds.size()) * area(region); }

  /// "5x5", "the best 10 sites by blocks 24 to 128 away (49,640 blocks)"
  std::string goal_text() const;
  std::string region_text() const;
  std::string text() const;

  /// The name of a pattern's stencil, or of a farm's mask.
  const std::string& stencil_name(size_t index) const {
    return farm ? farm->mask.name : stencils[index].name;
  }

  /// Equal for questions that have the same answer, however they were written.
  std::string key() const;
};

/// The score that the plain reference gives a row's place, if the row belongs to the question.
std::optional<int32_t> true_score(const Question& question, const Row& row);

/// A query, with the index among the question's stencils of each of its own.
struct PatternQuery {
  Query query;
  std::vector<uint16_t> stencil_indices;
};

/// The queries that find a pattern search's hits inside `window`.
std::vector<PatternQuery> pattern_queries(const Question& question, const Region& window);

/// The query that passes every position of a farm search inside `window` whose score, times the
/// farm's sign, can reach `threshold`. There is none if no position can.
std::optional<Query> farm_query(const Question& question, const Region& window, int32_t threshold);

/// The highest score, times the farm's sign, that chance predicts for `wanted` positions or more.
int32_t likely_threshold(const Question& question, double wanted);

/// The queries that do the bulk of the work, for estimates and samples. A search for the best
/// sites gets the threshold at which chance predicts enough of them.
std::vector<Query> main_queries(const Question& question);

/// The share of positions that chance gives the best possible score.
double perfect_share(const Farm& farm);

/// The part of a search for the nearest hits or the best sites that chance says will be needed.
Question likely_extent(Question question);

/// The hits or qualifying positions that chance predicts in the whole region.
double expected_rows(const Question& question);

}  // namespace slimelab::host
