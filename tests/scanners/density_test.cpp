// The density scanner: known farms, weighted stencils, redraws, and its two paths side by side.
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "density/odds.hpp"
#include "reference/reference.hpp"
#include "scanners/scanners.hpp"
#include "slimelab/bitmap/draws.hpp"
#include "slimelab/redraw.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test {
namespace {

constexpr int64_t kRepeatDistance = 1 << 17;
constexpr int32_t kReach = 8;  // from a farm's anchor to the player's chunk

Stencil chunks_mask(int32_t threshold) {
  return ring(1, 64, threshold);
}

Stencil disc_mask(int32_t threshold) {
  return ring(-1, 68, threshold);
}

Hit farm_hit(int64_t seed, int64_t x, int64_t z, int64_t score) {
  return {seed, static_cast<int32_t>(x - kReach), static_cast<int32_t>(z - kReach),
          static_cast<int32_t>(score), 0};
}

std::vector<Hit> listed_farms(const std::string& file, int64_t seed) {
  std::vector<Hit> hits;
  for (const auto& row : answer_rows(file)) hits.push_back(farm_hit(seed, row[0], row[1], row[2]));
  std::ranges::sort(hits, hit_before);
  return hits;
}

std::vector<Hit> world_farms() {
  return listed_farms("ring-seed61692151016558-world-at-least-54.csv", kSeedOf5x5);
}

std::vector<Hit> best_discs() {
  return {farm_hit(kSeedOf5x5, -674162, 340485, 62), farm_hit(kSeedOf5x5, -176359, 182174, 62)};
}

template <class Keep>
std::vector<Hit> those(std::vector<Hit> hits, Keep keep) {
  std::erase_if(hits, [&](const Hit& hit) { return !keep(hit); });
  return hits;
}

class Dice {
 public:
  explicit Dice(uint64_t seed) : bits_(seed) {}

  int64_t roll(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(bits_() % static_cast<uint64_t>(most - least + 1));
  }

  /// Weights of one sign or both, all alike or not, on a filled or a sparse shape.
  Stencil stencil(int32_t longest_side) {
    Stencil made{static_cast<int32_t>(roll(1, longest_side)),
                 static_cast<int32_t>(roll(1, longest_side)),
                 {},
                 0};
    const int64_t largest = std::array{1, 3, 256}[roll(0, 2)];
    const int64_t negative_share = std::array{0, 0, 10, 50, 100}[roll(0, 4)];
    const int64_t filled_share = roll(0, 1) == 0 ? 100 : roll(10, 95);
    for (int32_t i = 0; i < made.width * made.height; ++i) {
      if (i != 0 && roll(1, 100) > filled_share) continue;
      const int64_t weight = roll(1, largest) * (roll(1, 100) <= negative_share ? -1 : 1);
      made.cells.push_back({i % made.width, i / made.width, static_cast<int32_t>(weight)});
    }
    return made;
  }

 private:
  std::mt19937_64 bits_;
};

/// The highest threshold that chance expects an anchor to reach that often.
Stencil reached_by(double share, Stencil stencil) {
  const density::Odds odds(stencil.cells);
  int32_t low = stencil.lowest_score();
  for (int32_t high = stencil.highest_score() + 1; high - low > 1;) {
    const int32_t middle = std::midpoint(low, high);
    (odds.of_reaching(middle) >= share ? low : high) = middle;
  }
  stencil.threshold = low;
  return stencil;
}

/// A device, for a GPU the instructions that it counts with, and the side of the bounds.
struct Variant {
  std::string device, counting{}, bound = "auto";

  Subject subject(const std::string& repeats = "auto", const std::string& tile = "0") const {
    OptionValues options{{"repeats", repeats}, {"tile", tile}, {"bound", bound}};
    if (!counting.empty()) options["counting"] = counting;
    return Subject("density-" + device, options);
  }
};

const Variant kOnCpu{"cpu"};

Variant each_way_on_cuda() {
  return {"cuda", GENERATE("tensor", "integer")};
}

/// The scanner on one device, held to each of its paths.
struct Paths {
  Subject with, without;

  explicit Paths(const Variant& variant, const std::string& tile = "0")
      : with(variant.subject("always", tile)), without(variant.subject("never", tile)) {}

