#include "check/topics.hpp"
#include "game/regions.hpp"
#include "query/mask.hpp"
#include "query/score_odds.hpp"
#include "query/seeds.hpp"

namespace slimelab::host::check {

std::vector<Trial> best_effort_trials(uint64_t variant, uint64_t features) {
  const auto shift = static_cast<int64_t>(variant % 1000);
  const Stencil ring = chunk_ring_mask("", 1, 64).stencil_at(0);
  const Stencil blocks = block_mask({}).stencil_at(0);
  Stencil mixed = chunk_ring_mask("", -1, 10).stencil_at(0);
  for (Cell& cell : mixed.cells) cell.weight = (cell.dx + cell.dz) % 3 == 0 ? -2 : 3;

  const Seeds all({kAllSeeds});
  const Seeds around_zero({{-(int64_t{1} << 40) - shift, (int64_t{1} << 39) + 12'345}});
  const Seeds one(shift);
  const Region place{shift - 500, 7, 1, 1};
  const Region square{-30'000, shift, 70'001, 3000};
  std::vector<Trial> trials;
  for (Query query : {Query{all, place, {ring}}, Query{around_zero, square, {mixed}},
                      Query{all, world_anchors(blocks.width, blocks.height), {blocks}},
                      Query{one, square, {ring}}}) {
    query.stencils[0].threshold = ScoreOdds(query.stencil()).reached_with(1e-7);
    trials.push_back({.query = query, .raise = trials.size() == 1 ? 2 : 0});
  }
  for (const Rule rule : {Rule{12'345}, Rule{-77}, Rule{.is_bedrock = true}}) {
    if ((rule.feature() & features) == 0) continue;
    Query query = trials[rule.is_bedrock ? 3 : 1].query;
    query.seeds = query.seeds.under(rule);
    trials.push_back({query});
  }
  return trials;
}

}  // namespace slimelab::host::check
