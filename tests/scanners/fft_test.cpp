// What only the fft scanner has: its options, its limits and its guard against rounding.
#include "fft/fft.hpp"

#include <limits>

#include "reference/reference.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test {
namespace {

/// A pattern, a mask and a weighted stencil of different sizes, in five worlds.
Query mixed_query() {
  const Stencil weighted{3, 7, {{0, 0, 256}, {2, 1, -100}, {1, 6, 37}, {2, 6, 3}}, 257};
  return {Seeds({{-2, 1}, {77, 77}}),
          {-150, 40, 301, 173},
          {pattern("##/#."), ring(1, 16, 11), weighted}};
}

/// The largest scores that a query can have.
Query heaviest_query() {
  Stencil heavy = pattern("64x64");
  for (Cell& cell : heavy.cells) cell.weight = 256;
  heavy.threshold = 256 * 440;
  return query(3, {0, 0, 150, 150}, heavy);
}

void check_tiles_and_precisions(const std::string& plugin) {
  const Query asked = mixed_query();
  const std::vector<Hit> expected = reference::hits(asked);
  REQUIRE(expected.size() > 1000);
  for (const std::string precision : {"single", "double"}) {
    for (const std::string tile : {"16", "64", "256", "8192"}) {
      CAPTURE(precision, tile);
      const Scanned found = Subject(plugin, {{"tile", tile}, {"precision", precision}}).scan(asked);
      CHECK(difference(found.hits, expected) == kNone);
      CHECK(found.figures.at("rounding_error") > 0);
      CHECK(found.figures.at("rounding_error") < (precision == "single" ? 1e-3 : 1e-11));
    }
  }
}

void check_smallest_tiles(const std::string& plugin) {
  for (const auto& [tile, drawn] : {std::pair{"1", "#"}, {"2", "#./.?"}, {"4", "#??./?.?."}}) {
    CAPTURE(tile, drawn);
    const Query asked = query(9, {-20, -20, 41, 37}, pattern(drawn));
    CHECK(difference(Subject(plugin, {{"tile", tile}}).hits(asked), reference::hits(asked)) ==
          kNone);
  }
}

void check_heaviest(const std::string& plugin) {
  const Query asked = heaviest_query();
  const std::vector<Hit> expected = reference::hits(asked);
  REQUIRE(!expected.empty());
  CHECK(difference(Subject(plugin).hits(asked), expected) == kNone);
  CHECK(difference(Subject(plugin, {{"precision", "double"}}).hits(asked), expected) == kNone);
}

Plan plan_with_tile(const std::string& tile, const Query& asked) {
  return Subject("fft-cpu", {{"tile", tile}}).plan(asked);
}

}  // namespace

TEST_CASE("fft on the CPU gives the same hits with every tile and precision") {
  check_tiles_and_precisions("fft-cpu");
  check_smallest_tiles("fft-cpu");
  check_heaviest("fft-cpu");
}

TEST_CASE("fft on the GPU gives the same hits with every tile and precision", "[cuda]") {
  check_tiles_and_precisions("fft-cuda");
  check_smallest_tiles("fft-cuda");
  check_heaviest("fft-cuda");
}

TEST_CASE("fft names the cause and the remedy for a bad tile") {
  const auto [tile, words] = GENERATE(
      table<std::string, std::string>({{"1000", "tile 1000 is not a power of two: use"},
                                       {"0", "not a power of two"},
                                       {"-8", "not a power of two"},
                                       {"16384", "too large: use 8192 or less"},
                                       {"4", "smaller than the 5x3 pattern: use 8 or more"}}));
  const Query asked = query(0, around(0, 0, 10), pattern("5x3"));
  CHECK_THROWS_AS(plan_with_tile(tile, asked), BadOption);
  CHECK_THROWS_WITH(plan_with_tile(tile, asked), has(words));
}

TEST_CASE("fft declines a stencil that is too wide, and stencils that need too much memory") {
  CHECK_THROWS_AS(plan_with_tile("2048", query(0, around(0, 0, 10), pattern("65x1"))), Declined);

  const Query many{Seeds(0), around(0, 0, 10'000), std::vector(8, pattern("5x5"))};
  CHECK_THROWS_AS(plan_with_tile("8192", many), Declined);
  CHECK_THROWS_WITH(plan_with_tile("8192", many), has("2048 MiB: use a smaller tile"));
  CHECK(plan_with_tile("4096", many).parts == 25);
}

TEST_CASE("fft counts the work area of its transforms within its limit") {
  const auto plan = [](size_t stencils, const char* precision, bool has_work_area) {
    const Query many{Seeds(0), around(0, 0, 10'000), std::vector(stencils, pattern("5x5"))};
    const Options options{{{"tile", "8192"}, {"precision", precision}}};
    fft::lay_out(many, options, {{1e-9, 1000, 1.7, 1e-9, 1e-9, 1e-9, 0.1, 0}, 0, has_work_area});
  };
  CHECK_NOTHROW(plan(5, "single", false));
  CHECK_THROWS_AS(plan(5, "single", true), Declined);
  CHECK_NOTHROW(plan(4, "single", true));
  CHECK_NOTHROW(plan(1, "double", true));
}

TEST_CASE("fft fits its tile to a small region, and to dense hits") {
  const auto shape = [](const Query& asked) {
    const Options options{{{"tile", "2048"}, {"precision", "single"}}};
    return fft::lay_out(asked, options, {{1e-9, 1000, 1.7, 1e-9, 1e-9, 1e-9, 0.1, 0}, 0}).shape;
  };
  CHECK((shape(query(0, {0, 0, 9000, 9000}, pattern("5x5"))) == fft::Shape{2048, 2048}));
  CHECK((shape(query(0, {0, 0, 124, 125}, pattern("5x5"))) == fft::Shape{128, 256}));
  CHECK((shape(query(0, {0, 0, 9000, 1}, pattern("5x5"))) == fft::Shape{2048, 8}));
  CHECK((shape(query(0, {0, 0, 9000, 9000}, pattern("."))) == fft::Shape{2048, 1024}));
}

TEST_CASE("fft shares spectra between instances only for the same stencils") {
  const Query first = query(5, around(0, 0, 50), pattern("##/#."));
  const Query second = query(5, around(0, 0, 50), pattern("##/.#"));
  Subject one("fft-cpu");
  Subject other("fft-cpu");
  CHECK(difference(one.hits(first), reference::hits(first)) == kNone);
  CHECK(difference(other.hits(second), reference::hits(second)) == kNone);
  CHECK(difference(one.hits(second), reference::hits(second)) == kNone);
}

TEST_CASE("a rounding error above 0.1 fails with the remedy") {
  CHECK(fft::rounding_error(-3.125F) == 0.125F);
  CHECK(fft::rounding_error(std::numeric_limits<double>::quiet_NaN()) == 0.5F);
  CHECK_NOTHROW(fft::check_rounding(0.1));
  CHECK_THROWS_WITH(fft::check_rounding(0.125), has("set the option precision to double"));
}

}  // namespace slimelab::test
