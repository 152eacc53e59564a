#include "query/queries.hpp"

#include <cmath>

#include "query/score_odds.hpp"
#include "query/seeds.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::host {
namespace {

std::vector<Query> main_queries(const PatternGoal& /*goal*/, const Question& question) {
  std::vector<Query> queries;
  for (PatternQuery& pattern_query : pattern_queries(question, question.region)) {
    queries.push_back(std::move(pattern_query.query));
  }
  return queries;
}

std::vector<Query> main_queries(const FarmGoal& /*goal*/, const Question& question) {
  const auto query = farm_query(question, question.region, sampled_merit(question));
  return query ? std::vector{*query} : std::vector<Query>{};
}

std::vector<Query> main_queries(const ShapeGoal& goal, const Question& question) {
  std::vector<Query> queries;
  for (const Stencil& stencil : goal.stencils_from(goal.likely_score(question.rivals())))
    queries.push_back({question.seeds, question.region, {stencil}});
  return queries;
}

// The rows that let a search end before it has seen the whole region.

double decisive_rows(const PatternGoal& /*goal*/, const Question& question) {
  return question.expected_rows();
}

double decisive_rows(const FarmGoal& goal, const Question& question) {
  if (goal.has_rare_sites()) return 0;
  const double ties = goal.perfect_share() * question.anchors();
  return ties > FarmGoal::kCrowd ? ties / 100 : 0;  // few positions that tie are sites
}

double decisive_rows(const ShapeGoal& /*goal*/, const Question& /*question*/) {
  return 0;
}

/// The part of a search for the nearest hits or the best sites that chance says will be needed.
Question likely_extent(Question question) {
  if (question.keep() == 0) return question;
  const double decisive =
      std::visit([&](const auto& goal) { return decisive_rows(goal, question); }, question.goal);
  const double share = 4.0 * question.most_rows() / decisive;
  if (share >= 1) return question;
  const double anchors = share * area(question.region);
  const auto radius = static_cast<int64_t>(std::sqrt(anchors) / 2);
  question.region = intersection(question.region, square_around(question.start(), radius));
  if (anchors < 1 && !question.per_seed) {
    question.seeds = first_seeds(question.seeds, 1 + anchors * question.seeds.size());
  }
  return question;
}

/// The highest merit that chance predicts for `wanted` positions of a farm search, or more.
int32_t likely_merit(const Question& question, double wanted) {
  const Stencil typical = std::get<FarmGoal>(question.goal).typical_stencil();
  int32_t low = typical.lowest_score();
  if (question.rivals() < wanted) return low - 1;
  for (int32_t high = typical.highest_score(); low < high;) {
    const int32_t middle = high - (high - low) / 2;
    if (hit_chance(typical, middle) * question.rivals() >= wanted) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

}  // namespace

std::vector<PatternQuery> pattern_queries(const Question& question, const Region& window) {
  const auto& goal = std::get<PatternGoal>(question.goal);
  std::vector<PatternQuery> queries;
  for (size_t index = 0; index < goal.stencils.size(); ++index) {
    const Stencil& stencil = goal.stencils[index].stencil;
    const Region region = intersection(window, question.anchors_of(stencil));
    if (area(region) == 0) continue;
    auto same = std::find_if(queries.begin(), queries.end(), [&](const PatternQuery& other) {
      return covers(other.query.region, region) && covers(region, other.query.region);
    });
    if (same == queries.end()) {
      const Query query{question.seeds, region, {}, goal.count_only};
      same = queries.insert(same, PatternQuery{query, {}});
    }
    same->query.stencils.push_back(stencil);
    same->stencil_indices.push_back(static_cast<uint16_t>(index));
  }
  return queries;
}

std::optional<Query> farm_query(const Question& question, const Region& window, int32_t merit) {
  constexpr double kWorthRefining = 1e6;  // positions
  const auto& goal = std::get<FarmGoal>(question.goal);
  const Mask& mask = goal.mask;
  Stencil bound = mask.bound(goal.sign());
  const Region positions = intersection(window, question.region);
  const int32_t threshold = goal.mask.scaled(merit);
  if (threshold > bound.highest_score() || area(positions) == 0) return std::nullopt;
  bound.threshold = std::max(threshold, bound.lowest_score());
  const bool is_exact = mask.blocks == 1;  // otherwise the host must score each hit to count it
  const bool is_rare = threshold > 1.5 * kSlimeChance * bound.highest_score();
  if (!is_exact && !goal.fewest && is_rare &&
      question.seeds.size() * area(positions) > kWorthRefining)
    bound.refinements = mask.refinements(bound);
  return Query{question.seeds,
               shifted(positions, -mask.player_dx(), -mask.player_dz()),
               {bound},
               question.count_only() && is_exact};
}

int32_t sampled_merit(const Question& question) {
  const auto& goal = std::get<FarmGoal>(question.goal);
  const int32_t likely = goal.best != 0 ? likely_merit(question, 2.0 * goal.best) : INT32_MIN;
  return std::max(goal.least_merit(), likely);
}

bool has_solvable_seeds(const Question& question) {
  const Seeds& seeds = question.seeds;
  return seeds.size() / seeds.ranges().size() > uint64_t{1} << 32 &&
         std::get<FarmGoal>(question.goal).perfect_share() * seeds.size() < 1e6;
}

int32_t merit_of_best_seeds(const Question& question, double caution) {
  const auto& goal = std::get<FarmGoal>(question.goal);
  // The best of all seeds come in families of thousands. A range holds its share of each.
  const double share = static_cast<double>(question.seeds.size()) / kStateMask;
  const double wanted = caution * (3e3 * share + 16.0 * goal.best);
  const ScoreOdds odds(goal.typical_stencil());
  return std::max(goal.least_merit(), odds.reached_with(wanted / question.seeds.size()));
}

double positions_for_each_seed(const Question& question) {
  constexpr double kCheapPositions = 1e6;  // to scan so few again costs less than to score many
  const auto& goal = std::get<FarmGoal>(question.goal);
  return area(question.region) > kCheapPositions ? goal.positions_with_best() : goal.best;
}

std::vector<Query> main_queries(const Question& question) {
  if (question.why_moot()) return {};
  return std::visit([&](const auto& goal) { return main_queries(goal, question); }, question.goal);
}

std::vector<Query> likely_queries(const Question& whole) {
  if (whole.why_moot()) return {};
  const Question question = likely_extent(whole);
  const FarmGoal* goal = question.farm();
  if (goal == nullptr || goal->best == 0) return main_queries(question);
  const double wanted =
      question.per_seed ? positions_for_each_seed(question) : goal->positions_with_best();
  int32_t likely = ScoreOdds(goal->typical_stencil()).reached_with(wanted / question.rivals());
  if (has_solvable_seeds(question))
    likely = merit_of_best_seeds(question, 1 / area(question.region));
  const auto query =
      farm_query(question, question.region,
                 std::max(goal->least_merit(), goal->has_rare_sites() ? INT32_MIN : likely));
  return query ? std::vector{*query} : std::vector<Query>{};
}

}  // namespace slimelab::host
