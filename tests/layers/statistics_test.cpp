#include "benchmark/statistics.hpp"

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

}  // namespace

TEST_CASE("timings leave out the warm-up, and ratios use the right clock") {
  const ScannerResult cpu = timed({4, 1, 3, 2});
  CHECK(own_timing(cpu).median == 2.5);
  CHECK(own_timing(cpu).spread() == Approx(1.2));
  CHECK(speed_ratio(timed({1}, 0.1), timed({1}, 0.5)) == Approx(5));
  CHECK(speed_ratio(timed({1}, 0.1), cpu) == Approx(2.5));
  CHECK(too_close_to_call(cpu, timed({3.9, 5})));
  CHECK(!too_close_to_call(cpu, timed({4.5, 5})));

  ScannerResult sampled = cpu;
  sampled.parts = 100;
  sampled.parts_run = 4;
  CHECK(own_timing(sampled).median == 62.5);
}

}  // namespace slimelab::test::statistics_test
