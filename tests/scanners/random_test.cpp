// Every scanner against the reference, on seeded random queries.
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
  if (!trial.query.count_only) REQUIRE(difference(found.hits, trial.expected) == "");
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
  if (least.contains(subject.info().name)) CHECK(taken >= least.at(subject.info().name));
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
  for_each_vector_target([](const std::string& target) {
    INFO(target);
    for (const std::string& plugin : plugins_for("cpu")) check_scanner(plugin, 0.05);
  });
}

TEST_CASE("CUDA scanners agree with the reference", "[cuda]") {
  for (const std::string& plugin : plugins_for("cuda")) check_scanner(plugin, 0.01);
}

}  // namespace slimelab::test
