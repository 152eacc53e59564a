// The best sites that a scanner can find without seeing them all.
//
// Such a scanner climbs the score that it is given, so a bound would mislead it. It gets the
// weights from a block in the middle of the chunk. The host then looks around each hit, at every
// block of its chunk and of the next ones.
#include "query/score_odds.hpp"
#include "search/goals.hpp"
#include "search/site_scorer.hpp"

namespace slimelab::host {
namespace {

constexpr int64_t kLookAround = 2;  // chunks

/// Lower scores are not worth a scanner's time: a moment's search of any kind finds better.
constexpr double kCommonChance = 1e-7;

/// What the middle block must score, if the best one near it is to have a chance of `merit`.
int32_t wanted_of_middle(const FarmGoal& goal, int32_t merit) {
  if (goal.mask.blocks == 1 || merit == INT32_MIN) return merit;
  return goal.mask.scaled(merit - std::abs(merit / 50));
}

}  // namespace

bool takes_best_effort(const Question& question) {
  return question.farm() != nullptr && question.keep() != 0 && !question.per_seed &&
         !question.is_frontier();
}

std::optional<Query> best_effort_query(const Question& question) {
  const FarmGoal& goal = *question.farm();
  const Mask& mask = goal.mask;
  Stencil stencil = mask.stencil_at(block_in_chunk(8, 8) % mask.blocks, goal.sign());
  for (Cell& cell : stencil.cells) cell.weight /= mask.scale();
  std::erase_if(stencil.cells, [](const Cell& cell) { return cell.weight == 0; });
  if (stencil.cells.empty() || goal.mask.scaled(goal.least_merit()) > stencil.highest_score())
    return std::nullopt;
  stencil.threshold = std::max(wanted_of_middle(goal, goal.least_merit()),
                               ScoreOdds(stencil).reached_with(kCommonChance));
  return Query{
      question.seeds, shifted(question.region, -mask.player_dx(), -mask.player_dz()), {stencil}};
}

void find_best_effort(const Question& question, QueryRunner& runner, Leaders& leaders) {
  TopK& top = leaders.top;
  const auto query = best_effort_query(question);
  if (!query) return;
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
  runner.scan(*query,
              {.take = [&](std::span<Hit> hits) { std::ranges::for_each(hits, look_around); },
               .threshold = threshold,
               .best = [&] { return top.first(); },
               .takes_repeats = true,
               .is_slow = goal.biomes.has_value()});
}

}  // namespace slimelab::host
