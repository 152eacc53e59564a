// The best sites that a scanner can find without seeing them all.
//
// Such a scanner climbs the score that it is given, so a bound would mislead it. It gets the
// weights from a block in the middle of the chunk. The host then looks around each hit, at every
// block of its chunk and of the next ones. It asks for rare scores first, so that a fast scanner
// does not flood it, and for commoner ones if those bring too few hits.
#include <array>
#include "query/score_odds.hpp"

#include "search/goals.hpp"
#include "search/site_scorer.hpp"

namespace slimelab::host {
namespace {

constexpr int64_t kLookAround = 2;  // chunks

/// Of the scores that are asked for in turn. With the last, every position is a hit.
constexpr std::array kChances = {1e-7, 1e-4, 1e-2, 1.0};

/// What the middle block must score, if the best one near it is to have a chance of `merit`. That
/// may lie a chunk or two away.
int32_t wanted_of_middle(const FarmGoal& goal, int32_t merit) {
  if (goal.mask.blocks == 1 || merit == INT32_MIN) return merit;
  return goal.mask.scaled(merit - std::abs(merit / 16));
}

std::optional<Query> query_for(const Question& question, double chance) {
  const FarmGoal& goal = *question.farm();
  const Mask& mask = goal.mask;
  Stencil stencil = mask.stencil_at(block_in_chunk(8, 8) % mask.blocks, goal.sign());
  for (Cell& cell : stencil.cells) cell.weight /= mask.scale();
  std::erase_if(stencil.cells, [](const Cell& cell) { return cell.weight == 0; });
  if (stencil.cells.empty() || goal.mask.scaled(goal.least_merit()) > stencil.highest_score())
    return std::nullopt;
  stencil.threshold =
      std::max(wanted_of_middle(goal, goal.least_merit()),
               chance < 1 ? ScoreOdds(stencil).reached_with(chance) : stencil.lowest_score());
  return Query{
      question.seeds, shifted(question.region, -mask.player_dx(), -mask.player_dz()), {stencil}};
}

}  // namespace

bool takes_best_effort(const Question& question) {
  const bool is_for_groups = question.shape() != nullptr && question.shape()->is_group;
  return (question.farm() != nullptr || is_for_groups) && question.keep() != 0 &&
         !question.per_seed && !question.is_frontier();
}

std::optional<Query> best_effort_query(const Question& question) {
  if (question.shape() != nullptr)
    return Query{question.seeds, question.region, {Stencil::for_groups(1)}};
  return query_for(question, kChances[0]);
}

void find_best_effort(const Question& question, QueryRunner& runner, Leaders& leaders) {
  TopK& top = leaders.top;
  const auto query = best_effort_query(question);
  if (!query) return;
  if (question.shape() != nullptr) return hunt_groups(question, *query, runner, top);
  const FarmGoal& goal = *question.farm();
  const SiteScorer scorer(question, runner, leaders.surveys);
  const StencilRows bound(goal.mask.bound(goal.sign()));

  const auto look_around = [&](const Hit& hit) {
    const Region near = intersection(square_around({hit.x, hit.z}, kLookAround), query->region);
    ScoreMap bounds(bound, hit.seed, near, question.rule);
    std::vector<Hit> all;
    for (int64_t z = near.z0; z < near.z0 + near.height; ++z) {
      for (int64_t x = near.x0; x < near.x0 + near.width; ++x)
        all.push_back(
            {hit.seed, static_cast<int32_t>(x), static_cast<int32_t>(z), bounds.at(x, z), 0});
    }
    top.offer(scorer.rows_among({hit.seed, near, all}, {goal.least_merit(), top.last()}));
  };
  const auto threshold = [&] {
    const std::optional<Row> last = top.last();
    return last ? wanted_of_middle(goal, goal.sign() * last->score) : INT32_MIN;
  };
  HitSink sink{.take = [&](std::span<Hit> hits) { std::ranges::for_each(hits, look_around); },
               .threshold = threshold,
               .best = [&] { return top.first(); },
               .takes_repeats = true,
               .is_slow = goal.biomes.has_value()};
  const int32_t lowest = query_for(question, 1).value().stencil().threshold;
  for (const double chance : kChances) {
    const Query asked = query_for(question, chance).value();
    const bool is_last = asked.stencil().threshold == lowest;
    if (!is_last && chance * question.anchors() < 1) continue;
    sink.wanted_at_once = is_last ? 0 : goal.best;
    try {
      runner.scan(asked, sink);
      if (is_last || top.last()) return;
    } catch (const TooFewHits&) {  // so it is asked for less
    }
  }
}

}  // namespace slimelab::host
