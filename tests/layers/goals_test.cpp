// The search for each goal, over a fake scanner.
#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/fakes.hpp"

namespace slimelab::test::goals_test {
namespace {

Question question_of(const std::string& yaml) {
  return case_of(yaml).question;
}

std::vector<Row> first_of(std::vector<Row> rows, size_t count, Ranking ranking) {
  std::sort(rows.begin(), rows.end(), ranking);
  rows.resize(std::min(count, rows.size()));
  return rows;
}

}  // namespace

TEST_CASE("a pattern is listed or counted in one query") {
  const std::string search = "{seed: 0, n: 2, x0: -500, z0: -500, width: 1000, height: 1000";
  FakeRunner runner;
  CHECK(runner.rows(question_of(search + "}")).size() == 104);

  const Question counting = question_of(search + ", count: true}");
  Answer answer(counting.ranking());
  find_answer(counting, runner, answer);
  CHECK(answer.count() == 104);
  REQUIRE(runner.asked.size() == 2);
  CHECK(runner.asked[1].count_only);
}

TEST_CASE("the nearest hits are the first of the whole list") {
  const size_t keep = GENERATE(1, 9, 5000);
  const std::string search =
      "{seeds: 3..4, pattern: '##/#?', orientations: all, center: [40, -70], radius: 150";
  const Question nearest = question_of(fmt::format("{}, nearest: {}}}", search, keep));
  const std::vector<Row> all = FakeRunner().rows(question_of(search + "}"));
  REQUIRE(all.size() > 100);
  CHECK((FakeRunner().rows(nearest) == first_of(all, keep, nearest.ranking())));
}

TEST_CASE("the nearest hits of a world need only the squares around its centre") {
  FakeRunner runner;
  CHECK((runner.rows(question_of("{seed: 1, n: 2, world: true, nearest: 2}")) ==
         std::vector<Row>{{1, -42, 64, 4}, {1, 42, -78, 4}}));
  CHECK(runner.anchors_scanned() < 1e6);
}

TEST_CASE("the best sites are the first of all sites, and few positions pass") {
  const std::string farm = GENERATE("mask: 5x5", "mask: 7x7, fewest: true", "inner: 3, outer: 20");
  const auto with = [&](const char* more) {
    return question_of(fmt::format("{{seeds: 5..6, radius: 70, farm: {{{}, {}}}}}", farm, more));
  };
  const Question best = with("best: 4");
  const std::vector<Row> all = FakeRunner().rows(with("best: 1000000"));
  REQUIRE(all.size() > 20);
  FakeRunner runner;
  CHECK((runner.rows(best) == first_of(all, 4, best.ranking())));
  for (const Query& asked : runner.asked) CHECK(reference::hits(asked).size() < best.anchors() / 4);
}

TEST_CASE("a guess that too few sites reach is lowered") {
  // So small a region has fewer than 30 sites.
  const std::string search =
      "{seed: 2, x0: 0, z0: 0, width: 60, height: 60, farm: {mask: 2x2, best: ";
  const Question best = question_of(search + "30}}");
  FakeRunner runner;
  const std::vector<Row> rows = runner.rows(best);
  CHECK(
      (rows == first_of(FakeRunner().rows(question_of(search + "1000000}}")), 30, best.ranking())));
  REQUIRE(runner.asked.size() > 1);
  CHECK(runner.asked[1].stencil().threshold < runner.asked[0].stencil().threshold);
}

TEST_CASE("a crowd of ties is settled near the centre, in the lowest seeds") {
  const std::string goal = GENERATE("farm: {mask: 1x1, best: 3}", "pattern: '#', nearest: 3");
  const Question all = question_of("{seeds: all, center: [7, -9], radius: 2, " + goal + "}");
  const Question some = question_of("{seeds: 0..99, center: [7, -9], radius: 2, " + goal + "}");
  FakeRunner runner;
  CHECK((runner.rows(all) == FakeRunner().rows(some)));
  CHECK(runner.anchors_scanned() < 1e5);
}

TEST_CASE("each seed gets the rows that it would get alone") {
  const std::string goal = GENERATE(
      "largest: group, best: 2", "largest: rectangle, best: 3", "farm: {mask: 1x1, best: 2}",
      "farm: {mask: 3x3, at-least: 5, best: 2}", "pattern: 2x2, nearest: 2");
  const auto rows = [&](const std::string& seeds) {
    return FakeRunner().rows(question_of("{radius: 60, " + goal + ", " + seeds + "}"));
  };
  std::vector<Row> alone;
  for (int seed = -3; seed <= 8; ++seed)
    std::ranges::copy(rows("seed: " + std::to_string(seed)), std::back_inserter(alone));
  CHECK(alone.size() > 8);
  CHECK((rows("seed: -3..8, per-seed: true") == alone));
}

TEST_CASE("a frontier takes hardly more than one scan of its region") {
  const Question question =
      question_of("{seed: 3, radius: 300, farm: {mask: 4x4, frontier: true}}");
  FakeRunner runner;
  CHECK(runner.rows(question).size() > 3);
  CHECK(runner.anchors_scanned() < 1.1 * question.anchors());
}

TEST_CASE("a known farm is found without any plugin") {
  const std::vector<Row> rows = FakeRunner().rows(
      question_of("{seed: -2152535657050944081, center: [240, 480], radius: 30, farm: {best: 1}}"));
  REQUIRE(rows.size() == 1);
  CHECK(std::tuple(rows[0].score, rows[0].block_x(), rows[0].block_z()) ==
        std::tuple(10169, 3951, 7741));
}

TEST_CASE("an interrupted search keeps the best that it has seen") {
  const Question question = question_of("{seed: 1, pattern: '#', radius: 99, nearest: 50}");
  FakeRunner runner;
  runner.hits_until_interrupt = 20;
  Answer answer(question.ranking());
  CHECK_THROWS_AS(find_answer(question, runner, answer), Interrupted);
  CHECK(answer.count() == 20);
}

TEST_CASE("the rule is part of the question") {
  const Question usual = question_of("{seed: 9, radius: 20, farm: {inner: 3, outer: 20, best: 3}}");
  Question salted = usual;
  salted.rule.salt = 12345;
  CHECK(salted.key() != usual.key());
  FakeRunner runner;
  runner.rule = salted.rule;
  const std::vector<Row> rows = runner.rows(salted);
  REQUIRE(rows.size() == 3);
  CHECK(std::ranges::all_of(rows, [&](const Row& row) { return salted.confirms(row); }));
  CHECK(!usual.confirms(rows[0]));
}

}  // namespace slimelab::test::goals_test
