// What scanners and the search for the best sites do to leave out the positions that cannot rank.
#include <cmath>

#include "query/mask.hpp"
#include "reference/reference.hpp"
#include "slimelab/refinements.hpp"
#include "support/catch.hpp"
#include "support/fakes.hpp"
#include "support/plugins.hpp"

namespace slimelab::test::farms_test {
namespace {

/// A ring's bound with its refinements.
Query refined_query(const Seeds& seeds, Region region, int outer, int32_t threshold) {
  const Mask mask = block_mask({.outer = outer});
  Stencil bound = mask.bound(1);
  bound.threshold = threshold;
  bound.refinements = mask.refinements(bound);
  return {seeds, region, {bound}};
}

/// Without the hint a scanner finds all hits. With it, it keeps the wanted ones and few others.
void check_refinements(Subject& subject, const Query& asked) {
  Query plain = asked;
  plain.stencils[0].refinements.clear();
  const std::vector<Hit> all = subject.hits(plain);
  std::vector<Hit> wanted = all;
  std::erase_if(wanted, [&](const Hit& hit) {
    for (uint32_t r = 0; r < kRefinements; ++r) {
      const Stencil one = refined(asked.stencil(), r);
      if (reference::score(one, hit.seed, hit.x, hit.z, asked.rule()) >= one.threshold)
        return false;
    }
    return true;
  });
  const std::vector<Hit> found = subject.hits(asked);
  CAPTURE(all.size(), wanted.size(), found.size());
  REQUIRE(wanted.size() > 3);
  CHECK(std::ranges::includes(found, wanted, hit_before));
  CHECK(std::ranges::all_of(found, [&](const Hit& hit) { return std::ranges::count(all, hit); }));
  CHECK(std::ranges::adjacent_find(found) == found.end());
  CHECK(found.size() < wanted.size() + all.size() / 20);
}

void check_density(const std::string& device) {
  for (const char* repeats : {"always", "never"}) {
    Subject subject("density-" + device, {{"repeats", repeats}});
    check_refinements(subject, refined_query(Seeds(7), {-300, 77, 700, 500}, 44, 2000));
    check_refinements(subject, refined_query(Seeds(8), {5, -9, 400, 300}, 128, 8600));
  }
  Subject subject("density-" + device);
  check_refinements(
      subject, refined_query(Seeds(0).under({.is_bedrock = true}), {-9, 5, 500, 500}, 44, 2000));
}

void check_arc(const std::string& device) {
  for (const char* shares : {"1", "4", "16"}) {
    CAPTURE(shares);
    Subject subject("arc-" + device, {{"shares", shares}});
    const Seeds seeds({{-4'000'000, 5'000'000}});
    check_refinements(subject, refined_query(seeds, {700, -9000, 1, 1}, 44, 2500));
  }
}

/// Answers by a plugin. Each step of the threshold divides its costs by `steepness`.
struct PluginRunner : FakeRunner {
  Subject subject;
  double steepness;
  uint64_t hits = 0;

  explicit PluginRunner(const std::string& plugin, double its_steepness = 1)
      : subject(plugin), steepness(its_steepness) {}

  double cost(const Query& query) override {
    return std::pow(steepness, -query.stencil().threshold);
  }

  void scan(const Query& query, const HitSink& sink) override {
    asked.push_back(query);
    std::vector<Hit> found = subject.hits(query);
    hits += found.size();
    sink.take(found);
  }
};

}  // namespace

TEST_CASE("no block of a ring outweighs its refinement") {
  const Mask mask = block_mask({.outer = 44, .y_offset = 9});
  Stencil bound = mask.bound(1);
  bound.refinements = mask.refinements(bound);
  for (int32_t block = 0; block < mask.blocks; ++block) {
    int covering = 0;
    for (uint32_t r = 0; r < kRefinements; ++r) {
      const int16_t* weights = &bound.refinements[r];
      covering += std::ranges::all_of(bound.cells, [&](const Cell& cell) {
        const int16_t weight = *std::exchange(weights, weights + kRefinements);
        return weight >= mask.weights_at(cell.dx, cell.dz)[block] && weight <= cell.weight;
      });
    }
    REQUIRE(covering >= 1);
  }
  CHECK(refined(bound, 0).highest_score() < refined(bound, 0, 4).highest_score());
  CHECK(refined(bound, 0, 4).highest_score() < 0.8 * bound.highest_score());
}

TEST_CASE("CPU scanners leave out only hits that no refinement bears out", "[slow]") {
  check_density("cpu");
  check_arc("cpu");
}

TEST_CASE("CUDA scanners leave out only hits that no refinement bears out", "[cuda]") {
  check_density("cuda");
  check_arc("cuda");
}

TEST_CASE("a bold guess gives the same sites, whether it finds enough, too few or none", "[slow]") {
  std::set<size_t> whole_scans;
  for (int seed = 0; seed < 12; ++seed) {
    const Question question = case_of(fmt::format("{{seed: {}, radius: 7200, farm: {{mask: 4x4, "
                                                  "best: {}}}}}",
                                                  seed, 1 + 3 * seed))
                                  .question;
    PluginRunner bold("density-cpu", 10);
    CHECK((bold.rows(question) == PluginRunner("density-cpu").rows(question)));
    whole_scans.insert(std::ranges::count(bold.asked, question.anchors(), &Query::anchors));
  }
  CHECK(whole_scans.size() > 1);
}

TEST_CASE("the best of a huge range of seeds are the first of those that reach their score") {
  const std::string search = "{seed: 5..5000000000, center: [51071, 419126], radius: 0, ";
  PluginRunner runner("arc-cpu");
  const Question best = case_of(search + "farm: {mask: 5x5, best: 5}}").question;
  const std::vector<Row> rows = runner.rows(best);
  REQUIRE(rows.size() == 5);
  std::vector<Row> all = runner.rows(
      case_of(search + fmt::format("farm: {{mask: 5x5, at-least: {}}}}}", rows.back().score))
          .question);
  std::ranges::sort(all, best.ranking());
  all.resize(rows.size());
  CHECK((rows == all));
}

TEST_CASE("the best of all seeds in a hot place comes without a flood of hits", "[cuda]") {
  PluginRunner runner("arc-cuda");
  const std::vector<Row> rows = runner.rows(
      case_of("{seed: all, center: [288290, -871053], radius: 0, farm: {best: 1}}").question);
  REQUIRE(rows.size() == 1);
  CHECK(rows[0].score == 19'649);
  CHECK(runner.hits < 1'000'000);
}

}  // namespace slimelab::test::farms_test
