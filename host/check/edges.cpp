// Planted hits at the edges of every dimension of a query, where a limit or a word's width bites.
#include "check/topics.hpp"

#include <algorithm>
#include <cmath>

#include "check/planting.hpp"
#include "query/pattern.hpp"

namespace slimelab::host::check {
namespace {

constexpr double kEdgeSeconds = 0.005;  ///< beyond which a trial is narrowed

using Values = std::vector<int64_t>;

/// Moves a recipe to one edge, and leaves the rest of it alone.
using Edge = std::function<void(Recipe&)>;

struct Dimension {
  std::string name;
  double trial_seconds = kEdgeSeconds;
  std::vector<Edge> edges{};

  /// Adds an edge for each value, at which set(recipe, value) is called.
  template <class Set>
  Dimension& at(const Values& values, Set set) {
    for (const int64_t value : values) edges.push_back([=](Recipe& r) { set(r, value); });
    return *this;
  }

  template <class Field>
  Dimension& at(const Values& values, Field Recipe::*field) {
    return at(values, [field](Recipe& r, int64_t value) { r.*field = value; });
  }
};

Values from_1_to(int64_t last) {
  Values values;
  for (int64_t value = 1; value <= last; ++value) values.push_back(value);
  return values;
}

/// 1 to 9, the powers of two and their neighbours up to `most`, and then `more`.
Values sizes_to(int64_t most, const Values& more = {}) {
  Values values = from_1_to(9);
  for (int64_t power = 16; power <= most; power *= 2) {
    for (const int64_t value : {power - 1, power, power + 1}) {
      if (value <= most) values.push_back(value);
    }
  }
  values.insert(values.end(), more.begin(), more.end());
  return values;
}

/// A square box that is all but sure to have so many slime chunks.
Size room_for(int64_t slime) {
  const auto side = static_cast<int64_t>(std::sqrt(12.0 * slime + 200));
  return {side, side};
}

void set_slime(Recipe& r, int64_t cells) {
  r.box = room_for(cells);
  r.slime = cells;
  r.bare = std::min<int64_t>(r.bare, kMostCells - cells);
}

void fill(Recipe& r, int64_t width, int64_t height) {
  r.box = {width, height};
  r.step = 1;
  r.filled = width * height;
}

void space_out(Recipe& r, Size box, int64_t step) {
  fill(r, box.width, box.height);
  r.step = step;
}

/// The stencil is a block of this size, with the known hit's anchor so far inside it.
void lay_over(Recipe& r, const KnownHit& hit, int64_t width, int64_t height, int64_t inset = 0) {
  fill(r, width, height);
  r.margin = 0;
  r.seed = hit.seed;
  r.x = hit.x - inset;
  r.z = hit.z - inset;
}

// ---- The dimensions ----

Dimension side_by_side() {
  return Dimension{"cells side by side"}
      .at(from_1_to(15), [](Recipe& r, int64_t n) { lay_over(r, kLongRow, n, 1); })
      .at(from_1_to(17), [](Recipe& r, int64_t n) { lay_over(r, kLongColumn, 1, n); })
      .at({8, 17}, [](Recipe& r, int64_t n) { lay_over(r, kLongRow, n, 3, 1); })
      .at({8, 19}, [](Recipe& r, int64_t n) { lay_over(r, kLongColumn, 3, n, 1); })
      .at({2, 3, 4, 5}, [](Recipe& r, int64_t n) { lay_over(r, kFiveByFive, n, 5); })
      .at({2, 3, 4}, [](Recipe& r, int64_t n) { lay_over(r, kFiveByFive, 5, n); })
      .at({7}, [](Recipe& r, int64_t n) { lay_over(r, kFiveByFive, n, n, 1); })
      .at({31, 32, 33, 63, 64, 65}, [](Recipe& r, int64_t n) { fill(r, n, 1); })
      .at({31, 32, 33, 63, 64, 65}, [](Recipe& r, int64_t n) { fill(r, 1, n); });
}

Dimension stencil_sizes() {
  const Values sides = sizes_to(257, {1025, 32'769, 65'537, kWorld.width});
  return Dimension{"stencil sizes"}
      .at(sides, [](Recipe& r, int64_t n) { r.box.width = n; })
      .at(sides, [](Recipe& r, int64_t n) { r.box.height = n; })
      .at({1, 16, 32, 64, 65, 128, 129, 1025},
          [](Recipe& r, int64_t n) {
            r.box = {n, n};
          })
      .at({1, 28, 64}, &Recipe::margin)
      // Both diagonals, every second column, the first alone, and a chessboard.
      .at({9, 7, 2, 8},
          [](Recipe& r, int64_t step) {
            space_out(r, {8, 8}, step);
          })
      .at({2}, [](Recipe& r, int64_t step) {
        space_out(r, {5, 5}, step);
      });
}

Dimension cell_counts() {
  return Dimension{"numbers of cells"}
      .at(sizes_to(257, {1025, kMostCells}), set_slime)
      .at(sizes_to(257, {1024, 1025, kMostCells - 1, kMostCells}), [](Recipe& r, int64_t n) {
        r.box = {std::min<int64_t>(n, 64), ceil_div<int64_t>(n, 64)};
        r.filled = n;
      });
}

Dimension weights() {
  return Dimension{"weights"}
      .at({0, 2, 3, 15, 16, 127, 128, 129, 255, 256}, &Recipe::weight)
      // Scores around 2^15 and 2^16, and the greatest of all.
      .at({127, 128, 129, 255, 256, 257, kMostCells}, [](Recipe& r, int64_t n) {
        set_slime(r, n);
        r.weight = kLargestWeight;
      });
}

Dimension thresholds() {
  return Dimension{"thresholds"}
      .at({1, 0, -1, -128, -129, -32'768, -32'769, kLowestThreshold}, &Recipe::most_threshold)
      .at({1, 2, 3, 127, 128, 256, 65'536}, &Recipe::raise)
      .at(sizes_to(65, {255, 256, 257}), [](Recipe& r, int64_t n) {
        r.form = Form::kMismatches;
        r.mismatches = n;
        r.box = room_for(n);
        r.bare = 2 * n;
      });
}

Dimension seed_values() {
  Values seeds = {0, -1, 1, INT64_MIN, INT64_MAX};
  for (const int bits : {18, 31, 32, 35, 47, 48, 53, 62}) {
    const int64_t power = int64_t{1} << bits;
    seeds.insert(seeds.end(), {power - 1, power, -power, -power - 1});
  }
  return Dimension{"seeds"}
      .at(seeds, &Recipe::seed)
      .at(seeds, [](Recipe& r, int64_t seed) { r.seed = seed, r.range_length = 20; })
      .at({-1, 1, INT64_MIN, INT64_MAX},
          [](Recipe& r, int64_t seed) { r.seed = seed, r.ranges = 20; });
}

Dimension seed_lists() {
  // With fewer slime cells, a solver would look through a long list for most of its roots.
  const auto rarer = [](Recipe& r, int64_t seeds) {
    r.region = {1, 1};
    if (seeds >= 200) set_slime(r, 7);
  };
  return Dimension{"seed lists"}
      .at(sizes_to(257, {1000, 1025, 4097, 65'537}),
          [=](Recipe& r, int64_t n) {
            rarer(r, n);
            r.ranges = n;
            r.range_length = n < 200 ? 1 + n % 3 : 1;
          })
      .at(sizes_to(1025, {4096, 4097, 65'537}),
          [=](Recipe& r, int64_t n) {
            rarer(r, n);
            r.range_length = n;
          })
      // Seeds that share their low bits, up to those of one world.
      .at({18, 32, 35, 48, 62}, [](Recipe& r, int64_t bits) {
        r.ranges = 3;
        r.range_length = 2;
        r.range_gap = (int64_t{1} << bits) - 2;
      });
}

Dimension region_sizes() {
  const Values sides = sizes_to(1025, {2049, 4097, 4098});
  return Dimension{.name = "region sizes", .trial_seconds = 5 * kEdgeSeconds}
      .at({2, 3, 4, 8, 16, 17, 33},
          [](Recipe& r, int64_t n) {
            r.region = {n, n};
          })
      // A solver can afford a long row for a pattern so rare.
      .at({63, 64, 65, 1025},
          [](Recipe& r, int64_t n) {
            lay_over(r, kFiveByFive, 5, 5);
            r.region = {n, 1};
          })
      .at(sides,
          [](Recipe& r, int64_t n) {
            r.region = {n, 1 + n % 2 * 2};
          })
      .at(sides, [](Recipe& r, int64_t n) {
        r.region = {1 + n % 2 * 2, n};
      });
}

Dimension coordinates() {
  // 46,341 is the first number whose square passes 2^31.
  const Values places = {0,         -1,        32'767,     -32'769,       46'340,
                         46'341,    -46'341,   65'535,     65'536,        -131'072,
                         131'072,   kWorld.x0, -kWorld.x0, (1 << 24) + 1, -(1 << 30),
                         INT32_MIN, INT32_MAX};
  return Dimension{"coordinates"}
      .at(places, &Recipe::x)
      .at(places, &Recipe::z)
      .at({0, -1, INT32_MIN, INT32_MAX}, [](Recipe& r, int64_t n) { r.x = r.z = n; })
      .at({0, -1},
          [](Recipe& r, int64_t n) {
            r.x = n, r.region = {300, 1};
          })
      .at({0, -1},
          [](Recipe& r, int64_t n) {
            r.z = n, r.region = {1, 300};
          })
      // Only so thin a stencil lets an anchor lie at the very end.
      .at({INT32_MAX}, [](Recipe& r, int64_t n) { r.x = n, r.box.width = 1; })
      .at({INT32_MAX}, [](Recipe& r, int64_t n) { r.z = n, r.box.height = 1; });
}

Dimension redrawn_cells() {
  Dimension dimension{"redraws"};
  for (const Redraw redraw : {Redraw::kGained, Redraw::kLost}) {
    for (const Place cell : {Place::kFirst, Place::kLast, Place::kAny}) {
      dimension.at({0, 64, 129}, [=](Recipe& r, int64_t side) {
        r.redraw = redraw;
        r.redrawn_cell = cell;
        if (side != 0) r.box = {side, side};
      });
    }
  }
  return dimension.at({2, 4},
                      [](Recipe& r, int64_t n) { lay_over(r, kRedrawnPair, n, n - 1, n / 4); });
}

Dimension counts() {
  // The last two have a hit at every anchor.
  return Dimension{"counts"}
      .at({true}, &Recipe::count_only)
      .at({16, 256}, [](Recipe& r, int64_t side) {
        r.count_only = true;
        r.region = {side, side};
        r.most_threshold = kLowestThreshold;
      });
}

std::vector<Dimension> dimensions(uint64_t features) {
  std::vector<Dimension> all = {side_by_side(), stencil_sizes(), cell_counts(), weights(),
                                thresholds(),   seed_values(),   seed_lists(),  region_sizes(),
                                coordinates(),  redrawn_cells()};
  if ((features & kCount) != 0) all.push_back(counts());
  if ((features & kManyStencils) != 0) {
    all.push_back(
        Dimension{"several stencils"}.at(sizes_to(33, {64, 65, 129, 256}), &Recipe::stencils));
  }
  return all;
}

// ---- From edges to trials ----

constexpr double kMuchWork = 40'000;  ///< see work_for()

constexpr std::array kOtherForms = {Form::kSlimeOnly,  Form::kMost,     Form::kNearMiss,
                                    Form::kMismatches, Form::kWeighted, Form::kBareOnly,
                                    Form::kFewest};
constexpr std::array kPlaces = {Place::kFirst, Place::kLast, Place::kAny};

/// A small query that lies at no edge but by chance.
Recipe ordinary(Dice& dice, Form form, Place place) {
  return {.form = form,
          .box = {dice.between(2, 7), dice.between(2, 7)},
          .slime = dice.one_in(4) ? 3 : 2,
          .bare = dice.between(1, 4),
          .region = {dice.between(1, 3), dice.between(1, 2)},
          .column = place,
          .row = place,
          .among_seeds = place};
}

/// The tests of a chunk that it takes to answer a recipe plainly, roughly.
double work_for(const Recipe& r) {
  const double cells = r.filled != 0 ? r.filled : r.slime + r.bare;
  return cells * r.stencils * r.region.width * r.region.height * r.ranges * r.range_length;
}

/// An exact pattern at each edge, with its hit at the last anchor of the last seed.
std::vector<Trial> exact_trials(const Dimension& dimension, Dice& dice) {
  std::vector<Trial> trials;
  for (const Edge& edge : dimension.edges) {
    Recipe recipe = ordinary(dice, Form::kExact, Place::kLast);
    edge(recipe);
    trials.push_back(plant(recipe, dice));
  }
  return trials;
}

/// Each edge in each other form. They are shuffled, so that a slow scanner gets a fair sample.
std::vector<Trial> other_trials(const Dimension& dimension, Dice& dice) {
  std::vector<Trial> trials;
  for (const Edge& edge : dimension.edges) {
    for (size_t i = 0; i < kOtherForms.size(); ++i) {
      Recipe recipe = ordinary(dice, kOtherForms.at(i), kPlaces.at(i % kPlaces.size()));
      edge(recipe);
      if (work_for(recipe) > kMuchWork && recipe.form != Form::kMost) continue;
      trials.push_back(plant(recipe, dice));
    }
  }
  dice.shuffle(trials);
  return trials;
}

/// Edges of several dimensions at once.
std::vector<Trial> mixed_trials(const std::vector<Dimension>& all, Dice& dice, size_t count) {
  std::vector<Trial> trials;
  while (trials.size() < count) {
    const Form form = dice.one_in(3) ? Form::kExact : dice.one_of(kOtherForms);
    Recipe recipe = ordinary(dice, form, dice.one_of(kPlaces));
    recipe.row = dice.one_of(kPlaces);
    for (const Dimension& dimension : all) {
      if (dice.one_in(4)) dice.one_of(dimension.edges)(recipe);
    }
    if (work_for(recipe) > kMuchWork || std::max(recipe.slime, recipe.filled) > 300) continue;
    trials.push_back(plant(recipe, dice));
  }
  return trials;
}

}  // namespace

std::vector<Topic> edge_topics(uint64_t features, uint64_t variant, int effort) {
  std::vector<Topic> topics;
  const auto add = [&](const Dimension& dimension, double seconds, auto make) {
    const uint64_t seed = variant + (topics.size() << 32);
    const auto trials = [=] {
      Dice dice(seed);
      return make(dimension, dice);
    };
    topics.push_back({dimension.name, trials, seconds, dimension.trial_seconds});
  };
  const std::vector<Dimension> all = dimensions(features);
  for (const Dimension& dimension : all) add(dimension, 0.8, exact_trials);
  for (const Dimension& dimension : all) add(dimension, 0.06, other_trials);
  add({"edges together"}, 0.2, [=](const Dimension& /*none*/, Dice& dice) {
    return mixed_trials(all, dice, size_t{600} * effort);
  });
  return topics;
}

}  // namespace slimelab::host::check
