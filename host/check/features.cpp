// Trials for what a scanner may claim: other rules, groups, and a best effort.
#include <algorithm>
#include <array>
#include <optional>
#include <vector>
#include "check/planting.hpp"

#include "check/topics.hpp"
#include "game/regions.hpp"
#include "query/goal.hpp"
#include "query/mask.hpp"
#include "query/score_odds.hpp"
#include "query/seeds.hpp"
#include "reference/reference.hpp"

namespace slimelab::host::check {
namespace {

constexpr std::array kFormsForRules = {Form::kExact,      Form::kSlimeOnly, Form::kBareOnly,
                                       Form::kMismatches, Form::kMost,      Form::kFewest,
                                       Form::kWeighted};

/// A salt that differs from the default in one bit finds a scanner that takes only some from it.
Rule some_salt(Dice& dice) {
  const std::array ends = {0, -1, INT32_MIN, INT32_MAX, ~kDefaultSalt};
  if (dice.one_in(4)) return {dice.one_of(ends)};
  if (dice.one_in(3)) return {static_cast<int32_t>(kDefaultSalt ^ 1U << dice.between(0, 31))};
  return {static_cast<int32_t>(dice.bits())};
}

// Trials for groups: long ones, ones that only the redraw joins, and ones at every edge.

/// The hit of the group that has a chunk, if its anchor lies within some chunks of that.
std::optional<Hit> group_through(const Anchor& chunk, int64_t reach) {
  for (int64_t x = chunk.x; x >= chunk.x - reach; --x) {
    for (int64_t z = chunk.z - reach; z <= chunk.z + reach; ++z) {
      const std::vector<Point> group = reference::group_at(chunk.seed, x, z, chunk.rule);
      if (std::ranges::count(group, Point{chunk.x, chunk.z}) != 0)
        return Hit{chunk.seed, static_cast<int32_t>(x), static_cast<int32_t>(z),
                   static_cast<int32_t>(group.size()), 0};
    }
  }
  return std::nullopt;
}

Trial trial_of(const Hit& group, const Region& region, Rule rule) {
  return {.query = {Seeds(group.seed).under(rule), region, {Stencil::for_groups(group.score)}},
          .known = {group}};
}

/// With the anchor in each corner of a region, and just outside one that has the rest.
void add_edges(std::vector<Trial>& trials, const Hit& group, Rule rule) {
  for (const int64_t dx : {0, 40}) {
    for (const int64_t dz : {0, 40})
      trials.push_back(trial_of(group, {group.x - dx, group.z - dz, 41, 41}, rule));
  }
  trials.push_back(trial_of(group, {group.x, group.z, 1, 1}, rule));
  trials.push_back(trial_of(group, {group.x + 1, group.z - 20, 41, 41}, rule));
}

/// A group of some size, whose anchor or a chunk beside that is slime only by the redraw.
Hit redrawn_group(Dice& dice, int32_t least_chunks, Rule rule) {
  while (true) {
    const int64_t x = dice.between(-1'000'000, 1'000'000);
    const int64_t z = dice.between(-1'000'000, 1'000'000);
    const Anchor gained{overturning_seed(dice, Redraw::kGained, x, z, Salt::of(rule.salt)), x, z,
                        rule};
    if (!gained.is_slime(1, 0) || !(gained.is_slime(0, 1) || gained.is_slime(-1, 0))) continue;
    if (const auto group = group_through(gained, 1); group && group->score >= least_chunks)
      return *group;
  }
}

Trial random_group_trial(Dice& dice, Rule rule) {
  const int64_t edge = int64_t{INT32_MAX} - ShapeGoal::kMargin;
  const int64_t width = dice.between(1, 300);
  const int64_t height = dice.between(1, rule.is_bedrock ? 60 : 300);
  const auto start = [&](int64_t length) {
    return dice.one_of(
        std::array{-length / 2, -edge, edge - length, dice.between(-2'000'000, 2'000'000)});
  };
  const int64_t seed = rule.is_bedrock ? 0 : static_cast<int64_t>(dice.bits()) / 2;
  const int64_t others = !rule.is_bedrock && dice.one_in(3) ? dice.between(1, 4) : 0;
  return {.query = {Seeds({{seed, seed + others}}).under(rule),
                    {start(width), start(height), width, height},
                    {Stencil::for_groups(static_cast<int32_t>(dice.between(1, 8)))}},
          .raise = dice.one_in(4) ? 2 : 0,
          .again = dice.one_in(8)};
}

}  // namespace

std::vector<Trial> salted_trials(Dice dice, uint64_t features) {
  std::vector<Trial> trials;
  for (int round = 0; round < 6; ++round) {
    const Rule rule = some_salt(dice);
    for (const Form form : kFormsForRules) {
      const bool wants_bare = form == Form::kBareOnly || form == Form::kFewest ||
                              (form != Form::kSlimeOnly && form != Form::kMost && dice.one_in(2));
      for (const Redraw redraw : {Redraw::kNone, wants_bare ? Redraw::kLost : Redraw::kGained})
        trials.push_back(plant({.form = form,
                                .box = {4, 3},
                                .slime = 3,
                                .redraw = redraw,
                                .region = {37, 21},
                                .rule = rule},
                               dice));
    }
    Seeds& seeds = trials.emplace_back(random_query(dice.bits() / 2, features)).query.seeds;
    seeds = seeds.under(rule);
  }
  // Across the repeats of a class, and over enough seeds for a method that solves for them.
  for (const Redraw redraw : {Redraw::kNone, Redraw::kGained, Redraw::kNone, Redraw::kGained}) {
    const int32_t salt = static_cast<int32_t>(dice.bits() % INT32_MAX);
    Recipe recipe{.box = {40, 9},
                  .slime = 8,
                  .redraw = redraw,
                  .region = {400'000, 3},
                  .rule = {trials.size() % 4 < 2 ? salt : ~salt}};
    trials.push_back(plant(recipe, dice));
    recipe.form = Form::kMismatches;
    recipe.slime = 19;
    recipe.region = {1, 1};
    recipe.range_length = int64_t{1} << 45;
    trials.push_back(plant(recipe, dice));
    trials.push_back(plant({.box = {3, 2}, .rule = recipe.rule}, dice));
  }
  return trials;
}

std::vector<Trial> bedrock_trials(Dice dice, uint64_t features) {
  const Rule bedrock{.is_bedrock = true};
  std::vector<Trial> trials;
  const auto add = [&](Recipe recipe) {
    recipe.seed = 0;
    recipe.rule = bedrock;
    recipe.count_only = (features & kCount) != 0 && dice.one_in(5);
    trials.push_back(plant(recipe, dice));
    trials.back().again = dice.one_in(8);
  };
  for (const Form form : kFormsForRules) {
    const int32_t weight = form == Form::kWeighted ? 0 : 1;
    for (const Size box : {Size{1, 2}, Size{5, 4}, Size{3, 70}, Size{66, 2}})
      add({.form = form, .box = box, .slime = 3, .bare = 9, .weight = weight, .region = {9, 40}});
    add({.form = form,
         .box = {9, 9},
         .filled = 81,
         .weight = weight,
         .raise = form == Form::kMost ? 3 : 0,
         .region = {30, 30}});
    for (const int64_t edge : {int64_t{INT32_MIN}, int64_t{-1}, int64_t{1} << 14, int64_t{1} << 17,
                               int64_t{INT32_MAX}}) {
      add({.form = form, .box = {4, 6}, .weight = weight, .z = edge, .region = {2, 600}});
      add({.form = form, .box = {6, 4}, .weight = weight, .x = edge, .region = {600, 2}});
    }
  }
  for (const Size region : {Size{9000, 700}, Size{40, 300'000}, Size{600'000, 2}})
    add({.box = {30, 9}, .slime = 5, .region = region});
  return trials;
}

std::vector<Trial> group_trials(Dice dice, uint64_t features) {
  std::vector<Rule> rules = {{}};
  if ((features & kSalt) != 0) rules.push_back({static_cast<int32_t>(dice.bits())});
  std::vector<Trial> trials;
  for (const KnownHit& known : {kLongRow, kLongColumn, kFiveByFive, kRedrawnBlock, kRedrawnPair})
    add_edges(trials, group_through({known.seed, known.x, known.z}, 20).value(), {});
  for (const Rule rule : rules) {
    for (const int32_t least_chunks : {3, 7, 13}) {
      const Hit group = redrawn_group(dice, least_chunks, rule);
      add_edges(trials, group, rule);
      trials.push_back(
          trial_of(group, {group.x - dice.between(0, 400'000), group.z - 1, 400'001, 3}, rule));
      trials.push_back(
          trial_of(group, {group.x - 1, group.z - dice.between(0, 400'000), 3, 400'001}, rule));
    }
  }
  if ((features & kBedrock) != 0) rules.push_back({.is_bedrock = true});
  for (const Rule rule : rules) {
    for (int round = 0; round < 16; ++round) trials.push_back(random_group_trial(dice, rule));
  }
  return trials;
}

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
  for (const Query& query : {Query{all, place, {ring}}, Query{around_zero, square, {mixed}},
                             Query{all, world_anchors(blocks.width, blocks.height), {blocks}},
                             Query{one, square, {ring}}}) {
    trials.push_back({.query = query, .raise = trials.size() == 1 ? 2 : 0});
  }
  for (const Rule rule : {Rule{12'345}, Rule{-77}, Rule{.is_bedrock = true}}) {
    if ((rule.feature() & features) == 0) continue;
    Query query = trials[rule.is_bedrock ? 3 : 1].query;
    query.seeds = query.seeds.under(rule);
    trials.push_back({query});
  }
  if ((features & kGroups) != 0) {
    for (const Region& region : {place, square})
      trials.push_back({{around_zero, region, {Stencil::for_groups(8)}}});
  }
  return trials;
}

}  // namespace slimelab::host::check
