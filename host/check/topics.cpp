#include "check/topics.hpp"

#include <cmath>
#include <random>

#include "check/random_queries.hpp"
#include "query/pattern.hpp"
#include "query/reference.hpp"
#include "query/seeds.hpp"
#include "slimelab/chance.hpp"
#include "slimelab/redraw.hpp"

namespace slimelab::host::check {
namespace {

using Engine = std::mt19937_64;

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
Trial somewhere(Engine& engine, int64_t width, int64_t height, const Stencil& stencil) {
  const auto start = [&](int64_t length) {
    return static_cast<int64_t>(engine() % 2'000'000) - 1'000'000 - length / 2;
  };
  return {{Seeds(static_cast<int64_t>(engine()) / 2),
           {start(width), start(height), width, height},
           {stencil}}};
}

/// Few anchors and many seeds, which is all that some methods can afford.
Trial over_seeds(const Trial& trial, const Region& region) {
  const int64_t seed = trial.query.seeds[0];
  return {{Seeds({{seed - 1500, seed + 1500}}), region, trial.query.stencils}};
}

// ---- Known answers ----

/// A hit that programs which share no code with slimelab have found.
struct Known {
  const char* pattern;
  int64_t seed;
  int32_t x, z;

  Trial in(const Region& region) const {
    const Stencil stencil = drawn(pattern);
    return {.query = {Seeds(seed), region, {stencil}},
            .known = {{seed, x, z, stencil.threshold, 0}}};
  }
  Trial within(int64_t radius) const { return in(square_around({x, z}, radius)); }
};

constexpr Known kRing{"###/#.#/###", 550986, -4, -3};
constexpr Known kFiveByFive{"5x5", 61692151016558, 51069, 419124};
constexpr Known kRedrawnSquare{"3x3", 193065553238061, 1644, 1991};
constexpr Known kRedrawnBlock{"4x3", 268691449327978, 385045, -320008};

std::vector<Trial> known_answers() {
  return {kRing.within(0),
          kRing.within(10),
          Known{"2x2", -3558144527798569323, -62, -47}.in({-100, -100, 200, 200}),
          kFiveByFive.within(0),
          kFiveByFive.within(100),
          Known{"4x4", 100103745034619, 3401, 6057}.within(50)};
}

// ---- Topics of their own making ----

std::vector<Trial> seams(Engine& engine) {
  std::vector<Trial> trials;
  for (const int64_t side : {2, 31, 32, 33, 64, 65, 127, 129, 256, 257}) {
    trials.push_back(somewhere(engine, side, side, drawn(side % 2 ? "#./?#" : "#?./..?")));
    plant_last_anchor(trials.back().query);
  }
  for (const int64_t side : {128, 129, 257}) {
    trials.push_back(
        kFiveByFive.in({kFiveByFive.x - side + 1, kFiveByFive.z - side + 1, side, side}));
  }
  // Each line across a strip has hits, wherever the seams lie.
  for (const Stencil& stencil : {drawn("#?/?."), square_mask(3, 2)}) {
    trials.push_back(somewhere(engine, 4500, 60, stencil));
    trials.push_back(somewhere(engine, 60, 4500, stencil));
  }
  trials.push_back(somewhere(engine, 140'000, 2, drawn("../..")));
  trials.push_back(somewhere(engine, 2, 140'000, drawn("../..")));
  return trials;
}

std::vector<Trial> far_coordinates(Engine& engine) {
  constexpr int64_t kSide = 40;
  const Stencil stencil = drawn("#?/?.");
  std::vector<Trial> trials;
  // Around 0, where a square passes 2^31 and 2^32, at the world border and at the ends of int32.
  for (const int64_t start : {int64_t{-20}, int64_t{46'320}, int64_t{-65'556}, kWorld.x0 - 20,
                              int64_t{INT32_MIN}, INT32_MAX - kSide}) {
    for (const Point corner : {Point{start, -7}, Point{-7, start}, Point{start, start}}) {
      trials.push_back(somewhere(engine, kSide, kSide, stencil));
      trials.back().query.region = {corner.x, corner.z, kSide, kSide};
    }
    const int64_t end = start < 0 ? start : start + kSide - 1;
    trials.push_back(over_seeds(trials.back(), {end, end, 1, 1}));
  }
  return trials;
}

/// Seeds chosen so that the redraw gives or takes the slime under a hit's first cell.
std::vector<Trial> redraws(Engine& engine) {
  std::vector<Trial> trials = {kRedrawnSquare.within(40), kRedrawnBlock.within(40)};
  for (const char* rows : {"#", ".", "##/#.", ".#/##"}) {
    for (const RedrawTable* table : {&RedrawTable::gained(), &RedrawTable::lost()}) {
      Trial trial = somewhere(engine, 45, 45, drawn(rows));
      const auto [x, z] = middle_of(trial.query.region);
      Stencil rest = trial.query.stencil();
      rest.cells.erase(rest.cells.begin());
      int64_t seed = 0;
      do {
        const uint64_t state = table->states()[engine() % table->states().size()];
        seed = static_cast<int64_t>(state - x_term(x) - z_term(z));
      } while (reference::score(rest, seed, x, z) < rest.highest_score());
      trial.query.seeds = Seeds(seed);
      trials.push_back(over_seeds(trial, {x, z, 1, 1}));
      trials.push_back(trial);
    }
  }
  return trials;
}

std::vector<Trial> dense_hits(Engine& engine) {
  return {somewhere(engine, 50, 50, drawn(".")), somewhere(engine, 500, 500, drawn("#")),
          somewhere(engine, 400, 400, drawn(".")), somewhere(engine, 300, 300, square_mask(3, 0))};
}

// ---- Topics drawn from the random queries ----

/// The first `count` random queries, from a random place in their list on, that `wanted` takes.
template <class Wanted>
std::vector<Trial> random_trials(Engine& engine, uint64_t features, size_t count, Wanted wanted) {
  std::vector<Trial> trials;
  for (uint64_t number = engine() / 2; trials.size() < count; ++number) {
    const RandomQuery made = random_query(number, features);
    Trial trial{made.query, made.raise};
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
  Engine engine(variant);
  const auto some = [&](uint64_t features, auto wanted) {
    return random_trials(engine, features, size_t{12} * effort, wanted);
  };
  std::vector<Topic> topics = {
      {"known answers", known_answers()},
      {"negative and far coordinates", far_coordinates(engine)},
      {"seams and last anchors", seams(engine)},
      {"redraws in both directions", redraws(engine)},
      {"dense hits", dense_hits(engine)},
      {"a raised threshold", some(0, [](Trial& t) { return t.raise > 0; })},
      {"1-wide regions",
       some(0, [](Trial& t) { return t.query.region.width == 1 || t.query.region.height == 1; })},
      {"seed ranges", some(0, [](Trial& t) { return t.query.seeds.ranges().size() > 1; })},
      {"parts twice and out of order", some(0, [](Trial& t) { return t.again = true; })}};
  if ((info.features & kCount) != 0) {
    topics.push_back({"counts", some(kCount, [](Trial& t) { return t.query.count_only; })});
  }
  if ((info.features & kManyStencils) != 0) {
    topics.push_back({"several stencils",
                      some(info.features, [](Trial& t) { return t.query.stencils.size() > 1; })});
  }
  topics.push_back(
      {"random queries", random_trials(engine, info.features, size_t{100} * effort, any_trial)});
  return topics;
}

Topic tile_topic(const PluginInfo& info, uint64_t variant, int tile) {
  Engine engine(variant + tile);
  Topic topic{"seams with tile=" + std::to_string(tile), seams(engine)};
  const std::vector<Trial> more = random_trials(engine, info.features, 24, any_trial);
  topic.trials.insert(topic.trials.end(), more.begin(), more.end());
  std::erase_if(topic.trials, [tile](const Trial& trial) {
    return std::max(trial.query.stencil().width, trial.query.stencil().height) > tile;
  });
  for (Trial& trial : topic.trials) {
    trial.options = {{"tile", std::to_string(tile)}};
    trial.again = trial.query.anchors() < 20'000;
  }
  return topic;
}

std::vector<Scalable> scalable_trials(const PluginInfo& info, uint64_t variant) {
  const auto placed = [variant](int64_t width, int64_t height, const Stencil& stencil) {
    Engine engine(variant + width + 2 * height);
    return somewhere(engine, width, height, stencil);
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
  const auto known_seed = [](double n) {
    Trial trial = kFiveByFive.within(0);
    const auto count = static_cast<int64_t>(n);
    const int64_t first = std::max<int64_t>(kFiveByFive.seed - count / 3, 0);
    trial.query.seeds = Seeds({{first, first + count - 1}});
    return trial;
  };

  std::vector<Scalable> all = {{"large regions", square, 0x1p44, 2.5},
                               {"large regions", masked, 0x1p44, 0},
                               {"large regions", known_square, 0x1p44, 0},
                               {"long strips", wide, 0x1p32, 0},
                               {"long strips", high, 0x1p32, 0},
                               {"many seeds", seeds, 0x1p44, 0.4},
                               {"many seeds", known_seed, 0x1p48, 0},
                               {"parts twice and out of order", repeated, 0x1p44, 0.3}};
  if ((info.features & kCount) != 0) all.push_back({"counts", counting, 0x1p44, 0.5});
  return all;
}

}  // namespace slimelab::host::check
