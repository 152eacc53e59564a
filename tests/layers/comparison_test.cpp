// Which of several answers is right, and what is said of the others.
#include "answer/hit_verifier.hpp"
#include "benchmark/answer_comparison.hpp"
#include "schedule/hit_intake.hpp"
#include "support/catch.hpp"
#include "support/fakes.hpp"
#include "support/subject.hpp"

namespace slimelab::test::comparison_test {
namespace {

const std::string kSearch = "seed: -3558144527798569323\nn: 2\nradius: 99\n";

/// A race in which each scanner gives what the test tells it to, round by round.
struct Race {
  Case this_case;
  Context context;
  AnswerComparison comparison{this_case, context};
  std::vector<ScannerResult> results;
  std::vector<Row> truth = FakeRunner().rows(this_case.question);

  explicit Race(const std::string& more = "") : this_case(case_of(kSearch + more)) {}

  void give(size_t scanner, const std::vector<Row>& rows, uint64_t count = 0) {
    const auto answer = std::make_shared<Answer>(this_case.question.ranking());
    for (const Row& row : rows) answer->add(row);
    answer->add_count(count);
    answer->finish();
    results.resize(std::max(results.size(), scanner + 1));
    results[scanner].samples.push_back({.count = answer->count(), .hits_digest = answer->digest()});
    comparison.add(answer);
  }

  std::vector<Row> without(size_t index) const {
    std::vector<Row> rows = truth;
    rows.erase(rows.begin() + index);
    return rows;
  }

  std::shared_ptr<const Answer> judge() { return comparison.judge(results); }
};

}  // namespace

TEST_CASE("a hit that one scanner finds counts against all that miss it") {
  Race race;
  REQUIRE(race.truth.size() == 4);
  race.give(0, race.without(1));
  race.give(1, race.without(1));
  race.give(2, race.truth);
  CHECK((race.judge()->first(9) == race.truth));
  CHECK(race.results[2].status == Status::kOk);
  CHECK(race.results[0].status == Status::kWrong);
  CHECK_THAT(race.results[1].message, has("missing: 1 hit, first (24,-69)"));
}

TEST_CASE("scanners that miss different hits are all wrong, and the answer is whole") {
  Race race;
  race.give(0, race.without(0));
  race.give(1, race.without(3));
  CHECK((race.judge()->first(9) == race.truth));
  CHECK(std::ranges::count(race.results, Status::kWrong, &ScannerResult::status) == 2);
}

TEST_CASE("a scanner that is wrong in one round is wrong") {
  Race race;
  race.give(0, race.truth);
  race.give(0, race.without(2));
  race.judge();
  CHECK_THAT(race.results[0].message, has("disagrees in round 2"));
}

TEST_CASE("of the nearest K, a farther hit in place of a missed one is extra") {
  Race race("nearest: 2");
  const std::vector<Row> three = FakeRunner().rows(case_of(kSearch + "nearest: 3").question);
  race.give(0, {three[0], three[2]});
  race.give(1, race.truth);
  CHECK((race.judge()->first(9) == race.truth));
  CHECK((race.results[0].difference.missing == std::vector{three[1]}));
  CHECK((race.results[0].difference.extra == std::vector{three[2]}));
}

TEST_CASE("counts that differ need a majority or an expectation") {
  Race race(GENERATE("count: true", "count: true\nexpect: {count: 4}"));
  race.give(0, {}, 5);
  race.give(1, {}, 4);
  const bool is_expected = race.this_case.expect.count.has_value();
  SECTION("one against one") {
    CHECK((race.judge() != nullptr) == is_expected);
    CHECK(race.results[0].status == Status::kWrong);
    CHECK((race.results[1].status == Status::kOk) == is_expected);
  }
  SECTION("two against one") {
    race.give(2, {}, 5);
    CHECK(race.judge()->count() == (is_expected ? 4 : 5));
  }
}

TEST_CASE("scanners that agree are still held to what is expected") {
  Race race("expect: {hits: [[-62, -47], [24, -69], [62, -63], [1, 1]]}");
  race.give(0, race.truth);
  race.judge();
  CHECK_THAT(race.results[0].message,
             has("missing: 1 hit, first (1,1)") && has("extra: 1 hit, first (67,-81)"));
}

TEST_CASE("a hit is admitted once, and only if it is true") {
  const Query asked = query(-3558144527798569323, around(0, 0, 65), pattern("2x2"));
  const Hit hit = reference::hits(asked).at(0);
  const auto [other, cause] = GENERATE_COPY(
      table<Hit, std::string>({{hit, "twice"},
                               {{hit.seed, hit.x + 1, hit.z + 1, 4, 0}, "it is no hit"},
                               {{hit.seed, hit.x, hit.z, 5, 0}, "it scores 4, not 5"},
                               {{hit.seed, 67, -81, 4, 0}, "outside the query"},
                               {{hit.seed, hit.x, hit.z, 4, 1}, "outside the query"}}));
  RejectedHits rejected;
  const PlannedQuery planned{asked, 0, {}};
  std::vector<Hit> taken;
  const HitSink sink{
      [&](std::span<Hit> hits) { taken.insert(taken.end(), hits.begin(), hits.end()); }};
  HitIntake intake(planned, sink, {}, 1, rejected);
  intake.take(PackedHits(std::vector<Hit>{hit, other}));
  intake.finish({});
  CHECK((taken.at(0) == hit));
  CHECK(rejected.count == 1);
  CHECK_THAT(rejected.first_cause, has(cause));
}

}  // namespace slimelab::test::comparison_test
