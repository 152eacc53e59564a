#include "check/topics.hpp"

#include <cmath>

#include "check/planting.hpp"
#include "query/pattern.hpp"
#include "reference/reference.hpp"
#include "slimelab/chance.hpp"
#include "slimelab/redraw.hpp"

namespace slimelab::host::check {
namespace {

Stencil drawn(const std::string& rows) {
  return parse_pattern({{{}, rows}}, {});
}

/// A square of ones, of which `threshold` must lie on slime.
Stencil square_mask(int32_t side, int32_t threshold) {
  Stencil mask = drawn(std::to_string(side) + "x" + std::to_string(side));
  mask.threshold = threshold;
  return mask;
}

/// A random world, and a region of this size somewhere in it.
Trial somewhere(Dice& dice, int64_t width, int64_t height, const Stencil& stencil) {
  const auto start = [&](int64_t length) {
    return static_cast<int64_t>(dice.bits() % 2'000'000) - 1'000'000 - length / 2;
  };
  return {{Seeds(static_cast<int64_t>(dice.bits()) / 2),
           {start(width), start(height), width, height},
           {stencil}}};
}

/// Few anchors and many seeds, which is all that some methods can afford.
Trial over_seeds(const Trial& trial, const Region& region) {
  const int64_t seed = trial.query.seeds[0];
  return {{Seeds({{seed - 1500, seed + 1500}}), region, trial.query.stencils}};
}

// ---- Known answers ----

std::vector<Trial> known_answers() {
  std::vector<Trial> trials = {kRing.within(10), kSquare.in({-100, -100, 200, 200}),
                               kFiveByFive.within(100), kFourByFour.within(50)};
  for (const KnownHit& hit : kKnownHits) trials.push_back(hit.within(0));
  return trials;
}

// ---- Topics of their own making ----

std::vector<Trial> seams(Dice& dice) {
  std::vector<Trial> trials;
  for (const int64_t side : {2, 31, 32, 33, 64, 65, 127, 129, 256, 257}) {
    trials.push_back(somewhere(dice, side, side, drawn(side % 2 ? "#./?#" : "#?./..?")));
    plant_last_anchor(trials.back().query);
  }
  for (const int64_t side : {128, 129, 257}) {
    trials.push_back(
        kFiveByFive.in({kFiveByFive.x - side + 1, kFiveByFive.z - side + 1, side, side}));
  }
  // Each line across a strip has hits, wherever the seams lie.
  for (const Stencil& stencil : {drawn("#?/?."), square_mask(3, 2)}) {
    trials.push_back(somewhere(dice, 4500, 60, stencil));
    trials.push_back(somewhere(dice, 60, 4500, stencil));
  }
  trials.push_back(somewhere(dice, 140'000, 2, drawn("../..")));
  trials.push_back(somewhere(dice, 2, 140'000, drawn("../..")));
  return trials;
}

std::vector<Trial> far_coordinates(Dice& dice) {
  constexpr int64_t kSide = 40;
  const Stencil stencil = drawn("#?/?.");
  std::vector<Trial> trials;
  // Around 0, where a square passes 2^31 and 2^32, at the world border and at the ends of int32.
  for (const int64_t start : {int64_t{-20}, int64_t{46'320}, int64_t{-65'556}, kWorld.x0 - 20,
                              int64_t{INT32_MIN}, INT32_MAX - kSide}) {
    for (const Point corner : {Point{start, -7}, Point{-7, start}, Point{start, start}}) {
      trials.push_back(somewhere(dice, kSide, kSide, stencil));
      trials.back().query.region = {corner.x, corner.z, kSide, kSide};
    }
    const int64_t end = start < 0 ? start : start + kSide - 1;
    trials.push_back(over_seeds(trials.back(), {end, end, 1, 1}));
  }
  return trials;
}

/// Seeds chosen so that the redraw gives or takes the slime under a hit's first cell.
std::vector<Trial> redraws(Dice& dice) {
  std::vector<Trial> trials = {kRedrawnSquare.within(40), kRedrawnBlock.within(40)};
  for (const char* rows : {"#", ".", "##/#.", ".#/##"}) {
    for (const RedrawTable* table : {&RedrawTable::gained(), &RedrawTable::lost()}) {
      Trial trial = somewhere(dice, 45, 45, drawn(rows));
      const auto [x, z] = middle_of(trial.query.region);
      Stencil rest = trial.query.stencil();
      rest.cells.erase(rest.cells.begin());
      int64_t seed = 0;
      do {
        const uint64_t state = dice.one_of(table->states());
        seed = static_cast<int64_t>(state - x_term(x) - z_term(z));
      } while (reference::score(rest, seed, x, z) < rest.highest_score());
      trial.query.seeds = Seeds(seed);
      trials.push_back(over_seeds(trial, {x, z, 1, 1}));
      trials.push_back(trial);
    }
  }
  return trials;
}

std::vector<Trial> dense_hits(Dice& dice) {
  return {somewhere(dice, 50, 50, drawn(".")), somewhere(dice, 500, 500, drawn("#")),
          somewhere(dice, 400, 400, drawn(".")), somewhere(dice, 300, 300, square_mask(3, 0))};
}

// ---- Topics drawn from the random queries ----

/// The first `count` random queries, from a random place in their list on, that `wanted` takes.
template <class Wanted>
std::vector<Trial> random_trials(Dice& dice, uint64_t features, size_t count, Wanted wanted) {
  std::vector<Trial> trials;
  for (uint64_t number = dice.bits() / 2; trials.size() < count; ++number) {
    Trial trial = random_query(number, features);
    if (wanted(trial)) trials.push_back(std::move(trial));
  }
  return trials;
}

bool any_trial(const Trial& /*trial*/) {
  return true;
}

// ---- Trials of any size ----

/// Enough hits to meet the seams, and few enough to score again.
constexpr double kWantedHits = 150'000;

Stencil pattern_for(double anchors) {
  const int slime = std::max<int>(std::ceil(std::log10(anchors / kWantedHits)), 1);
  std::string rows;
  for (int i = 0; i < slime / 3 * 3 + 3; ++i) {
    if (i > 0 && i % 3 == 0) rows += '/';
    rows += i < slime ? '#' : '.';
  }
  return drawn(rows);
}

Stencil mask_for(double anchors) {
  Stencil mask = square_mask(5, 1);
  while (hit_chance(mask, mask.threshold) * anchors > kWantedHits) ++mask.threshold;
  return mask;
}

int64_t side_for(double anchors) {
  return static_cast<int64_t>(std::sqrt(anchors)) | 1;
}

}  // namespace

void plant_last_anchor(Query& query) {
  const Stencil& stencil = query.stencil();
  if (query.seeds.size() > 1) return;
  if (stencil.cells.size() > 1e7 * hit_chance(stencil, stencil.threshold)) return;
  const int64_t x = query.region.x0 + query.region.width - 1;
  const int64_t z = query.region.z0 + query.region.height - 1;
  int64_t seed = query.seeds[0];
  const int64_t last = seed + 100'000'000 / stencil.cells.size();
  while (seed < last && reference::score(stencil, seed, x, z) < stencil.threshold) ++seed;
  query.seeds = Seeds(seed);
}

std::vector<Topic> fixed_topics(const PluginInfo& info, uint64_t variant, int effort) {
  const uint64_t features = info.features;
  std::vector<Topic> topics = edge_topics(features, variant, effort);
  topics.insert(topics.begin(), {"known answers", known_answers});

  const auto add = [&](const char* name, auto make) {
    topics.push_back(
        {name, [make, dice = Dice(variant + topics.size())]() mutable { return make(dice); }});
  };
  const auto add_random = [&](const char* name, uint64_t allowed, size_t count, auto wanted) {
    add(name, [=](Dice& dice) { return random_trials(dice, allowed, count * effort, wanted); });
  };
  add("coordinates", far_coordinates);
  add("redraws", redraws);
  add("seams", seams);
  add("dense hits", dense_hits);
  add_random("thresholds", 0, 12, [](Trial& t) { return t.raise > 0; });
  add_random("region sizes", 0, 12,
             [](Trial& t) { return t.query.region.width == 1 || t.query.region.height == 1; });
  add_random("seed lists", 0, 12, [](Trial& t) { return t.query.seeds.ranges().size() > 1; });
  add_random("parts twice and out of order", 0, 12, [](Trial& t) { return t.again = true; });
  if ((features & kCount) != 0) {
    add_random("counts", kCount, 12, [](Trial& t) { return t.query.count_only; });
  }
  if ((features & kCount) != 0 && (features & kCountBy) != 0) {
    for (const CountBy by : {CountBy::kSeed, CountBy::kStencil, CountBy::kScore}) {
      add_random("counts by keys", features, 12, [by](Trial& t) {
        t.count_by = by;
        return t.query.count_only && is_small(t.query);
      });
    }
  }
  if ((features & kManyStencils) != 0) {
    add_random("several stencils", features, 12,
               [](Trial& t) { return t.query.stencils.size() > 1; });
  }
  add_random("random queries", features, 100, any_trial);
  add_random("refinements", 0, 12,
             [](Trial& t) { return t.is_refined = t.query.stencil().lowest_score() == 0; });
  if ((features & kSalt) != 0)
    topics.push_back({"salts", [=] { return salted_trials(Dice(variant), features); }, 0.6});
  if ((features & kBedrock) != 0)
    topics.push_back(
        {"Bedrock", [=] { return bedrock_trials(Dice(variant), features); }, 1.5, 0.2});
  if ((features & kGroups) != 0)
    topics.push_back({"groups", [=] { return group_trials(Dice(variant), features); }, 1.5, 0.2});
  return topics;
}

std::vector<Trial> sample_of_topics(const PluginInfo& info, uint64_t variant) {
  Dice dice(variant);
  std::vector<Trial> trials;
  for (const Topic& topic : fixed_topics(info, variant, 1)) {
    for (Trial& trial : topic.trials()) {
      if (dice.one_in(8)) trials.push_back(std::move(trial));
    }
  }
  dice.shuffle(trials);
  return trials;
}

std::vector<Trial> tile_trials(const PluginInfo& info, uint64_t variant, int tile) {
  Dice dice(variant + tile);
  std::vector<Trial> trials = seams(dice);
  const std::vector<Trial> more = random_trials(dice, info.features, 24, any_trial);
  trials.insert(trials.end(), more.begin(), more.end());
  std::erase_if(trials, [tile](const Trial& trial) {
    return std::max(trial.query.stencil().width, trial.query.stencil().height) > tile;
  });
  for (Trial& trial : trials) trial.again = trial.query.anchors() < 20'000;
  return trials;
}

std::vector<Scalable> scalable_trials(const PluginInfo& info, uint64_t variant) {
  const auto placed = [variant](int64_t width, int64_t height, const Stencil& stencil) {
    Dice dice(variant + width + 2 * height);
    return somewhere(dice, width, height, stencil);
  };
  const auto square = [=](double n) { return placed(side_for(n), side_for(n), pattern_for(n)); };
  const auto masked = [=](double n) { return placed(side_for(n), side_for(n), mask_for(n)); };
  const auto wide = [=](double n) { return placed(n / 3, 3, pattern_for(n)); };
  const auto high = [=](double n) { return placed(3, n / 3, pattern_for(n)); };
  const auto repeated = [=](double n) {
    Trial trial = square(n);
    trial.again = true;
    return trial;
  };
  const auto counting = [=](double n) {
    Trial trial = placed(side_for(n), side_for(n), drawn("#?/?."));
    trial.query.count_only = true;
    return trial;
  };
  const auto seeds = [=](double n) {
    Trial trial = placed(3, 2, pattern_for(n));
    const auto each = static_cast<int64_t>(n / 12);
    const int64_t first = trial.query.seeds[0] / 2;
    trial.query.seeds = Seeds({{first, first + each}, {first + 2 * each, first + 3 * each}});
    return trial;
  };
  const auto known_square = [](double n) { return kRedrawnSquare.within(side_for(n) / 2); };
  const auto known_seed = [](double n) { return kFiveByFive.among_seeds(n); };

  constexpr double kLarge = 0.06;  // seconds
  std::vector<Scalable> all = {{"large regions", square, 0x1p44, kLarge, 2.5},
                               {"large regions", masked, 0x1p44, kLarge},
                               {"large regions", known_square, 0x1p44, kLarge},
                               {"long strips", wide, 0x1p32, kLarge},
                               {"long strips", high, 0x1p32, kLarge},
                               {"many seeds", seeds, 0x1p44, kLarge, 0.4},
                               {"many seeds", known_seed, 0x1p66, kLarge},
                               {"parts twice and out of order", repeated, 0x1p44, kLarge, 0.3}};
  if ((info.features & kCount) != 0) all.push_back({"counts", counting, 0x1p44, kLarge, 0.5});
  return all;
}

}  // namespace slimelab::host::check
