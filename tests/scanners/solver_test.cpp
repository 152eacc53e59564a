#include <random>
#include <set>

#include "reference/reference.hpp"
#include "slimelab/redraw.hpp"
#include "solver/cross.hpp"
#include "solver/doubling.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test {
namespace {

constexpr int64_t kStates = int64_t{1} << 48;
constexpr int64_t kPeriodX = 1 << 16;
constexpr int64_t kPeriodZ = 1 << 17;
const std::string kHeart = ".#.#./#####/#####/.###./..#..";

Query over(std::vector<SeedRange> ranges, Region region, Stencil stencil) {
  return {Seeds(std::move(ranges)), region, {std::move(stencil)}};
}

Query all_seeds(Region region, Stencil stencil) {
  return over({{0, kStates - 1}}, region, std::move(stencil));
}

uint64_t count(Subject& subject, Query query) {
  query.count_only = true;
  return subject.scan(query).count;
}

bool has_seed(const std::vector<Hit>& hits, int64_t seed) {
  return std::ranges::count(hits, seed, &Hit::seed) == 1;
}

/// Whether the hits are distinct, and the reference confirms each.
bool are_true(const std::vector<Hit>& hits, const Stencil& stencil) {
  return std::ranges::adjacent_find(hits) == hits.end() &&
         std::ranges::all_of(hits, [&](const Hit& hit) {
           return hit.score == stencil.threshold &&
                  hit.score == reference::score(stencil, hit.seed, hit.x, hit.z);
         });
}

/// Cells at distinct places become an exact pattern.
Stencil stencil_of(std::vector<Cell> cells) {
  std::ranges::sort(cells, {}, [](const Cell& cell) { return std::pair(cell.dz, cell.dx); });
  Stencil stencil{std::ranges::max(cells, {}, &Cell::dx).dx + 1, cells.back().dz + 1, cells, 0};
  stencil.threshold = stencil.highest_score();
  return stencil;
}

Stencil random_pattern(std::mt19937_64& random, size_t slime, size_t not_slime) {
  const uint64_t width = std::array{3, 5, 12, 40'000}[random() % 4];
  const uint64_t height = 4 + random() % 4;
  std::set<std::pair<int32_t, int32_t>> taken;
  std::vector<Cell> cells;
  while (cells.size() < slime + not_slime) {
    const auto dx = static_cast<int32_t>(random() % width);
    const auto dz = static_cast<int32_t>(random() % height);
    const auto weight = static_cast<int32_t>(1 + random() % 256);
    if (!taken.emplace(dx, dz).second) continue;
    cells.push_back({dx, dz, cells.size() < slime ? weight : -weight});
  }
  return stencil_of(cells);
}

/// In the world, or at either end of int32.
Region random_region(std::mt19937_64& random, const Stencil& stencil, int64_t width,
                     int64_t height) {
  const auto start = [&](int64_t reach) {
    const auto inside = static_cast<int64_t>(random() % 3'000'000) - 1'500'000;
    return std::array<int64_t, 4>{inside, inside, INT32_MIN, INT32_MAX - reach + 2}[random() % 4];
  };
  return {start(width + stencil.width), start(height + stencil.height), width, height};
}

/// Negative seeds, a range across a multiple of 2^48, and two that are equal mod 2^48.
std::vector<SeedRange> random_ranges(std::mt19937_64& random, int64_t size) {
  const auto low = static_cast<int64_t>(random() % (kStates / 2));
  return {{INT64_MIN, INT64_MIN + size},
          {low - 7 * kStates, low - 7 * kStates + size},
          {-size, size},
          {low + kStates + size / 2, low + kStates + 2 * size},
          {INT64_MAX - size, INT64_MAX}};
}

void check_known_answers(const std::string& plugin, const OptionValues& options) {
  struct KnownSeeds {
    std::string drawn;
    int64_t x, z;
    size_t count;
    std::vector<int64_t> seeds;
  };
  const std::vector<KnownSeeds> answers = {
      {"5x5", 51069, 419124, 24, {10358701894766, 61692151016558, 110070658444398}},
      {"4x4", 325, -533, 46, {15726108879}},
      {kHeart, -5, -147, 1181, {22428888508636}},
      {"4x3", 385045, -320008, 1, {268691449327978}},
      {"4x3", -525402, 594189, 16'752, {159150150676543}}};
  Subject subject(plugin, options);
  for (const auto& [drawn, x, z, expected, seeds] : answers) {
    CAPTURE(drawn, x, z);
    const Query asked = all_seeds({x, z, 1, 1}, pattern(drawn));
    const std::vector<Hit> hits = subject.hits(asked);
    CHECK(hits.size() == expected);
    CHECK(count(subject, asked) == expected);
    CHECK(are_true(hits, asked.stencil()));
    for (const int64_t seed : seeds) CHECK(has_seed(hits, seed));
  }
  CHECK(subject.hits(all_seeds({49000, 419123, 2100, 3}, pattern("5x5"))).size() == 24);
}

/// Compares ways of solving with `oracle`, on patterns with so many slime cells.
void check_random_patterns(Subject& oracle, const std::string& plugin,
                           const std::vector<OptionValues>& ways, size_t slime, int64_t width,
                           int64_t seeds, int rounds) {
  std::mt19937_64 random(slime);
  size_t hits = 0;
  for (int round = 0; round < rounds; ++round) {
    const Stencil stencil = random_pattern(random, slime, random() % 3);
    const Query asked = over(random_ranges(random, seeds),
                             random_region(random, stencil, width, 1 + round % 2), stencil);
    const std::vector<Hit> expected = oracle.hits(asked);
    hits += expected.size();
    for (const OptionValues& options : ways) {
      CAPTURE(slime, round, options);
      Subject subject(plugin, options);
      REQUIRE(difference(subject.hits(asked), expected) == kNone);
      if (round == 0) REQUIRE(count(subject, asked) == expected.size());
    }
  }
  CHECK(hits > 10);
}

void check_against_brute_force(const std::string& device) {
  const std::string plugin = "solver-" + device;
  const OptionValues roots = {{"bits", "18"}};
  const OptionValues middles = {{"bits", "35"}};
  Subject direct("direct-" + device);
  check_random_patterns(direct, plugin, {roots}, 1, 2, 3000, 4);
  check_random_patterns(direct, plugin, {roots}, 3, 3, 50'000, 6);
  check_random_patterns(direct, plugin, {roots}, 5, 70, 10'000, 4);
  check_random_patterns(direct, plugin, {roots, middles}, 6, 1, 1'000'000, 4);

  // Tighter patterns need more seeds than brute force can try, but the roots are now trusted.
  Subject by_roots(plugin, roots);
  const OptionValues tops = {{"bits", "48"}};
  const OptionValues together = {{"bits", "48"}, {"share", "lead"}};
  check_random_patterns(by_roots, plugin, {middles, tops}, 9, 3, 300'000'000, 2);

  Subject by_middles(plugin, middles);
  check_random_patterns(by_middles, plugin, {tops, together}, 11, 3, kStates / 50, 2);
}

struct PlantedSeed {
  int64_t seed, x;
};

/// A seed and an anchor in row z at which `cell` has one of `states` and all other cells match.
PlantedSeed plant(const Stencil& stencil, const Cell& cell, const std::vector<uint64_t>& states,
                  int64_t z) {
  for (int64_t x = 0;; ++x) {
    for (const uint64_t state : states) {
      const auto seed = static_cast<int64_t>(state - x_term(x + cell.dx) - z_term(z + cell.dz));
      const auto matches = [&](const Cell& other) {
        return &other == &cell || is_slime(seed, x + other.dx, z + other.dz) == (other.weight > 0);
      };
      if (std::ranges::all_of(stencil.cells, matches)) return {seed, x};
    }
  }
}

void check_redrawn_cells(const std::string& plugin) {
  const Stencil stencil = pattern("##./###/.##");
  Subject subject(plugin, {{"bits", "35"}});
  int64_t z = -3;
  for (const Cell& cell : stencil.cells) {
    for (const bool gained : {true, false}) {
      const RedrawTable& table = gained ? RedrawTable::gained() : RedrawTable::lost();
      const auto [seed, x] = plant(stencil, cell, table.states(), ++z);
      const Query asked = over({{seed - 100, seed + 100}}, {x - 2, z, 4, 1}, stencil);
      const std::vector<Hit> hits = subject.hits(asked);
      CAPTURE(cell.dx, cell.dz, gained);
      CHECK(has_seed(hits, seed) == (gained == (cell.weight > 0)));
      CHECK(difference(hits, reference::hits(asked)) == kNone);
    }
  }
}

/// Adds chunks as the game shows them, within `reach` of the anchor, until `slime` are slime.
Stencil observe(int64_t seed, int64_t x, int64_t z, std::vector<Cell> cells, size_t slime,
                uint64_t reach) {
  std::mt19937_64 random(seed);
  while (cells.size() < slime) {
    const Cell cell{static_cast<int32_t>(random() % reach), static_cast<int32_t>(random() % reach),
                    1};
    if (reference::is_slime(seed, x + cell.dx, z + cell.dz)) cells.push_back(cell);
  }
  return stencil_of(cells);
}

void check_recovery(const std::string& plugin) {
  Subject subject(plugin);
  for (const uint64_t reach : {700, 50'000, 3'000'000}) {
    for (const size_t slime : {13, 20, 40}) {
      CAPTURE(reach, slime);
      const int64_t seed = -2853053550559363641 + static_cast<int64_t>(reach * slime);
      const Stencil seen = observe(seed, -1'500'000, -400, {}, slime, reach);
      const std::vector<Hit> hits = subject.hits(all_seeds({-1'500'000, -400, 1, 1}, seen));
      CHECK(has_seed(hits, seed & (kStates - 1)));
      CHECK(are_true(hits, seen));
    }
  }
}

void check_two_gained_cells(const std::string& plugin) {
  const RedrawTable& table = RedrawTable::gained();
  const auto seed = static_cast<int64_t>(table.states()[1000]);  // chunk 0,0 is gained
  std::vector<Cell> cells = {{0, 0, 1}};
  for (int32_t z = 1; cells.size() < 2; ++z) {
    table.view().for_each_in_row(seed + z_term(z), [&](int32_t x) {
      if (x > 0 && x < 1'000'000) cells.push_back({x, z, 1});
    });
  }
  const Stencil seen = observe(seed, 0, 0, cells, 16, 1000);
  CHECK(has_seed(Subject(plugin).hits(all_seeds({0, 0, 1, 1}, seen)), seed));
}

void check_counts(const std::string& plugin) {
  Subject subject(plugin);
  const Query loose = all_seeds({1643, 1991, 2, 1}, pattern("3x3"));
  const std::vector<Hit> hits = subject.hits(loose);
  CHECK(has_seed(hits, 193065553238061));
  CHECK(count(subject, loose) == hits.size());

  // By first draws alone this seed would count, but the redraw takes away chunk 0,0.
  const auto seed = static_cast<int64_t>(RedrawTable::lost().states()[1000]);
  const Query near_miss = all_seeds({0, 0, 1, 1}, observe(seed, 0, 0, {{0, 0, 1}}, 12, 1000));
  CHECK(count(subject, near_miss) == subject.hits(near_miss).size());
}

/// The hits of the first 2x2 classes of a region, at all their repeats.
std::vector<Hit> first_classes(const std::string& plugin, const std::string& share,
                               const Query& asked) {
  Subject subject(plugin, {{"share", share}, {"tile", "2"}});
  const uint64_t blocks = ceil_div(asked.region.width, 64 * kPeriodX);
  const uint64_t slices = subject.plan(asked).parts / (kPeriodX / 2 * blocks * kPeriodZ / 2);
  std::vector<uint64_t> parts;
  for (uint64_t block = 0; block < blocks; ++block) {
    for (uint64_t i = 0; i < slices; ++i) parts.push_back(block * kPeriodX / 2 * slices + i);
  }
  return subject.scan_parts(asked, parts).hits;
}

void check_sharing(const std::string& plugin, const Region& region, const Stencil& stencil,
                   int64_t seed) {
  Subject plain(plugin);
  std::vector<Hit> expected;
  for (int64_t z = 0; z < region.height; z += kPeriodZ) {
    for (int64_t x = 0; x < region.width; x += kPeriodX) {
      const Region repeat{region.x0 + x, region.z0 + z, std::min<int64_t>(2, region.width - x),
                          std::min<int64_t>(2, region.height - z)};
      std::ranges::copy(plain.hits(all_seeds(repeat, stencil)), std::back_inserter(expected));
    }
  }
  std::ranges::sort(expected, hit_before);
  CHECK(std::ranges::count(expected, seed, &Hit::seed) > 0);
  for (const std::string share : {"roots", "lead", "cross"}) {
    if (share == "cross" && plugin == "solver-cpu") continue;  // only the GPU has it
    CAPTURE(share);
    CHECK(difference(first_classes(plugin, share, all_seeds(region, stencil)), expected) == kNone);
  }
}

void check_sharing(const std::string& plugin) {
  check_sharing(plugin, {51069 - 30 * kPeriodX, 419124 - kPeriodZ, 57 * kPeriodX + 1, kPeriodZ + 1},
                pattern("###/###/###/###/###"), 61692151016558);
  check_sharing(plugin, {51068 - 70 * kPeriodX, 419123, 71 * kPeriodX, kPeriodZ},
                pattern("###?/###?/####/###?/####"), 61692151016558);
  check_sharing(plugin, {385044 - kPeriodX, -320008 - kPeriodZ, kPeriodX + 2, kPeriodZ + 2},
                pattern("4x3"), 268691449327978);
}

}  // namespace

TEST_CASE("the solver finds the known seeds on every vector target") {
  for_each_vector_target([](const std::string& target) {
    INFO(target);
    check_known_answers("solver-cpu", {});
    Subject together("solver-cpu", {{"share", "lead"}});
    CHECK(together.hits(all_seeds({51069, 419124, 1, 1}, pattern("5x5"))).size() == 24);
  });
}

TEST_CASE("the solver equals brute force", "[slow]") {
  check_against_brute_force("cpu");
}

TEST_CASE("the solver follows the redraw of any cell") {
  check_redrawn_cells("solver-cpu");
  check_two_gained_cells("solver-cpu");
}

TEST_CASE("the solver recovers a seed from chunks far apart") {
  check_recovery("solver-cpu");
}

TEST_CASE("the solver counts what it would list") {
  check_counts("solver-cpu");
}

TEST_CASE("the solver finds the same seeds when a class shares its work") {
  check_sharing("solver-cpu");
}

TEST_CASE("doubled points pass every root that has a seed, and few others") {
  std::mt19937_64 random(19);
  int others = 0;
  for (int round = 0; round < 2000; ++round) {
    std::vector<solver::CircleCell> cells;
    std::vector<solver::CircleCell> unrelated;
    uint64_t pivot = 0;
    while (cells.size() < 25) {
      const uint64_t state = random();
      if (first_draw(state) % 10 != 0) continue;
      if (cells.empty()) pivot = state;
      cells.push_back(solver::circle_cell(pivot % solver::kLowStates, state - pivot));
      unrelated.push_back({cells.back().offset, static_cast<uint32_t>(random())});
    }
    REQUIRE(solver::passes_doubled(view_of(cells)));
    others += solver::passes_doubled(view_of(unrelated)) ? 1 : 0;
  }
  CHECK(others < 100);
}

TEST_CASE("the boxes in which two arms meet have each rough middle that suits the pattern once") {
  using namespace solver;
  std::mt19937_64 random(19);
  size_t suited = 0;
  for (int round = 0; round < 120; ++round) {
    const OrderedCells ordered(
        pattern(std::array{"2x2", "3x2", "##/#./#./#./#./##", "1x3", "7x1"}[round % 5]));
    const Pattern cells = ordered.pattern();
    const Cross cross(cells);
    const uint32_t root = random() % kLowStates;
    const auto x = static_cast<int32_t>(random());
    const auto z = static_cast<int32_t>(random());
    std::vector<CircleCell> circle;
    for (uint32_t i = 0; i < cells.slime; ++i)
      circle.push_back(circle_cell(root, cells.offset(i, x, z)));
    const auto boxes_of = [&](const Cross::Arm& arm, uint32_t slot) {
      std::vector<PackedBox> boxes;
      with_size_of(arm, [&](auto size) {
        ArmBoxes<size>(cells, arm, root, x, z).in_slot(slot, [&](bool suits, auto make_box) {
          if (suits) boxes.push_back(make_box());
        });
      });
      return boxes;
    };

    std::vector<uint32_t> found;
    for (uint32_t slot = 0; slot < kSlots; ++slot) {
      for (const PackedBox row : boxes_of(cross.arms[Cross::kRow], slot)) {
        for (const PackedBox column : boxes_of(cross.arms[Cross::kColumn], slot)) {
          const SmallBox box = row.shared_with(column, slot, circle[0]);
          if (!row.meets(column) || !std::ranges::all_of(cross.others.cells, [&](uint32_t i) {
                return box.may_suit(circle[i]);
              }))
            continue;
          for (uint32_t i = 0; i < box.size(); ++i) found.push_back(box[i]);
        }
      }
    }
    std::erase_if(found, [&](uint32_t rough) { return !suits_all(view_of(circle), rough); });
    std::ranges::sort(found);
    std::vector<uint32_t> expected;
    for (uint32_t rough = 0; rough < 1 << kRoughBits; ++rough) {
      if (suits_all(view_of(circle), rough)) expected.push_back(rough);
    }
    REQUIRE(found == expected);
    suited += expected.size();
  }
  CHECK(suited > 10'000);
}

TEST_CASE("the solver declines what it cannot do, and says why") {
  const Subject subject("solver-cpu");
  const auto plan = [&](const Stencil& stencil) {
    return subject.plan(all_seeds({0, 0, 1, 1}, stencil));
  };
  CHECK_THROWS_WITH(plan(ring(1, 64, 40)), has("more than 400 exact patterns"));
  CHECK_THROWS_WITH(plan(pattern("../..")), has("slime cell"));
  CHECK_THROWS_WITH(plan(pattern("2x1")), has("too many seeds to list"));

  Query counting = all_seeds({0, 0, 1, 1}, pattern("#."));
  counting.count_only = true;
  CHECK_THROWS_WITH(subject.plan(counting), has("too few slime cells"));
}

TEST_CASE("the solver plans less work for fewer seeds, and for shared classes") {
  const Subject subject("solver-cpu");
  const Stencil square = pattern("4x4");
  const Region region = around(0, 0, 2048);
  const double seconds = subject.plan(all_seeds(region, square)).seconds;
  CHECK(subject.plan(over({{0, 1 << 20}}, region, square)).seconds < seconds / 4);
  CHECK(subject.plan(all_seeds(world(square), square)).seconds / area(world(square)) <
        seconds / area(region));
}

TEST_CASE("the CUDA solver's plan counts the listing of roots, even for one seed", "[cuda]") {
  const Subject subject("solver-cuda");
  const auto planned = [&](const char* rows, int64_t side) {
    return subject.plan(query(12345, {0, 0, side, side}, pattern(rows))).seconds;
  };
  // Each has about 1.5e9 roots, and takes an H100 from 0.3 s to 0.5 s.
  for (const double seconds : {planned("#", 100), planned("2x2", 300), planned("3x3", 1500)}) {
    CHECK(seconds > 0.2);
    CHECK(seconds < 0.8);
  }
}

TEST_CASE("the CUDA solver finds the known seeds", "[cuda][little-memory]") {
  check_known_answers("solver-cuda", {});
  check_known_answers("solver-cuda", {{"share", "lead"}});
  check_known_answers("solver-cuda", {{"share", "cross"}});

  Subject cramped("solver-cuda", {{"buffer", "4"}});  // too small for the hits
  CHECK(cramped.hits(all_seeds({51069, 419124, 1, 1}, pattern("5x5"))).size() == 24);
}

TEST_CASE("the CUDA solver loses nothing when its list of roots is full", "[cuda]") {
  Subject roomy("solver-cuda");
  Subject cramped("solver-cuda", {{"buffer", "4"}});
  const Query many_roots = all_seeds({-20, 9, 40, 40}, pattern("3x3"));
  CHECK(count(cramped, many_roots) == count(roomy, many_roots));

  const Query crowded = query(7, {0, 0, 60'000, 5}, pattern("#"));  // a low state overflows it
  const auto first_part = [&](Subject& subject) {
    Query counted = crowded;
    counted.count_only = true;
    return subject.scan_parts(counted, {0}).count;
  };
  CHECK(first_part(cramped) == first_part(roomy));
}

TEST_CASE("the CUDA solver finds the same seeds in the shapes for smaller cards", "[cuda]") {
  const Query row = all_seeds({-1'874'999, 419124, 3'749'994, 1}, pattern("4x5"));
  const std::vector<Hit> expected = Subject("solver-cuda").hits(row);
  for (const char* kilobytes : {"100", "64"}) {
    for (const char* share : {"roots", "lead"}) {
      CAPTURE(kilobytes, share);
      const OptionValues options{{"shared-kb", kilobytes}, {"share", share}};
      Subject subject("solver-cuda", options);
      REQUIRE(std::ranges::count(subject.info().options, "shared-kb", &Option::name) == 1);
      CHECK(difference(subject.hits(row), expected) == kNone);
      check_known_answers("solver-cuda", options);
    }
  }
}

TEST_CASE("the CUDA solver equals brute force", "[cuda]") {
  check_against_brute_force("cuda");
}

TEST_CASE("the CUDA solver follows the redraw of any cell", "[cuda]") {
  check_redrawn_cells("solver-cuda");
  check_two_gained_cells("solver-cuda");
}

TEST_CASE("the CUDA solver recovers a seed from chunks far apart", "[cuda]") {
  check_recovery("solver-cuda");
}

TEST_CASE("the CUDA solver counts what it would list, and every slime state", "[cuda]") {
  check_counts("solver-cuda");
  const uint64_t first_draws = (uint64_t{kFirstRedrawn} / 10 + 1) << 17;
  Subject subject("solver-cuda");
  CHECK(count(subject, all_seeds({7, -9, 1, 1}, pattern("#"))) == first_draws + 91'744 - 117'968);
}

TEST_CASE("the CUDA solver finds the same seeds when a class shares its work", "[cuda]") {
  check_sharing("solver-cuda");

  const Query row = all_seeds({-1'874'999, 419124, 3'749'994, 1}, pattern("4x5"));
  const std::vector<Hit> apart = Subject("solver-cuda", {{"share", "roots"}}).hits(row);
  CHECK(apart.size() > 48);
  CHECK(difference(Subject("solver-cuda", {{"share", "lead"}}).hits(row), apart) == kNone);

  CHECK(difference(Subject("solver-cuda", {{"share", "cross"}}).hits(row), apart) == kNone);

  // Many roots share an arm here, and the small buffer cuts them into many batches.
  for (const char* drawn : {"4x4", "5x3", "###/###/###/###/###/?#?/#?."}) {
    const Query band = all_seeds({50'900, 419'122, 200, 4}, pattern(drawn));
    const std::vector<Hit> by_roots = Subject("solver-cuda", {{"share", "roots"}}).hits(band);
    CAPTURE(drawn);
    CHECK_FALSE(by_roots.empty());
    CHECK(difference(Subject("solver-cuda", {{"share", "cross"}, {"buffer", "16384"}}).hits(band),
                     by_roots) == kNone);
  }
}

TEST_CASE("the CUDA solver finds a gained cell in a long row, at any repeat", "[cuda]") {
  for (const char* share : {"lead", "cross"}) {
    Subject subject("solver-cuda", {{"share", share}, {"bits", "35"}});
    const int64_t seed = 268691449327978;
    CHECK(has_seed(
        subject.hits(over({{seed, seed}}, {385045 - 600'000, -320008, 700'000, 1}, pattern("4x3"))),
        seed));
  }
}

}  // namespace slimelab::test
