// Counts by seed, stencil and score, against the scanner's own list of hits.
#include "scanners/scanners.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test::count_by_test {
namespace {

void check_counts(const std::string& device) {
  Stencil near_miss = pattern("3x2");
  near_miss.threshold = 3;
  const Seeds close({{-3, 40}});
  const Seeds far({{INT64_MIN, INT64_MIN + 2}, {5, 6}, {INT64_MAX, INT64_MAX}});
  size_t compared = 0;
  for (const std::string& scanner : kAllButSolver) {
    Subject subject(plugin_name(scanner, device));
    REQUIRE((subject.info().features & kCountBy) != 0);
    std::vector<Query> queries = {{close, around(0, 0, 150), {pattern("2x2")}},
                                  {far, around(-9, 70, 200), {pattern("##/#.")}}};
    if (scanner == "direct" || scanner == "fft" || scanner == "density") {
      queries.push_back({close, around(5, 5, 40), {near_miss}});
      queries.push_back({Seeds(7), around(0, 0, 200), {ring(1, 64, 0)}});
    }
    if (scanner == "fft") queries.push_back({far, around(0, 0, 90), {near_miss, pattern("2x1")}});
    for (Query& query : queries) {
      const std::vector<Hit> hits = subject.hits(query);
      query.count_only = true;
      for (const CountBy by : {CountBy::kSeed, CountBy::kStencil, CountBy::kScore}) {
        CountsByKey wanted;
        for (const Hit& hit : hits) ++wanted[count_key(by, hit)];
        INFO(scanner << " by " << count_by_text(by));
        CHECK(subject.counts(query, by) == wanted);
        compared += wanted.size();
      }
    }
  }
  CHECK(compared > 500);
}

}  // namespace

TEST_CASE("counts by keys are those of the listed hits") {
  check_counts("cpu");
}

TEST_CASE("counts by keys on CUDA are those of the listed hits", "[cuda]") {
  check_counts("cuda");
}

}  // namespace slimelab::test::count_by_test
