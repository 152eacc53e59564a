// Every scanner against the reference, on seeded random queries, and against direct on large ones.
#include <cmath>
#include <numeric>

#include "check/random_queries.hpp"
#include "query/reference.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test {
namespace {

constexpr uint64_t kQueries = 400;

struct Trial : check::RandomQuery {
  std::vector<Hit> expected;
};

/// The queries for a scanner with these features. The reference answers each once.
const std::vector<Trial>& trials(uint64_t features) {
  static std::map<uint64_t, std::vector<Trial>> known;
  std::vector<Trial>& list = known[features];
  while (list.size() < kQueries) {
    const check::RandomQuery made = check::random_query(list.size(), features);
    list.push_back({made, reference::hits(made.raised())});
  }
  return list;
}

/// Runs the parts from last to first, as the contract allows any order.
void check_trial(Subject& subject, const Trial& trial) {
  INFO(trial.summary);
  std::vector<uint64_t> parts(subject.plan(trial.query).parts);
  std::iota(parts.rbegin(), parts.rend(), 0);
  const Scanned found = subject.scan_parts(trial.query, parts, trial.raise);
  if (!trial.query.count_only) REQUIRE(difference(found.hits, trial.expected) == kNone);
  REQUIRE(found.count == trial.expected.size());
}

/// Checks every query that the scanner expects to answer in `seconds`.
void check_scanner(const std::string& plugin, double seconds) {
  INFO(plugin);
  Subject subject(plugin);
  uint64_t taken = 0;
  for (const Trial& trial : trials(subject.info().features)) {
    if (!within_reach(subject, trial.query, seconds)) continue;
    check_trial(subject, trial);
    ++taken;
  }
  const std::map<std::string, uint64_t> least = {
      {"direct", kQueries}, {"tiled", kQueries / 2}, {"fft", kQueries * 3 / 4}};
  const auto own = least.find(subject.info().name);
  CHECK(taken >= (own != least.end() ? own->second : kQueries / 25));
}

/// Queries of about `anchors` anchors, too many for the reference, that span tiles and parts.
std::vector<Query> large_queries(int64_t anchors) {
  const auto side = static_cast<int64_t>(std::sqrt(anchors));
  const auto with_seeds = [](int64_t count, Region region) {
    return Query{Seeds({{-count / 2, -1}, {7, count / 2}}), region, {pattern("##/#./?#")}};
  };
  return {query(11, {-side / 3, 1'000'003, side + 1, side - 2}, pattern("#?#/.##")),
          query(12, {77, -side / 2, side, side}, ring(1, 16, 14)),
          query(13, {-anchors / 8, 5, anchors / 4, 1}, pattern("2x2")),
          query(14, {5, -anchors / 8, 1, anchors / 4}, pattern("2x2")),
          with_seeds(anchors / 16, {3, -4, 1, 1}),
          with_seeds(anchors / 1000, {-20, 9, 21, 35})};
}

void check_against_direct(const std::string& device, int64_t anchors) {
  Subject direct("direct-" + device);
  for (Query& asked : large_queries(anchors)) {
    CAPTURE(asked.seeds.size(), asked.region.width, asked.region.height);
    const std::vector<Hit> expected = direct.hits(asked);
    REQUIRE(!expected.empty());
    for (const std::string& plugin : plugins_for(device)) {
      INFO(plugin);
      Subject subject(plugin);
      asked.count_only = false;
      if (!within_reach(subject, asked, 0.3)) continue;
      CHECK(difference(subject.hits(asked), expected) == kNone);
      asked.count_only = (subject.info().features & kCount) != 0;
      CHECK(subject.scan(asked).count == expected.size());
    }
  }
}

}  // namespace

TEST_CASE("the random queries keep the contract, and most have hits") {
  uint64_t with_hits = 0;
  for (const Trial& trial : trials(kCount | kManyStencils)) {
    INFO(trial.summary);
    const Region& region = trial.query.region;
    REQUIRE(std::min(region.x0, region.z0) >= INT32_MIN);
    const Query raised = trial.raised();
    for (const Stencil& stencil : raised.stencils) {
      REQUIRE(region.x0 + region.width + stencil.width - 2 <= INT32_MAX);
      REQUIRE(region.z0 + region.height + stencil.height - 2 <= INT32_MAX);
      REQUIRE(stencil.threshold <= stencil.highest_score());
      REQUIRE(stencil.cells.size() <= 4096);
    }
    with_hits += !trial.expected.empty();
  }
  CHECK(with_hits > kQueries * 3 / 4);
}

TEST_CASE("CPU scanners agree with the reference on every vector target") {
  for (const std::string& plugin : plugins_for("cpu")) {
    if (plugin == "direct-cpu" || plugin == "fft-cpu") {  // they have no Highway code
      check_scanner(plugin, 0.3);
      continue;
    }
    for_each_vector_target([&](const std::string& target) {
      INFO(target);
      check_scanner(plugin, 0.05);
    });
  }
}

TEST_CASE("CUDA scanners agree with the reference", "[cuda]") {
  for (const std::string& plugin : plugins_for("cuda")) check_scanner(plugin, 0.3);
}

TEST_CASE("CPU scanners agree with direct on large queries") {
  check_against_direct("cpu", 2'500'000);
}

TEST_CASE("CUDA scanners agree with direct on large queries", "[cuda]") {
  check_against_direct("cuda", 300'000'000);
}

}  // namespace slimelab::test