  /// Both must list these hits, and count as many.
  void check(Query asked, const std::vector<Hit>& expected) {
    for (Subject* path : {&with, &without}) {
      INFO((path == &with ? "with repeats" : "without repeats"));
      asked.count_only = false;
      REQUIRE(difference(path->hits(asked), expected) == kNone);
      asked.count_only = true;
      REQUIRE(path->scan(asked).count == expected.size());
    }
  }
};

/// A query in which the redraw of one chunk moves one anchor across the threshold.
struct PlantedRedraw {
  Query query;
  Hit anchor;
  bool is_hit;
};

PlantedRedraw plant_redraw(Dice& dice, bool is_gained) {
  Stencil stencil = dice.stencil(20);
  const Cell cell = stencil.cells[dice.roll(0, std::ssize(stencil.cells) - 1)];
  const auto& states = (is_gained ? RedrawTable::gained() : RedrawTable::lost()).states();
  const auto x = static_cast<int32_t>(dice.roll(-2'000'000, 2'000'000));
  const auto z = static_cast<int32_t>(dice.roll(-2'000'000, 2'000'000));
  const auto seed = static_cast<int64_t>(states[dice.roll(0, std::ssize(states) - 1)] -
                                         chunk_state(0, x + cell.dx, z + cell.dz));
  const int32_t score = reference::score(stencil, seed, x, z);
  const bool is_hit = is_gained == (cell.weight > 0);
  stencil.threshold = is_hit ? score : score + 1;
  const Region region{x - dice.roll(0, 29), z - dice.roll(0, 29), 30, 30};
  return {query(seed, region, stencil), {seed, x, z, score, 0}, is_hit};
}

void check_redraws(const Variant& variant, int rounds) {
  Dice dice(1);
  Paths paths(variant);
  Subject direct("direct-" + variant.device);
  Subject fft("fft-" + variant.device);
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round);
    const PlantedRedraw planted = plant_redraw(dice, round % 2 == 0);
    const std::vector<Hit> expected = reference::hits(planted.query);
    REQUIRE(std::ranges::count(expected, planted.anchor) == (planted.is_hit ? 1 : 0));
    paths.check(planted.query, expected);
    REQUIRE(difference(direct.hits(planted.query), expected) == kNone);
    REQUIRE(difference(fft.hits(planted.query), expected) == kNone);
  }
}

/// Rare hits make the bounds matter, small tiles the seams, and a raise the choice of bound.
void check_weighted_stencils(Variant variant, int rounds) {
  Dice dice(2);
  Subject direct("direct-" + variant.device);
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round);
    const Stencil stencil = reached_by(3e-4, dice.stencil(round % 8 == 0 ? 64 : 18));
    const int64_t first = dice.roll(-1'000'000, 1'000'000);
    const int64_t seeds = round % 3 == 0 ? 40 : 1;
    const auto side = static_cast<int64_t>(std::sqrt(4e6 / seeds / (stencil.cells.size() + 50)));
    Query asked{Seeds({{first, first + seeds - 1}}),
                around(dice.roll(-99'999, 99'999), 0, side / 2),
                {stencil}};
    const std::vector<Hit> expected = direct.hits(asked);
    variant.bound = round % 4 < 2 ? "4" : "2";
    Paths paths(variant, round % 2 == 0 ? "0" : "37");
    paths.check(asked, expected);

    asked.stencils[0].threshold = stencil.lowest_score();
    const int32_t raise = stencil.threshold - stencil.lowest_score();
    REQUIRE(difference(paths.without.scan(asked, raise).hits, expected) == kNone);
  }
}

void check_paths_agree(const Variant& variant, const Region& region, int rounds) {
  Dice dice(3);
  Paths paths(variant);
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round, region.width, region.height);
    const Stencil shape = round == 0 ? chunks_mask(0) : dice.stencil(20);
    const Query asked =
        query(dice.roll(0, kStateMask), region, reached_by(3000 / area(region), shape));
    if (expected_hits(asked) > 1e6) continue;  // so small that even its highest score is common
    const std::vector<Hit> expected = paths.without.hits(asked);
    CHECK(!expected.empty());
    REQUIRE(difference(paths.with.hits(asked), expected) == kNone);
  }
}

