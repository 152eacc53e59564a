#include "benchmark/statistics.hpp"

#include <cmath>
#include <random>

#include "report/finding.hpp"
#include "support/catch.hpp"

namespace slimelab::test::statistics_test {
namespace {

ScannerResult timed(const std::vector<double>& wall, double device_share = 0) {
  ScannerResult result;
  result.samples.push_back({0, 99, 99, 99, true, false, 0, ""});
  for (const double s : wall)
    result.samples.push_back({0, s, s * device_share, s, false, false, 0, ""});
  return result;
}

/// A machine whose speed drifts from round to round. Noise only ever slows a round, and one in
/// twenty by much.
class FakeClock {
 public:
  explicit FakeClock(uint64_t seed) : random_(seed) {}

  std::vector<ScannerResult> race(const std::vector<double>& true_seconds, int rounds) {
    std::vector<ScannerResult> results(true_seconds.size());
    const double trend = 0.03 * normal();
    double drift = 0.2 * normal();
    for (int round = 0; round < rounds; ++round) {
      drift += trend + 0.05 * normal();
      for (size_t row = 0; row < results.size(); ++row) {
        const double spike = random_() % 20 == 0 ? 10 : 1;
        const double noise = 0.04 * spike * std::exponential_distribution()(random_);
        results[row].label = std::to_string(row);
        results[row].samples.emplace_back().wall_seconds =
            true_seconds[row] * std::exp(drift) * (1 + noise);
      }
    }
    return results;
  }

 private:
  double normal() { return std::normal_distribution()(random_); }

  std::mt19937_64 random_;
};

}  // namespace

TEST_CASE("timings leave out the warm-up, and ratios use the right clock") {
  const ScannerResult cpu = timed({4, 1, 3, 2});
  CHECK(own_timing(cpu).median == 2.5);
  CHECK(own_timing(cpu).spread() == Approx(1.2));
  CHECK(speed_ratio(timed({1}, 0.1), timed({1}, 0.5)) == Approx(5));
  CHECK(speed_ratio(timed({1}, 0.1), cpu) == Approx(2.5));

  ScannerResult sampled = cpu;
  for (Sample& round : sampled.samples) round.coverage = {Coverage::End::kSample, 0.04};
  CHECK(own_timing(sampled).median == 62.5);
}

TEST_CASE("the interval of a ratio covers the truth in 95% of races") {
  const int rounds = GENERATE(5, 10, 30, 100);
  FakeClock clock(rounds);
  int covered = 0;
  for (int race = 0; race < 2000; ++race) {
    const auto results = clock.race({1, 1.3}, rounds);
    covered += Interval(paired_speed(results[0], results[1])).holds(1.3);
  }
  INFO(rounds << " rounds cover " << covered);
  CHECK(covered >= 1860);
  CHECK(covered <= 1940);
}

TEST_CASE("more rounds narrow an interval, and one round gives none") {
  FakeClock clock(1);
  CHECK(widest_margin(clock.race({1, 2}, 400)) < widest_margin(clock.race({1, 2}, 25)) / 2);
  CHECK(!Interval(log_seconds(timed({1}))).is_measured);
  const Interval known(TrimmedMean::of({0, 1, 2}));  // Student's t is 4.303 for two degrees
  CHECK(std::log(known.high) == Approx(1 + 4.30265 / std::sqrt(3)));
}

TEST_CASE("ties do not chain") {
  std::vector<double> seconds(11);
  for (size_t row = 0; row < seconds.size(); ++row) seconds[row] = 43 + 4.3 * row;
  const auto results = FakeClock(2).race(seconds, 10);
  const Standing standing = standing_of(results).value();
  CHECK(standing.fastest == results.data());
  CHECK(standing.tied.size() <= 1);
}

TEST_CASE("a baseline takes the drift between runs out of the gate") {
  FakeClock clock(3);
  int false_alarms = 0;
  int caught = 0;
  for (int run = 0; run < 200; ++run) {
    const auto then = clock.race({1, 1, 1}, 20);
    const auto now = clock.race({1, 1, 1.3}, 20);
    const std::vector<Change> changes = changes_between(then, now, "0");
    false_alarms += changes[1].is_surely_over(1.05);
    caught += changes[2].is_surely_over(1.05);
  }
  CHECK(false_alarms == 0);
  CHECK(caught == 200);
}

TEST_CASE("wild rounds bring a warning, and a single slow one does not") {
  Record record;
  record.cases.emplace_back().results = {timed({1, 1.1, 9, 1, 1.05})};
  CHECK(timing_warnings(record).empty());
  record.cases[0].results = {timed({1, 3, 2, 1, 4})};
  CHECK_THAT(timing_warnings(record).at(0), has("wild"));
}

}  // namespace slimelab::test::statistics_test
