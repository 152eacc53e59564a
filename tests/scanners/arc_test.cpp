#include <random>
#include <set>

#include "query/mask.hpp"
#include "query/score_odds.hpp"
#include "query/seeds.hpp"
#include "reference/reference.hpp"
#include "slimelab/chance.hpp"
#include "slimelab/comb/cpu_team.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test::arc_test {
namespace {

using comb::kRoots;

/// Light weights, heavy ones, or those of a pattern; of one sign or both; dense or far apart.
Stencil random_stencil(std::mt19937_64& random, size_t cells, double chance, bool is_sparse) {
  const uint64_t side = is_sparse ? 3000 : 2 + static_cast<uint64_t>(std::sqrt(2 * cells));
  const uint64_t heaviest = std::array{1, 1, 3, 256}[random() % 4];
  const uint64_t negative_in_four = std::array{0, 0, 1, 2, 4}[random() % 5];
  std::map<std::pair<int32_t, int32_t>, int32_t> weights;
  while (weights.size() < cells) {
    const auto size = static_cast<int32_t>(1 + random() % heaviest);
    const auto dz = static_cast<int32_t>(random() % side);
    weights[{dz, random() % side}] = random() % 4 < negative_in_four ? -size : size;
  }
  Stencil stencil{static_cast<int32_t>(side), static_cast<int32_t>(side), {}, 0};
  for (const auto& [at, weight] : weights) stencil.cells.push_back({at.second, at.first, weight});
  stencil.threshold = ScoreOdds(stencil).reached_with(chance);
  return stencil;
}

Region random_place(std::mt19937_64& random) {
  const auto coordinate = [&] { return static_cast<int64_t>(random() % 3'000'000) - 1'500'000; };
  return {coordinate(), coordinate(), 1, 1};
}

/// The parts that hold these combs of a query with one anchor, and one range of many seeds.
std::vector<uint64_t> parts_with(const Subject& subject, const Query& asked,
                                 const std::vector<int64_t>& seeds) {
  const uint64_t in_part = ceil_div<uint64_t>(kRoots, subject.plan(asked).parts);
  std::set<uint64_t> parts;
  for (const int64_t seed : seeds) parts.insert((seed - asked.seeds[0]) % kRoots / in_part);
  return {parts.begin(), parts.end()};
}

/// A CPU runs only the parts in which the listed seeds lie, as all of them take it minutes.
void check_known_rings(const std::string& device) {
  Subject subject("arc-" + device);
  for (const auto& [x, z, least] : {std::tuple(-65, 47, 58), std::tuple(-1706395, -575197, 57)}) {
    std::vector<Hit> expected;
    std::vector<int64_t> seeds;
    for (const auto& row :
         answer_rows("all-seeds-ring-at-" + std::to_string(x) + "_" + std::to_string(z) +
                     "-at-least-" + std::to_string(least) + ".csv")) {
      expected.push_back({row[0], x - 8, z - 8, static_cast<int32_t>(row[1]), 0});
      seeds.push_back(row[0]);
    }
    std::ranges::sort(expected, hit_before);
    const Query asked{Seeds({kAllSeeds}), {x - 8, z - 8, 1, 1}, {ring(1, 64, least)}};
    const Scanned found = device == "cpu"
                              ? subject.scan_parts(asked, parts_with(subject, asked, seeds))
                              : subject.scan(asked);
    CHECK(difference(found.hits, expected) == kNone);
  }
}

/// Each range starts and ends within a root, and crosses a multiple of 2^35.
void check_against_density(const std::string& device, std::initializer_list<int> lengths_in_bits,
                           size_t cells = 8) {
  std::mt19937_64 random(9 + cells);
  Subject subject("arc-" + device);
  Subject density("density-" + device);
  for (const int bits : lengths_in_bits) {
    const int64_t length =
        (int64_t{1} << bits) + static_cast<int64_t>(random() % (int64_t{1} << bits) / 4);
    const int64_t seam = (static_cast<int64_t>(random() % 20'000) - 10'000) << 35;
    const int64_t first = seam - static_cast<int64_t>(random() % length);
    const Stencil stencil = random_stencil(random, cells + random() % cells, 300.0 / length, false);
    Query asked{Seeds({{first, first + length}}), random_place(random), {stencil}};
    asked.count_only = expected_hits(asked) > 1e6;
    CAPTURE(bits, first, stencil.cells.size(), stencil.threshold);
    const Scanned found = subject.scan(asked);
    const Scanned expected = density.scan(asked);
    CHECK(found.count == expected.count);
    CHECK(difference(found.hits, expected.hits) == kNone);
  }
}

/// A pattern with one mismatch is itself, or itself with one cell turned.
void check_against_solver(const std::string& device) {
  std::mt19937_64 random(18);
  Subject subject("arc-" + device);
  Subject solver("solver-" + device);
  for (const int bits : {36, 39, 43, 46}) {
    Stencil stencil = pattern(bits < 43 ? "####/####/###." : "#####/#####/####.");
    const int64_t first = static_cast<int64_t>(random()) / 2;
    const Seeds seeds({{first, first + (int64_t{1} << bits) +
                                   static_cast<int64_t>(random() % (int64_t{1} << bits))}});
    const Region place = random_place(random);
    std::vector<Hit> expected = solver.hits({seeds, place, {stencil}});
    for (Cell& cell : stencil.cells) {
      cell.weight = -cell.weight;
      Stencil turned = stencil;
      turned.threshold = turned.highest_score();
      cell.weight = -cell.weight;
      for (Hit hit : solver.hits({seeds, place, {turned}})) {
        hit.score = stencil.threshold - 1;
        expected.push_back(hit);
      }
    }
    std::ranges::sort(expected, hit_before);
    --stencil.threshold;
    CAPTURE(bits, expected.size());
    CHECK(difference(subject.hits({seeds, place, {stencil}}), expected) == kNone);
    CHECK(difference(solver.hits({seeds, place, {stencil}}), expected) == kNone);
  }
}

/// The solver turns cells round, and arc sieves roots. Weights, a raise and a count agree too.
void check_mismatches(const std::string& device) {
  Subject subject("arc-" + device);
  Subject solver("solver-" + device);
  Query asked{
      Seeds({kAllSeeds}), {51068, 419124, 2, 1}, {pattern("#####/#####/#####/#####/####.")}};
  Stencil& stencil = asked.stencils[0];
  stencil.cells[7].weight = 2;
  stencil.threshold = stencil.highest_score() - 2;
  const std::vector<Hit> hits = subject.hits(asked);
  CHECK(std::ranges::count(hits, Hit{61692151016558, 51069, 419124, 24, 0}) == 1);
  CHECK(difference(solver.hits(asked), hits) == kNone);
  CHECK(difference(solver.scan(asked, 1).hits, subject.scan(asked, 1).hits) == kNone);
  asked.count_only = true;
  CHECK(solver.scan(asked).count == hits.size());
}

/// Enough seeds for the roots to be sieved and the steps counted, under salts of both signs.
void check_strict_patterns(const std::string& device, int64_t seeds) {
  std::mt19937_64 random(21);
  Subject subject("arc-" + device);
  Subject density("density-" + device);
  for (const int32_t salt : {kDefaultSalt, 12345, -77}) {
    const int64_t first = static_cast<int64_t>(random()) / 2;
    Query asked{Seeds({{first, first + seeds}}).under({salt}),
                random_place(random),
                {pattern("###/###/#.?")}};
    asked.region.width = 2;
    asked.stencils[0].threshold -= salt == 12345 ? 0 : 1;
    const std::vector<Hit> expected = density.hits(asked);
    CAPTURE(salt, expected.size());
    CHECK((salt == 12345 || !expected.empty()));
    CHECK(difference(subject.hits(asked), expected) == kNone);
  }
}

/// The threshold is the planted seed's score, so it is a hit only by the redraw.
void check_planted_redraws(const std::string& device) {
  std::mt19937_64 random(19);
  Subject subject("arc-" + device);
  Stencil stencil = pattern("##.##/#.###/###.#/.####/##.##/#.##./####./#.#.#");
  for (Cell& cell : stencil.cells) cell.weight *= static_cast<int32_t>(1 + random() % 2);
  const Region at = random_place(random);
  for (const Cell& cell : stencil.cells) {
    Hit planted{0, static_cast<int32_t>(at.x0), static_cast<int32_t>(at.z0), INT32_MIN, 0};
    for (const uint64_t state :
         (cell.weight > 0 ? RedrawTable::gained() : RedrawTable::lost()).states()) {
      const auto seed = static_cast<int64_t>(
          (state - chunk_state(0, at.x0 + cell.dx, at.z0 + cell.dz)) & kStateMask);
      const int32_t score = score_at(view_of(stencil.cells), seed, at.x0, at.z0);
      if (score > planted.score) std::tie(planted.seed, planted.score) = std::pair(seed, score);
    }
    stencil.threshold = planted.score;
    const Query asked{
        Seeds({{planted.seed - int64_t{700} * kRoots, planted.seed + int64_t{99} * kRoots}}),
        at,
        {stencil}};
    const std::vector<Hit> hits = subject.scan_parts(asked, {0}).hits;
    CAPTURE(cell.dx, cell.dz, cell.weight);
    CHECK(std::ranges::count(hits, planted) == 1);
    CHECK(std::ranges::adjacent_find(hits) == hits.end());
  }
}

struct Collector {
  int32_t least;
  std::vector<Hit> hits{};

  int32_t threshold() const { return least; }
  static void begin(uint64_t /*comb*/) {}
  void take(const comb::Comb& comb, uint32_t step, int32_t score) {
    hits.push_back({comb.seed(step), comb.x, comb.z, score, 0});
  }
};

}  // namespace

TEST_CASE("arc solves a comb as brute force does, however many middles and tops it has", "[slow]") {
  std::mt19937_64 random(16);
  size_t hits = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const uint32_t steps =
        std::array{17, 5000, 40'000, 140'000, 700'000, 9'000'000}[trial < 6 ? 5 : trial % 5] +
        random() % 999;
    const size_t cells = steps > 1e6
                             ? 1 + random() % 14
                             : std::array{5, 30, 200, 300}[random() % 4] + (trial == 11 ? 3000 : 0);
    const Stencil stencil = random_stencil(random, cells, 100.0 / steps, trial % 2 == 0);
    const Region at = random_place(random);
    const comb::Comb comb{static_cast<int64_t>(random()) / 2, steps, static_cast<int32_t>(at.x0),
                          static_cast<int32_t>(at.z0)};
    std::vector<int32_t> scores(steps);
    for (const Cell& cell : stencil.cells) {
      const uint64_t state = chunk_state(comb.first_seed, comb.x + cell.dx, comb.z + cell.dz);
      for (uint32_t step = 0; step < steps; ++step)
        scores[step] += cell.weight * is_slime(state + uint64_t{step} * kRoots);
    }
    // The best of this very comb are near the edge of each bound.
    Collector found{trial % 3 == 0 ? stencil.threshold : std::ranges::max(scores)};
    std::vector<Hit> expected;
    for (uint32_t step = 0; step < steps; ++step) {
      if (scores[step] >= found.least)
        expected.push_back({comb.seed(step), comb.x, comb.z, scores[step], 0});
    }
    const auto pieces = static_cast<uint16_t>(1 << trial % 4);
    const auto piece = [&](uint64_t index) {
      return comb::Comb{comb.first_seed, steps, comb.x, comb.z, static_cast<uint16_t>(index),
                        pieces};
    };
    comb::solve_on_cpu(stencil, {}, piece, pieces, found);
    std::ranges::sort(found.hits, hit_before);
    CAPTURE(trial, steps, cells, found.least);
    REQUIRE(difference(found.hits, expected) == kNone);
    hits += expected.size();
  }
  CHECK(hits > 1000);
}

TEST_CASE("arc finds the known seeds of a ring") {
  check_known_rings("cpu");
}

TEST_CASE("arc equals density and the solver over ranges that cut through every field", "[slow]") {
  check_against_density("cpu", {10, 17, 19, 23, 23});
  check_against_solver("cpu");
}

TEST_CASE("arc and the solver agree on mismatches") {
  check_mismatches("cpu");
}

TEST_CASE("arc sieves roots and counts steps as density finds them", "[slow]") {
  check_strict_patterns("cpu", 9'000'000);
}

TEST_CASE("arc follows the redraw of any cell, of either sign") {
  check_planted_redraws("cpu");
}

TEST_CASE("CUDA arc finds the known seeds of a ring", "[cuda]") {
  check_known_rings("cuda");
  const Query asked{Seeds({kAllSeeds}), {-8, -8, 1, 1}, {ring(1, 64, 50)}, true};
  const CountsByKey counts = Subject("arc-cuda").counts(asked, CountBy::kScore);
  CHECK(counts.rbegin()->first == 52);
  CHECK(counts.at(52) == 2584);
  CHECK(counts.at(50) + counts.at(51) + counts.at(52) == 50'834);
}

TEST_CASE("CUDA arc equals density and the solver over ranges that cut through every field",
          "[cuda]") {
  check_against_density("cuda", {10, 17, 19, 23, 26, 27, 28, 29, 30, 31, 32, 33});
  check_against_solver("cuda");
}

TEST_CASE("CUDA arc and the solver agree on mismatches, and arc with density", "[cuda]") {
  check_mismatches("cuda");
  check_strict_patterns("cuda", 2'000'000'000);
}

TEST_CASE("CUDA arc equals density for large stencils", "[cuda]") {
  check_against_density("cuda", {25, 25, 25}, 150);
  check_against_density("cuda", {23, 23}, 1200);
}

TEST_CASE("CUDA arc follows the redraw of any cell, of either sign", "[cuda]") {
  check_planted_redraws("cuda");
}

}  // namespace slimelab::test::arc_test
