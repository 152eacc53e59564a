// The sieve where it has repeats to work with, which the tests for all scanners cannot afford.
#include <random>
#include <set>

#include "reference/reference.hpp"
#include "sieve/repeats.hpp"
#include "sieve/visit.hpp"
#include "slimelab/redraw.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test {
namespace {

using sieve::kPeriod;
using Random = std::mt19937_64;

int64_t between(Random& random, int64_t least, int64_t most) {
  return least + static_cast<int64_t>(random() % static_cast<uint64_t>(most - least + 1));
}

/// At either end of int32, across zero, or anywhere.
int64_t random_start(Random& random, int64_t chunks) {
  const int64_t last = int64_t{INT32_MAX} + 1 - chunks;
  const int64_t starts[] = {INT32_MIN, last, -chunks / 3, between(random, INT32_MIN, last)};
  return starts[random() % 4];
}

/// A random pattern that the anchor (x, z) matches, with the given cell in it.
Stencil pattern_at(Random& random, int64_t seed, int64_t x, int64_t z, int32_t side, int64_t kept,
                   int64_t slime_cells) {
  Stencil stencil{side, side, {}};
  const double share = static_cast<double>(slime_cells) / (side * side);
  for (int32_t i = 0; i < side * side; ++i) {
    const bool slime = reference::is_slime(seed, x + i % side, z + i / side);
    if (i == kept ||
        std::bernoulli_distribution(std::min(1.0, slime ? 10 * share : share))(random)) {
      stencil.cells.push_back({i % side, i / side, slime ? 1 : -1});
    }
  }
  stencil.threshold = stencil.highest_score();
  return stencil;
}

/// A query with a hit at a random anchor. Two times in three, the redraw makes that hit.
Query planted_query(Random& random, int64_t width, int64_t height, int64_t least_cells) {
  while (true) {
    const auto side = static_cast<int32_t>(between(random, 2, random() % 4 == 0 ? 64 : 12));
    const Region region{random_start(random, width + side - 1),
                        random_start(random, height + side - 1), width, height};
    const int64_t x = region.x0 + between(random, 0, width - 1);
    const int64_t z = region.z0 + between(random, 0, height - 1);
    const int64_t cell = between(random, 0, side * side - 1);
    const auto& states = (random() % 2 == 0 ? RedrawTable::gained() : RedrawTable::lost()).states();
    const uint64_t state = random() % 3 == 0 ? random() : states[random() % states.size()];
    const auto seed =
        static_cast<int64_t>(state - chunk_state(0, x + cell % side, z + cell / side));
    const int64_t cells = least_cells + between(random, 0, random() % 5 == 0 ? 60 : 3);
    const Stencil stencil = pattern_at(random, seed, x, z, side, cell, cells);
    if (stencil.highest_score() >= least_cells) return query(seed, region, stencil);
  }
}

struct Pair {
  Subject sieve, probe;
  explicit Pair(const std::string& device) : sieve("sieve-" + device), probe("probe-" + device) {}

  std::vector<Hit> agreed_hits(const Query& asked) {
    const Region& region = asked.region;
    CAPTURE(asked.seeds[0], region.x0, region.z0, region.width, region.height,
            asked.stencil().width, asked.stencil().threshold);
    std::vector<Hit> hits = sieve.hits(asked);
    REQUIRE(difference(hits, probe.hits(asked)) == kNone);
    REQUIRE(!hits.empty());
    return hits;
  }

  /// Up to two sheets long, with few repeats or many.
  void check_thin_regions(Random& random, int trials) {
    for (int i = 0; i < trials; ++i) {
      const bool is_tall = i % 4 == 0;
      const int64_t length = between(random, kPeriod, (is_tall ? 34 : 60) * kPeriod);
      const int64_t breadth = between(random, 1, 3);
      Query asked = is_tall ? planted_query(random, breadth, length, 2)
                            : planted_query(random, length, breadth, 2);
      const size_t hits = agreed_hits(asked).size();
      asked.count_only = true;
      if (!is_tall) CHECK(sieve.scan(asked).count == hits);
    }
  }
};

/// Gives a planted pattern weights and wrong cells. Its anchor stays a hit, with little to spare.
Query loosened(Random& random, Query asked) {
  Stencil& stencil = asked.stencils[0];
  const int64_t slime = stencil.highest_score();
  const int64_t heaviest = random() % 2 == 0 ? 1 : 3;
  int64_t wrong = between(random, 1, std::min<int64_t>((slime - 1) / 4, 3));
  stencil.threshold = 0;
  for (Cell& cell : stencil.cells) {
    cell.weight *=
        static_cast<int32_t>(between(random, std::max<int64_t>(heaviest - 1, 1), heaviest));
    stencil.threshold += std::max(cell.weight, 0);
    if (cell.weight < 0 && wrong-- > 0) cell.weight = -cell.weight;
  }
  stencil.threshold = std::min(stencil.threshold, stencil.highest_score() - 1);
  return asked;
}

/// In regions with few repeats or many, and with a threshold that rises.
void check_thresholds(const std::string& device, Random& random, int trials) {
  Subject sieve("sieve-" + device);
  Subject density("density-" + device);
  for (int i = 0; i < trials; ++i) {
    const int64_t length = between(random, kPeriod, (i % 2 == 0 ? 40 : 8) * kPeriod);
    Query asked = loosened(random, i % 4 == 2 ? planted_query(random, 1, length, 7)
                                              : planted_query(random, length, 2, 7));
    CAPTURE(i, asked.seeds[0], asked.stencil().cells.size(), asked.stencil().threshold);
    const std::vector<Hit> expected = density.hits(asked);
    REQUIRE(!expected.empty());
    REQUIRE(difference(sieve.hits(asked), expected) == kNone);
    REQUIRE(difference(sieve.scan(asked, 1).hits, density.scan(asked, 1).hits) == kNone);
    asked.count_only = true;
    CHECK(sieve.scan(asked).count == expected.size());
  }
}

/// A known hit that only the redraw makes, in the far corner of a square of anchors.
struct Redrawn {
  Query asked;
  Hit hit;

