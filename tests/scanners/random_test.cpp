// Every scanner against the reference, on seeded random queries, and against direct on large ones.
#include <cmath>
#include <numeric>

#include "check/topics.hpp"
#include "reference/reference.hpp"
#include "scanners/scanners.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test {
namespace {

constexpr uint64_t kQueries = 400;

struct Trial : check::Trial {
  std::vector<Hit> expected;
};

/// The queries for a scanner with these features. The reference answers each once.
const std::vector<Trial>& trials(uint64_t features) {
  static std::map<uint64_t, std::vector<Trial>> known;
  std::vector<Trial>& list = known[features];
  while (list.size() < kQueries) {
    const check::Trial made = check::random_query(list.size(), features);
    list.push_back({made, reference::hits(made.raised())});
  }
  return list;
}

/// Runs the parts from last to first, as the contract allows any order.
void check_trial(Subject& subject, const Trial& trial) {
  INFO(check::trial_text(trial));
  std::vector<uint64_t> parts(subject.plan(trial.query).parts);
  std::iota(parts.rbegin(), parts.rend(), 0);
  const Scanned found = subject.scan_parts(trial.query, parts, trial.raise);
  if (!trial.query.count_only) REQUIRE(difference(found.hits, trial.expected) == kNone);
  REQUIRE(found.count == trial.expected.size());
}

/// How many of the queries a scanner must answer. It is asked all that it does not decline, unless
/// there is a limit on the seconds that its plan may name.
struct Quota {
  uint64_t least;
  double seconds = INFINITY;
};

/// Only the solver needs a limit, as some of the queries would take it minutes.
Quota quota_of(const std::string& scanner, const std::string& device) {
  const Quota solver = device == "cpu" ? Quota{25, 0.05} : Quota{130, 0.3};
  const std::map<std::string, Quota> quotas = {
      {"direct", {kQueries}}, {"tiled", {237}},   {"fft", {383}},    {"probe", {185}},
      {"sieve", {173}},       {"density", {388}}, {"solver", solver}};
  return quotas.at(scanner);
}

bool takes_within(const Subject& subject, const Query& asked, double seconds) {
  try {
    return subject.plan(asked).seconds <= seconds;
  } catch (const Declined&) {
    return false;
  }
}

void check_scanner(const std::string& scanner, const std::string& device) {
  if (is_left_out(scanner)) return;
  CAPTURE(scanner);
  Subject subject(plugin_name(scanner, device));
  const Quota quota = quota_of(scanner, device);
  uint64_t answered = 0;
  for (const Trial& trial : trials(subject.info().features)) {
    if (!takes_within(subject, trial.query, quota.seconds)) continue;
    check_trial(subject, trial);
    ++answered;
  }
  CHECK(answered >= quota.least);
}

struct LargeQuery {
  Required required;  ///< to agree with direct
  Query query;
};

/// Queries of about `anchors` anchors, too many for the reference, that span tiles and parts.
std::vector<LargeQuery> large_queries(int64_t anchors) {
  const auto side = static_cast<int64_t>(std::sqrt(anchors));
  const auto with_seeds = [](int64_t count, Region region) {
    return Query{Seeds({{-count / 2, -1}, {7, count / 2}}), region, {pattern("##/#./?#")}};
  };
  const Scanners weighted = {"fft", "density"};
  const Scanners exact = {"tiled", "fft", "probe", "sieve", "density"};
  const Scanners with_solver = {"tiled", "fft", "probe", "sieve", "density", "solver"};
  return {
      {{.cpu = exact, .cuda = exact},
       query(11, {-side / 3, 1'000'003, side + 1, side - 2}, pattern("#?#/.##"))},
      {{.cpu = weighted, .cuda = weighted},
       query(12, {77, -side / 2, side, side}, ring(1, 16, 14))},
      {{.cpu = exact, .cuda = exact}, query(13, {-anchors / 8, 5, anchors / 4, 1}, pattern("2x2"))},
      {{.cpu = exact, .cuda = exact}, query(14, {5, -anchors / 8, 1, anchors / 4}, pattern("2x2"))},
      {{.cpu = with_solver, .cuda = with_solver}, with_seeds(anchors / 16, {3, -4, 1, 1})},
      {{.cpu = exact, .cuda = with_solver}, with_seeds(anchors / 1000, {-20, 9, 21, 35})}};
}

void check_against_direct(const std::string& device, int64_t anchors) {
  Subject direct(plugin_name("direct", device));
  for (LargeQuery& large : large_queries(anchors)) {
    Query& asked = large.query;
    CAPTURE(asked.seeds.size(), asked.region.width, asked.region.height);
    const std::vector<Hit> expected = direct.hits(asked);
    REQUIRE(!expected.empty());
    for (const std::string& scanner : large.required.on(device)) {
      if (is_left_out(scanner)) continue;
      CAPTURE(scanner);
      Subject subject(plugin_name(scanner, device));
      asked.count_only = false;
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
    INFO(check::trial_text(trial));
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
  for (const std::string& scanner : kAllScanners) {
    if (scanner == "direct" || scanner == "fft") {  // they have no Highway code
      check_scanner(scanner, "cpu");
      continue;
    }
    for_each_vector_target([&](const std::string& target) {
      INFO(target);
      check_scanner(scanner, "cpu");
    });
  }
}

TEST_CASE("this CPU can run every vector target that is built") {
  const std::string missing = missing_vector_targets();
  if (!missing.empty()) return skip("no test can run the code for " + missing);
  std::string tried;
  for_each_vector_target([&](const std::string& target) { tried += target + ' '; });
#ifdef __x86_64__
  CHECK_THAT(tried, has("AVX3_DL ") && has("AVX2 "));
#elif defined(__aarch64__)
  CHECK_THAT(tried, has("NEON"));
#endif
  CHECK(!tried.empty());
}

TEST_CASE("CUDA scanners agree with the reference", "[cuda]") {
  for (const std::string& scanner : kAllScanners) check_scanner(scanner, "cuda");
}

TEST_CASE("CPU scanners agree with direct on large queries") {
  check_against_direct("cpu", 2'500'000);
}

TEST_CASE("CUDA scanners agree with direct on large queries", "[cuda]") {
  check_against_direct("cuda", 300'000'000);
}

}  // namespace slimelab::test