/// Seeds in which the generator's value for a chunk lies close to 0 modulo 2^48, on either side.
/// The CPU's rough sum changes from one fifth of its range to the next there.
Seeds seeds_near_wrap(Dice& dice, int64_t x, int64_t z) {
  std::set<int64_t> seeds;
  for (int i = 0; i < 4000; ++i) {
    const int64_t reach = int64_t{1} << (i % 4 == 0 ? dice.roll(18, 36) : 37);
    const uint64_t state = state_before(dice.roll(-reach, reach));
    seeds.insert(static_cast<int64_t>((state - chunk_state(0, x, z)) & kStateMask));
  }
  std::vector<SeedRange> ranges;
  ranges.reserve(seeds.size());
  for (const int64_t seed : seeds) ranges.push_back({seed, seed});
  return Seeds(ranges);
}

/// Weights of one sign on a disc, which are `largest` inside and shrink towards its rim.
Stencil shaded_disc(int32_t radius, int32_t largest) {
  Stencil disc = ring(-1, radius * radius, 0);
  for (Cell& cell : disc.cells) {
    const double depth = radius + 0.5 - std::hypot(cell.dx - radius, cell.dz - radius);
    const auto size = static_cast<int32_t>(std::ceil(std::abs(largest) * std::min(depth / 2, 1.0)));
    cell.weight = largest > 0 ? size : -size;
  }
  return disc;
}

void check_ring_of_seed_0(const Variant& variant) {
  const Region region{-20000 - kReach, -20000 - kReach, 40000, 40000};
  REQUIRE(difference(variant.subject().hits(query(0, region, chunks_mask(45))),
                     listed_farms("ring-seed0-at-least-45.csv", 0)) == kNone);
}

}  // namespace

TEST_CASE("density finds the known farms of seed 0") {
  check_ring_of_seed_0(kOnCpu);
}

TEST_CASE("density finds a world's best farms in the later repeats of windows") {
  Subject subject("density-cpu", {{"repeats", "always"}});
  const auto check_windows = [&](const Stencil& mask, const std::vector<Hit>& farms) {
    for (const Hit& farm : farms) {
      const Region window =
          farm.x % 2 == 0
              ? Region{farm.x - kRepeatDistance - 9, farm.z - 5, kRepeatDistance + 20, 16}
              : Region{farm.x - 5, farm.z - kRepeatDistance - 9, 16, kRepeatDistance + 20};
      const auto inside = [&](const Hit& hit) { return contains(window, hit.x, hit.z); };
      REQUIRE(difference(subject.hits(query(kSeedOf5x5, window, mask)), those(farms, inside)) ==
              kNone);
    }
  };
  check_windows(chunks_mask(54), world_farms());
  check_windows(disc_mask(62), best_discs());
}

TEST_CASE("density's first part of a world is right in all its repeats") {
  constexpr int64_t kSide = 24;
  const Query asked = query(kSeedOf5x5, world(chunks_mask(0)), chunks_mask(30));
  std::vector<Hit> expected;
  for (int64_t i = 0; i < 2 * 29; ++i) {
    const Region corner{asked.region.x0 + i % 2 * kRepeatDistance,
                        asked.region.z0 + i / 2 * kRepeatDistance, kSide, kSide};
    std::ranges::copy(reference::hits(query(kSeedOf5x5, corner, asked.stencil())),
                      std::back_inserter(expected));
  }
  std::ranges::sort(expected, hit_before);
  REQUIRE(!expected.empty());

  Subject subject("density-cpu", {{"repeats", "always"}, {"tile", std::to_string(kSide)}});
  const auto in_corner = [&](const Hit& hit) {
    return (hit.x - asked.region.x0) % kRepeatDistance < kSide &&
           (hit.z - asked.region.z0) % kRepeatDistance < kSide;
  };
  REQUIRE(difference(those(subject.scan_parts(asked, {0}).hits, in_corner), expected) == kNone);
}

TEST_CASE("density agrees with direct and fft where a redraw decides") {
  check_redraws(kOnCpu, 60);
  for_each_vector_target([](const std::string& target) {
    INFO(target);
    check_redraws(kOnCpu, 12);
  });
}

