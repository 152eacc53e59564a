// Cutting parts into launches: the pacer on cards that are made up, and the scanners' seams.
#include "slimelab/cuda/pacer.hpp"

#include "scanners/scanners.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test::pacer_test {
namespace {

using cuda::Pacer;

/// The seconds of each launch, on a card that is `slowdown` times slower than planned.
std::vector<double> launches(Pacer& pacer, const Pacer::Work& work, double slowdown) {
  std::vector<double> seconds;
  uint64_t done = 0;
  pacer.cut(work, [&](uint64_t first, uint64_t end) {
    REQUIRE((first == done && end > first));
    done = end;
    return seconds.emplace_back(2e-5 + slowdown * work.seconds * (end - first) / work.units);
  });
  REQUIRE(done == work.units);
  return seconds;
}

/// A part in short launches must give the hits that it gives in long ones.
void check_seams(const std::string& scanner, const Query& asked, OptionValues options = {}) {
  if (is_left_out(scanner)) return;
  CAPTURE(scanner, asked.region.width, asked.region.height, asked.seeds.size());
  options["launch-ms"] = "10000";
  const Scanned whole = Subject(scanner + "-cuda", options).scan_parts(asked, {0});
  options["launch-ms"] = "0.1";
  const Scanned cut = Subject(scanner + "-cuda", options).scan_parts(asked, {0});
  CHECK(whole.count > 0);
  CHECK(cut.launches > whole.launches);
  CHECK(cut.count == whole.count);
  CHECK(difference(cut.hits, whole.hits) == kNone);
}

Query seeds_in(int64_t seeds, const Region& region, const Stencil& stencil) {
  return {Seeds({{0, seeds - 1}}), region, {stencil}};
}

}  // namespace

TEST_CASE("launches last about 50 ms on any card, and the first is safe") {
  const double slowdown = GENERATE(0.5, 1.0, 7.0, 30.0);
  Pacer pacer;
  CHECK(launches(pacer, {100'000, 0.4}, slowdown).front() < 0.3);
  for (const double seconds : launches(pacer, {100'000, 0.4}, slowdown)) {
    CHECK(seconds > 0.03);
    CHECK(seconds < 0.076);
  }
}

TEST_CASE("a part that is short enough is one launch, even after tiny ones") {
  Pacer pacer;
  CHECK(launches(pacer, {1000, 0.005}, 1).size() == 1);
  launches(pacer, {1000, 0.06}, 1);
  for (int i = 0; i < 20; ++i) launches(pacer, {3, 1e-9}, 1);
  CHECK(launches(pacer, {1000, 0.06}, 1).size() == 1);
  CHECK(launches(pacer, {0, 0}, 1).empty());
  CHECK(launches(pacer, {9, 0}, 1).size() == 1);
}

TEST_CASE("a plan that was far too high does not make the next query's launches long") {
  const Options options{{{"launch-ms", "50"}}};
  const Query cheap = query(1, around(0, 0, 9), pattern("2x2"));
  Pacer pacer;
  pacer.prepare(cheap, options);
  launches(pacer, {1000, 1}, 0.01);
  pacer.prepare(cheap, options);
  CHECK(launches(pacer, {1000, 0.1}, 0.01).size() == 1);
  pacer.prepare(query(1, around(0, 0, 9), pattern("3x3")), options);
  CHECK(launches(pacer, {1000, 0.1}, 30).front() < 0.3);
  CHECK_THROWS_AS(pacer.prepare(cheap, {{{"launch-ms", "0"}}}), BadOption);
}

TEST_CASE("a launch is never less than the card runs at once") {
  Pacer pacer;
  CHECK(launches(pacer, {1000, 10, 300}, 1).size() == 4);
}

TEST_CASE("the slices of a piece hold each of its anchors once") {
  const Piece piece = GENERATE(Piece{5, 40, {-3, 7, 4, 6}}, Piece{5, 2, {-30, 7, 40, 6}},
                               Piece{5, 2, {-3, -70, 4, 60}});
  std::multiset<std::tuple<uint64_t, int64_t, int64_t>> anchors;
  const auto list = [&](const Piece& some) {
    const Region& r = some.region;
    for (int64_t i = 0; i < r.width * r.height * static_cast<int64_t>(some.seed_count); ++i) {
      anchors.emplace(some.first_seed + i / r.width / r.height, r.x0 + i % r.width,
                      r.z0 + i / r.width % r.height);
    }
    return 0.05;
  };
  list(piece);
  const auto expected = std::exchange(anchors, {});
  Pacer().cut(piece, 1e-4, list);
  CHECK(anchors == expected);
}

TEST_CASE("CUDA scanners lose no hit between launches", "[cuda]") {
  for (const std::string scanner : {"direct", "tiled", "probe", "sieve", "density"}) {
    check_seams(scanner, seeds_in(1, around(9, -9, 70'001), pattern("3x2")));
    check_seams(scanner, seeds_in(1, {-1'800'000, 5, 3'600'001, 3001}, pattern("3x2")));
    check_seams(scanner, seeds_in(200'001, around(9, -9, 100), pattern("3x2")));
  }
  check_seams("sieve", query(413563856, around(0, 0, 1'000'000), pattern("3x3")));
  check_seams("density", query(1, around(0, 0, 300'001), ring(1, 64, 44)));
  check_seams("density", query(1, around(0, 0, 300'001), ring(1, 64, 44)),
              {{"counting", "integer"}});
  check_seams("fft", seeds_in(3, around(9, -9, 3000), pattern("2x2")));

  Query dense = query(1, around(0, 0, 1500), ring(1, 900, 200));
  dense.count_only = true;
  check_seams("fft", dense);

  const int64_t all = int64_t{1} << 48;
  check_seams("solver", seeds_in(all, around(51069, 419124, 600), pattern("5x5")));
  check_seams("solver", seeds_in(all, {-1'874'999, 419124, 3'749'994, 1}, pattern("4x5")));
}

}  // namespace slimelab::test::pacer_test
