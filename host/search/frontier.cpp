// The positions that beat every nearer one. Squares around the centre grow. The frontier is then
// certain in the circle inside the last square, and its best merit there is the one to beat in the
// next.
#include <algorithm>

#include "query/queries.hpp"
#include "search/goals.hpp"
#include "search/site_scorer.hpp"

namespace slimelab::host {
namespace {

/// They end with the whole region. The smaller squares together add a fifteenth to its cost.
std::vector<int64_t> growing_radii(const Question& question) {
  const auto [x0, z0, width, height] = question.region;
  const auto [x, z] = question.start();
  std::vector<int64_t> radii;
  for (int64_t radius = std::max({x - x0, x0 + width - 1 - x, z - z0, z0 + height - 1 - z});
       radius > 0; radius /= 4)
    radii.insert(radii.begin(), radius);
  return radii;
}

}  // namespace

void find_frontier(const Question& question, QueryRunner& runner, Leaders& leaders) {
  const FarmGoal& farm = *question.farm();
  const Point start = question.start();
  Question nearest = question;
  nearest.region = square_around(start, 0);
  find_top(farm, nearest, runner, leaders);

  TopK& top = leaders.top;
  const Ranking ranking = question.ranking();
  const SiteScorer scorer(question, runner, leaders.surveys);
  const auto merit_beyond = [&](__int128 distance_squared) {
    const std::optional<Row> best = top.best_within(distance_squared);
    return best ? farm.sign() * best->score + 1 : farm.least_merit();
  };
  const auto distance_of = [&](Point at) {
    return ranking.distance_squared(
        {.x = static_cast<int32_t>(at.x), .z = static_cast<int32_t>(at.z)});
  };
  const auto distance_of_cluster = [&](const HitCluster& cluster) {
    return distance_of(nearest_in(
        shifted(cluster.anchors, farm.mask.player_dx(), farm.mask.player_dz()), question.center));
  };
  const auto consider = [&](std::span<Hit> hits, int32_t least) {
    std::vector<HitCluster> clusters = clusters_of(hits);
    std::ranges::sort(clusters, {}, distance_of_cluster);
    for (const HitCluster& cluster : clusters)
      top.offer(scorer.rows_among(
          cluster, {std::max(least, merit_beyond(distance_of_cluster(cluster) - 1))}));
  };

  int64_t done = 0;
  for (const int64_t radius : growing_radii(question)) {
    const int32_t least = merit_beyond(distance_of(start) + __int128{done} * done);
    const auto query = farm_query(question, square_around(start, done = radius), least);
    if (!query || least > scorer.best_possible()) return;
    runner.scan(*query, {.take = [&](std::span<Hit> hits) { consider(hits, least); },
                         .is_slow = farm.biomes.has_value()});
  }
}

}  // namespace slimelab::host