TEST_CASE("density agrees with direct on weighted stencils") {
  check_weighted_stencils(kOnCpu, 48);
  for_each_vector_target([](const std::string& target) {
    INFO(target);
    check_weighted_stencils(kOnCpu, 9);
  });
}

TEST_CASE("density draws the chunks that its rough sum leaves in doubt") {
  for_each_vector_target([](const std::string& target) {
    Dice dice(4);
    Subject subject = kOnCpu.subject("never");
    for (int round = 0; round < 16; ++round) {
      CAPTURE(target, round);
      const int64_t x = dice.roll(-2'000'000, 2'000'000);
      const int64_t z = dice.roll(-2'000'000, 2'000'000);
      const Region word{x - dice.roll(0, 3), z - dice.roll(0, 7), 4, 8};
      const Query asked{seeds_near_wrap(dice, x, z), word, {{1, 1, {{0, 0, 1}}, 1}}};
      REQUIRE(difference(subject.hits(asked), reference::hits(asked)) == kNone);
    }
  });
}

TEST_CASE("density's bounds by tables keep every hit") {
  // With a radius of 23, or of 5 and 15 levels of weight, the sums of many blocks fill their bytes.
  const auto [radius, largest] = GENERATE(table<int32_t, int32_t>({{2, 1},
                                                                   {3, 256},
                                                                   {4, -7},
                                                                   {8, 1},
                                                                   {23, 1},
                                                                   {5, 15},
                                                                   {8, 256},
                                                                   {8, -1},
                                                                   {12, -3},
                                                                   {7, -15},
                                                                   {8, -256}}));
  CAPTURE(radius, largest);
  const Variant variant{"cpu", "", radius <= 5 ? "2" : "4"};
  Dice dice(5);
  const Region region{dice.roll(-99'999, 99'999), dice.roll(-99'999, 99'999), 1100, 70};
  Query asked =
      query(dice.roll(0, kStateMask), region, reached_by(3e-3, shaded_disc(radius, largest)));
  std::vector<Hit> expected = Subject("direct-cpu").hits(asked);
  REQUIRE(!expected.empty());

  // The rarer the hits, the rougher the bound. In the end only the best is left.
  while (!expected.empty()) {
    for_each_vector_target([&](const std::string& target) {
      CAPTURE(target, asked.stencil().threshold);
      Paths(variant).check(asked, expected);
    });
    std::vector<Hit> by_score = expected;
    std::ranges::sort(by_score, {}, &Hit::score);
    const int32_t next =
        std::max(by_score[by_score.size() * 3 / 4].score, asked.stencil().threshold + 1);
    asked.stencils[0].threshold = next;
    std::erase_if(expected, [&](const Hit& hit) { return hit.score < next; });
  }
}

TEST_CASE("density's roughest bounds keep a world's best farms") {
  const auto check_farms = [](const Stencil& mask, const std::vector<Hit>& farms) {
    Paths paths(kOnCpu);
    Dice dice(6);
    for (const Hit& farm : farms) {
      const Region window{farm.x - dice.roll(0, 1099), farm.z - dice.roll(0, 59), 1100, 60};
      const auto inside = [&](const Hit& hit) { return contains(window, hit.x, hit.z); };
      paths.check(query(kSeedOf5x5, window, mask), those(farms, inside));
    }
  };
  for_each_vector_target([&](const std::string& target) {
    INFO(target);
    check_farms(chunks_mask(54), world_farms());
    check_farms(disc_mask(62), best_discs());
  });
}

