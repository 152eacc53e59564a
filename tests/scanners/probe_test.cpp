// What the tests for all scanners leave out. sieve_test.cpp compares probe with the sieve.
#include <random>

#include "probe/strategy.hpp"
#include "reference/reference.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test {
namespace {

probe::Strategy strategy_for(const Stencil& stencil) {
  return probe::Strategy(query(0, around(0, 0, 100'000), stencil));
}

Stencil random_blot(std::mt19937_64& random) {
  Stencil stencil{
      static_cast<int32_t>(2 + random() % 9), static_cast<int32_t>(2 + random() % 9), {{0, 0, 1}}};
  for (int32_t i = 1; i < stencil.width * stencil.height; ++i) {
    if (random() % 3 != 0) stencil.cells.push_back({i % stencil.width, i / stencil.width, 1});
  }
  stencil.threshold = stencil.highest_score();
  return stencil;
}

/// Seeds share vectors and warps, whatever the region's shape.
void check_many_seeds(Subject& subject) {
  const Seeds seeds({{-700, -3}, {5, 5}, {INT64_MAX - 300, INT64_MAX}});
  for (const Region& region : {Region{7, -9, 1, 1}, Region{-20, 3, 41, 2}, around(0, 0, 9)}) {
    for (const char* drawn : {"#", "##/#.", "?#?/#?#/?#?"}) {
      CAPTURE(region.width, drawn);
      const Query asked{seeds, region, {pattern(drawn)}};
      CHECK(difference(subject.hits(asked), reference::hits(asked)) == kNone);
    }
  }
}

void check_far_flung_cells(Subject& subject) {
  const Stencil stencil{
      2'000'000'001, 70'001, {{0, 0, 2}, {1, 0, 1}, {500, 9, -1}, {2'000'000'000, 70'000, 7}}, 10};
  const Query asked = query(3, around(-1'000'000'000, 0, 150), stencil);
  const std::vector<Hit> expected = reference::hits(asked);
  REQUIRE(expected.size() > 20);
  CHECK(difference(subject.hits(asked), expected) == kNone);
}

}  // namespace

TEST_CASE("a pattern that tiles the plane gets one probe for each copy") {
  CHECK(strategy_for(pattern("#")).lattice.size() == 1);
  CHECK(strategy_for(pattern("5x5")).lattice.size() == 25);
  CHECK(strategy_for(pattern("5x5")).lattice.phases() == 1);
  CHECK(strategy_for(pattern("?#?/###/?#?")).lattice.size() == 5);
  CHECK(strategy_for(pattern("64x64")).lattice.size() == probe::kMostCandidates);
}

TEST_CASE("each anchor is the candidate of exactly one probe") {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const probe::Strategy strategy = strategy_for(random_blot(random));
    const Region region{-7, 4, static_cast<int64_t>(1 + random() % 40),
                        static_cast<int64_t>(1 + random() % 40)};
    const probe::Grid grid = strategy.grid(region);
    std::vector<int> visits(region.width * region.height);
    for (uint32_t i = 0; i < grid.phases * grid.columns * grid.rows; ++i) {
      const uint32_t phase = i % grid.phases;
      for (const Cell& cell : strategy.candidates) {
        const auto x =
            static_cast<int32_t>(grid.x(phase, i / grid.phases % grid.columns) - cell.dx);
        const auto z =
            static_cast<int32_t>(grid.z(phase, i / grid.phases / grid.columns) - cell.dz);
        if (contains(region, x, z)) ++visits[(z - region.z0) * region.width + x - region.x0];
      }
    }
    REQUIRE(visits == std::vector<int>(visits.size(), 1));
  }
}

TEST_CASE("probe declines what it cannot filter") {
  const Subject subject("probe-cpu");
  Stencil inexact = pattern("3x3");
  --inexact.threshold;
  CHECK_THROWS_AS(subject.plan(query(0, around(0, 0, 9), inexact)), Declined);
  CHECK_THROWS_AS(subject.plan(query(0, around(0, 0, 9), pattern("../.?"))), Declined);
}

TEST_CASE("probe takes many seeds and far-flung cells on the CPU") {
  Subject subject("probe-cpu");
  check_many_seeds(subject);
  check_far_flung_cells(subject);
}

TEST_CASE("probe takes many seeds and far-flung cells on the GPU", "[cuda]") {
  Subject subject("probe-cuda");
  check_many_seeds(subject);
  check_far_flung_cells(subject);
}

TEST_CASE("probe finds every 3x3 within a million chunks", "[cuda]") {
  std::vector<Hit> expected;
  for (const auto& row : answer_rows("3x3-seed413563856-radius1000000.csv")) {
    expected.push_back(
        {413563856, static_cast<int32_t>(row[0]), static_cast<int32_t>(row[1]), 9, 0});
  }
  std::ranges::sort(expected, hit_before);
  const Query asked = query(413563856, around(0, 0, 1'000'000), pattern("3x3"));
  CHECK(difference(Subject("probe-cuda").hits(asked), expected) == kNone);
}

}  // namespace slimelab::test