  Redrawn(int64_t seed, const std::string& drawn, int32_t x, int32_t z, int64_t side)
      : asked(query(seed, {x - side + 100, z - side + 200, side, side}, pattern(drawn))),
        hit{seed, x, z, asked.stencil().threshold, 0} {}
};

std::vector<Redrawn> redrawn_answers(int64_t side) {
  return {{193065553238061, "3x3", 1644, 1991, side},
          {233874133088452, "3x3", 978518, 95845, side},
          {268691449327978, "4x3", 385045, -320008, side}};
}

/// One part of a world holds all repeats of its classes, so a few of those can be checked in full.
void check_repeats_in_both_directions(Subject& subject, Random& random, int32_t wrong_cells) {
  Stencil stencil = pattern(wrong_cells == 0 ? "##?/?#." : "###/##./##?");
  stencil.threshold -= wrong_cells;
  const Query asked = query(static_cast<int64_t>(random()), world(stencil), stencil);
  const std::vector<Hit> hits =
      subject.scan_parts(asked, {random() % subject.plan(asked).parts}).hits;
  REQUIRE(hits.size() > 1000);
  const Region& region = asked.region;
  for (int i = 0; i < 300; ++i) {
    const Hit& sample = hits[random() % hits.size()];
    int wrong = 0;
    for (int64_t z = region.z0 + (sample.z - region.z0) % kPeriod; z < region.z0 + region.height;
         z += kPeriod) {
      for (int64_t x = region.x0 + (sample.x - region.x0) % kPeriod; contains(region, x, z);
           x += kPeriod) {
        const Hit wanted{sample.seed, static_cast<int32_t>(x), static_cast<int32_t>(z), 0, 0};
        wrong += std::ranges::binary_search(hits, wanted, hit_before) !=
                 (reference::score(stencil, sample.seed, x, z) >= stencil.threshold);
      }
    }
    REQUIRE(wrong == 0);
  }
}

}  // namespace

TEST_CASE("a word holds the parities of 32 chunks") {
  const Salt salt = Salt::of(GENERATE(kDefaultSalt, 12345, -77));
  const sieve::ParityTable table(salt);
  Random random(1);
  for (int i = 0; i < 20'000; ++i) {
    const uint64_t row = random();
    const auto x = static_cast<uint32_t>(random());
    uint32_t expected = 0;
    for (uint32_t bit = 0; bit < 32; ++bit) {
      expected |= first_draw(row + x_term(x + bit * sieve::kStride), salt) % 2 << bit;
    }
    REQUIRE(sieve::Line(table, x).word(row, salt) == expected);
  }
}

TEST_CASE("the quick test finds the multiples of five in any repeat") {
  Random random(2);
  for (int i = 0; i < 20'000; ++i) {
    const auto seed = static_cast<int64_t>(random());
    auto x = static_cast<uint32_t>(random());
    auto z = static_cast<uint32_t>(random());
    const Salt salt = Salt::of(static_cast<int32_t>(random()));
    const sieve::Shared shared(seed, x, z, salt);
    x += random() * kPeriod;
    z += random() * kPeriod;
    const uint32_t h = sieve::column_term(x) + sieve::row_term(z) + shared.offset;
    REQUIRE((sieve::quick_value(h, shared) <= sieve::kQuickLimit) ==
            (first_draw(chunk_state(seed, x, z), salt) % 5 == 0));
  }
}