TEST_CASE("density's paths with and without repeats agree") {
  check_paths_agree(kOnCpu, {-300'001, 77, 4 * kRepeatDistance + 1001, 21}, 6);
  check_paths_agree(kOnCpu, {INT32_MAX - 40, INT32_MIN, 13, 33 * kRepeatDistance + 5}, 2);
}

TEST_CASE("density shares work between repeats by itself where that pays") {
  const auto seconds = [](const std::string& repeats, const Region& region) {
    return Subject("density-cpu", {{"repeats", repeats}})
        .plan(query(0, region, chunks_mask(45)))
        .seconds;
  };
  CHECK(seconds("auto", world(chunks_mask(45))) < seconds("never", world(chunks_mask(45))) / 2);
  CHECK(seconds("auto", around(0, 0, 1000)) < seconds("always", around(0, 0, 1000)));
}

TEST_CASE("density declines a very wide stencil") {
  const Stencil wide{200, 1, {{0, 0, 1}, {199, 0, 1}}, 2};
  CHECK_THROWS_WITH(Subject("density-cpu").plan(query(0, around(0, 0, 9), wide)),
                    has("128 chunks"));
}

TEST_CASE("density on CUDA finds the known farms", "[cuda][little-memory]") {
  const Variant variant = each_way_on_cuda();
  CAPTURE(variant.counting);
  check_ring_of_seed_0(variant);
  Subject subject = variant.subject();
  REQUIRE(std::ranges::count(subject.info().options, "counting", &Option::name) == 1);
  const Region ring_world = around(-kReach, -kReach, 1'874'990);
  REQUIRE(difference(subject.hits(query(kSeedOf5x5, ring_world, chunks_mask(54))), world_farms()) ==
          kNone);

  const auto discs =
      subject.hits(query(kSeedOf5x5, around(-kReach, -kReach, 1'875'000), disc_mask(55)));
  CHECK(discs.size() == 4317);
  CHECK(those(discs, [](const Hit& hit) { return hit.score >= 60; }).size() == 25);
  CHECK(difference(those(discs, [](const Hit& hit) { return hit.score >= 62; }), best_discs()) ==
        kNone);
}

TEST_CASE("density on CUDA agrees with direct and fft where a redraw decides", "[cuda]") {
  const Variant variant = each_way_on_cuda();
  CAPTURE(variant.counting);
  check_redraws(variant, 60);
}

TEST_CASE("density on CUDA agrees with direct on weighted stencils", "[cuda]") {
  const Variant variant = each_way_on_cuda();
  CAPTURE(variant.counting);
  check_weighted_stencils(variant, 48);
}

TEST_CASE("a rough fifth errs only the way that the stencil leans") {
  using namespace bitmap;
  const auto is_slime = [](uint32_t fifth, Leaning leaning) {
    const uint32_t rough = (fifth + kRoughShift) >> 16;
    return rough >= least_rough_fifth(leaning) && rough <= 0x7C00;  // infinity
  };
  CHECK(leaning_for(chunks_mask(45)) == Leaning::kMoreSlime);
  CHECK(leaning_for({1, 1, {{0, 0, -1}}, 0}) == Leaning::kLessSlime);
  CHECK(leaning_for({2, 1, {{0, 0, -1}, {1, 0, 1}}, 0}) == Leaning::kNeither);
  for (const uint32_t edge : {0U, kLargestFifth}) {
    uint32_t wrong_way = 0;
    for (uint32_t fifth = edge - 0x20000; fifth != edge + 0x20000; ++fifth) {
      wrong_way += fifth <= kLargestFifth ? !is_slime(fifth, Leaning::kMoreSlime)
                                          : is_slime(fifth, Leaning::kLessSlime);
    }
    CHECK(wrong_way == 0);
  }
}

TEST_CASE("density on CUDA counts every chunk right, whichever way its bitmap leans", "[cuda]") {
  Subject with = Variant{"cuda"}.subject("always");
  Subject direct("direct-cuda");
  for (const Stencil& stencil : {Stencil{1, 1, {{0, 0, 1}}, 1}, Stencil{1, 1, {{0, 0, -1}}, 0},
                                 Stencil{2, 1, {{0, 0, -1}, {1, 0, 1}}, 1}}) {
    const Query query{Seeds(5), {-70'000, 0, 3 * kRepeatDistance, 64}, {stencil}, true};
    CHECK(with.scan(query).count == direct.scan(query).count);
  }
}

TEST_CASE("density's paths with and without repeats agree on CUDA", "[cuda]") {
  const Variant variant = each_way_on_cuda();
  CAPTURE(variant.counting);
  check_paths_agree(variant, {-300'001, 77, 2 * kRepeatDistance + 1001, kRepeatDistance + 333}, 5);
  check_paths_agree(variant, {INT32_MIN, -9, 33 * kRepeatDistance + 5, 50}, 6);
  check_paths_agree(variant, {INT32_MAX - 40, INT32_MIN, 13, 33 * kRepeatDistance + 5}, 6);
}

}  // namespace slimelab::test
