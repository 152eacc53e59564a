// The best or the nearest K of each seed. One scan of all seeds asks for a score, or in a square,
// at which chance gives most of them their K. The others are scanned again, for a lower score or in
// a larger square, until none is left.
#include <algorithm>
#include <cmath>

#include "query/queries.hpp"
#include "query/score_odds.hpp"
#include "query/seeds.hpp"
#include "search/goals.hpp"
#include "search/site_scorer.hpp"

namespace slimelab::host {
namespace {

/// The seeds whose rows are not yet certain.
class OpenSeeds {
 public:
  using Test = std::function<bool(const Row&)>;

  OpenSeeds(Question question, const TopK& top) : question_(std::move(question)), top_(top) {}

  /// With those seeds alone.
  const Question& question() const { return question_; }
  bool empty() const { return question_.seeds.size() == 0; }

  /// Drops each seed whose K-th row passes the test.
  void settle(const Test& is_certain) {
    std::vector<int64_t> settled;
    for (const Row& last : top_.last_of_each_seed()) {
      if (is_certain(last)) settled.push_back(last.seed);
    }
    question_.seeds = without(question_.seeds, settled);
  }

  /// Scans squares that double, and drops each seed whose K-th row passes the test and lies in the
  /// circle inside the square. An anchor gives such a row with that `chance`.
  void settle_in_squares(double chance, const Test& is_enough,
                         const std::function<void(const Region&)>& scan) {
    const Ranking ranking = question_.ranking();
    auto radius = static_cast<int64_t>(std::min(std::sqrt(question_.keep() / chance / 2), 1e10));
    for (bool is_all = false; !is_all && !empty(); radius = 2 * radius + 1) {
      const Region square = square_around(question_.center, radius);
      is_all = covers(square, question_.region);
      scan(square);
      settle([&](const Row& last) {
        return is_enough(last) &&
               (is_all || ranking.distance_squared(last) <= __int128{radius} * radius);
      });
    }
  }

 private:
  Question question_;
  const TopK& top_;
};

}  // namespace

void find_per_seed(const PatternGoal& goal, const Question& question, QueryRunner& runner,
                   Leaders& leaders) {
  OpenSeeds open(question, leaders.top);
  const HitSink sink{[&](std::span<Hit> hits) { leaders.top.offer(rows_of(hits)); }};
  open.settle_in_squares(
      goal.expected_rows({0, 0, 1, 1}), [](const Row&) { return true; },
      [&](const Region& square) { scan_patterns(open.question(), square, runner, sink); });
}

void find_per_seed(const FarmGoal& goal, const Question& question, QueryRunner& runner,
                   Leaders& leaders) {
  constexpr double kMostTies = 1000;  // of a seed, that are worth listing
  OpenSeeds open(question, leaders.top);
  const SiteScorer scorer(question, runner, leaders.surveys);
  const auto scan = [&](const Region& window, int32_t merit) {
    const auto query = farm_query(open.question(), window, merit);
    if (!query || merit > scorer.best_possible()) return;
    const auto take = [&](std::span<Hit> hits) {
      for (const HitCluster& cluster : clusters_of(hits))
        leaders.top.offer(scorer.rows_among(cluster, {merit, leaders.top.last(cluster.seed)}));
    };
    runner.scan(*query, {.take = take, .is_slow = goal.biomes.has_value()});
  };
  const auto reaches = [&](int32_t merit) {
    return [&goal, merit](const Row& row) { return goal.sign() * row.score >= merit; };
  };

  const ScoreOdds odds(goal.typical_stencil());
  const double positions = area(question.region);
  double wanted = positions_for_each_seed(question);
  for (int32_t guess = INT32_MAX; !open.empty() && guess > goal.least_merit(); wanted *= 4) {
    const int32_t next = std::max(
        wanted < positions ? odds.reached_with(wanted / positions) : INT32_MIN, goal.least_merit());
    if (std::exchange(guess, next) == next) continue;
    const bool is_crowded = odds.of_reaching(guess) * positions > 16 * wanted + kMostTies;
    scan(question.region, guess + (is_crowded ? 1 : 0));
    open.settle(reaches(guess + (is_crowded ? 1 : 0)));
    if (is_crowded)
      open.settle_in_squares(odds.of_reaching(guess), reaches(guess),
                             [&](const Region& square) { scan(square, guess); });
  }
}

void find_per_seed(const ShapeGoal& goal, const Question& question, QueryRunner& runner,
                   Leaders& leaders) {
  OpenSeeds open(question, leaders.top);
  const HitSink sink{[&](std::span<Hit> hits) {
    for (const Hit& hit : hits)
      leaders.top.offer(goal.rows_at(hit.seed, {hit.x, hit.z}, question.rule));
  }};
  for (int32_t guess = goal.likely_score(question.rivals());
       !open.empty() && guess >= goal.least_score(); --guess) {
    for (const Stencil& stencil : goal.stencils_from(guess))
      runner.scan({open.question().seeds, question.region, {stencil}}, sink);
    open.settle([&](const Row& row) { return row.score >= guess; });
  }
}

}  // namespace slimelab::host
