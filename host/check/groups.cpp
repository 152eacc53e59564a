// Trials for groups: long ones, ones that only the redraw joins, and ones at every edge.
#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "check/known_hits.hpp"
#include "check/planting.hpp"
#include "check/topics.hpp"
#include "query/goal.hpp"
#include "reference/reference.hpp"

namespace slimelab::host::check {
namespace {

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

}  // namespace slimelab::host::check