TEST_CASE("lanes that share a class find what the exact test of every repeat finds") {
  struct Anchors {
    std::multiset<std::pair<int32_t, int32_t>> all;
    void hit(int64_t /*seed*/, int32_t x, int32_t z, int32_t /*score*/) { all.emplace(x, z); }
  };
  Random random(8);
  size_t hits = 0;
  for (const char* text : {"#", "##", "#./?#", "##/#?", "2x2", "###/##?"}) {
    const Stencil stencil = pattern(text);
    const sieve::Pattern sorted(stencil);
    const std::vector<Cell> cells = slime_cells_first(stencil);
    const Matcher matcher{view_of(cells), stencil.threshold};
    for (int i = 0; i < 500; ++i) {
      const sieve::Class found{.seed = static_cast<int64_t>(random()),
                               .x = static_cast<uint32_t>(between(random, -2'000'000, 0)),
                               .z = static_cast<uint32_t>(between(random, -2'000'000, 0)),
                               .columns = static_cast<uint32_t>(between(random, 1, 30)),
                               .rows = static_cast<uint32_t>(between(random, 1, 30)),
                               .parity = static_cast<uint32_t>(random() % 2)};
      Anchors expected;
      Anchors shared;
      found.verify_all(matcher, expected);
      const uint32_t lanes = 2U << random() % 5;
      for (uint32_t lane = 0; lane < lanes; ++lane) {
        sieve::Share(found, lane, lanes).visit(sorted, matcher, shared);
      }
      REQUIRE(shared.all == expected.all);
      hits += expected.all.size();
    }
  }
  CHECK(hits > 1000);
}

TEST_CASE("the sieve declines what it cannot filter") {
  const Subject subject("sieve-cpu");
  Stencil loose = pattern("3x3");
  loose.threshold = 4;
  for (const Stencil& stencil : {loose, pattern("../.?"), pattern("65x1")}) {
    CHECK_THROWS_AS(subject.plan(query(0, around(0, 0, 9), stencil)), Declined);
  }
}

TEST_CASE("the sieve finds the listed 3x3s of a band on the CPU") {
  const Region band{-1'000'000, 480'000, 2'000'001, 15'000};
  std::vector<Hit> expected;
  for (const auto& row : answer_rows("3x3-seed413563856-radius1000000.csv")) {
    if (!contains(band, row[0], row[1])) continue;
    expected.push_back(
        {413563856, static_cast<int32_t>(row[0]), static_cast<int32_t>(row[1]), 9, 0});
  }
  std::ranges::sort(expected, hit_before);
  REQUIRE(expected.size() > 20);
  CHECK(difference(Subject("sieve-cpu").hits(query(413563856, band, pattern("3x3"))), expected) ==
        kNone);
}

TEST_CASE("redrawn hits are found once in a far repeat on the CPU", "[slow]") {
  Pair pair("cpu");
  for (const auto& [asked, hit] : redrawn_answers(kPeriod + 1000)) {
    const bool probe_is_quick = hit.score > 9;
    const std::vector<Hit> hits = probe_is_quick ? pair.agreed_hits(asked) : pair.sieve.hits(asked);
    CHECK(std::ranges::count(hits, hit) == 1);
  }
}

TEST_CASE("the sieve visits repeats rightly on every vector target", "[slow]") {
  Random random(3);
  for_each_vector_target([&](const std::string& target) {
    INFO(target);
    Pair pair("cpu");
    pair.check_thin_regions(random, 4);
    for (const int32_t wrong : {0, 2}) check_repeats_in_both_directions(pair.sieve, random, wrong);
  });
}

TEST_CASE("the sieve agrees with density on thresholds, on every vector target", "[slow]") {
  Random random(5);
  for_each_vector_target([&](const std::string& target) {
    INFO(target);
    check_thresholds("cpu", random, 4);
  });
}

TEST_CASE("the sieve agrees with density on thresholds on the GPU", "[cuda]") {
  Random random(6);
  check_thresholds("cuda", random, 40);
  for (const auto& [drawn, threshold] : {std::pair("4x4", 14), std::pair("5x5", 17)}) {
    Query asked = query(kSeedOf5x5, around(0, 300'000, 500'000), pattern(drawn));
    asked.stencils[0].threshold = threshold;
    const std::vector<Hit> expected = Subject("density-cuda").hits(asked);
    CHECK(expected.size() > 5);
    CHECK(difference(Subject("sieve-cuda").hits(asked), expected) == kNone);
  }
}

TEST_CASE("sieve and probe agree on redrawn hits in far repeats on the GPU", "[cuda]") {
  Pair pair("cuda");
  for (const int64_t side : {kPeriod + 1000, 5 * kPeriod}) {
    for (const auto& [asked, hit] : redrawn_answers(side)) {
      CHECK(std::ranges::count(pair.agreed_hits(asked), hit) == 1);
    }
  }
}

TEST_CASE("the sieve visits repeats rightly on the GPU", "[cuda]") {
  Random random(4);
  Pair pair("cuda");
  pair.check_thin_regions(random, 40);
  for (const int32_t wrong : {0, 2}) check_repeats_in_both_directions(pair.sieve, random, wrong);
  for (int i = 0; i < 8; ++i) {
    const int64_t width = between(random, kPeriod, 6 * kPeriod);
    pair.agreed_hits(planted_query(random, width, between(random, kPeriod, 6 * kPeriod), 7));
  }
}

}  // namespace slimelab::test
