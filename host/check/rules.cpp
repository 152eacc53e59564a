// Trials under a server's salt, and under Bedrock Edition's rule.
#include "check/planting.hpp"
#include "check/random_queries.hpp"
#include "check/topics.hpp"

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
    const RandomQuery made = random_query(dice.bits() / 2, features);
    trials.push_back({made.query, made.raise});
    trials.back().query.seeds = made.query.seeds.under(rule);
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

}  // namespace slimelab::host::check
