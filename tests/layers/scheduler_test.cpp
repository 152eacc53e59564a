// The scheduler and the worker's threads, all in one process, where ThreadSanitizer sees them.
#include <random>

#include "answer/sorter.hpp"
#include "engine/part_scheduler.hpp"
#include "engine/progress_meter.hpp"
#include "query/reference.hpp"
#include "report/speed.hpp"
#include "support/catch.hpp"
#include "support/subject.hpp"
#include "workers/scan_threads.hpp"

namespace slimelab::test {
namespace {

struct Tape : ScanListener {
  std::vector<Hit> found;
  std::map<uint64_t, int> runs;  ///< by part
  int32_t threshold = INT32_MIN;

  void hits(uint64_t /*batch*/, std::span<const Hit> more) override {
    found.insert(found.end(), more.begin(), more.end());
  }
  void finished(const BatchResult& report) override {
    for (uint64_t i = 0; i < report.batch.count; ++i) ++runs[report.batch.first + i];
  }
  int32_t tick() override { return threshold; }
};

ScannerResult timed(const std::vector<double>& wall, double device_share = 0) {
  ScannerResult result;
  result.samples.push_back({0, 99, 99, 99, true, false, 0, ""});
  for (const double s : wall)
    result.samples.push_back({0, s, s * device_share, s, false, false, 0, ""});
  return result;
}

}  // namespace

TEST_CASE("each part runs once, on any number of threads, query after query") {
  Catalog catalog({}, true);
  const ScannerConfig config{catalog.find("fft", "cpu"), {{"tile", "64"}}};
  REQUIRE(config.plugin != nullptr);
  Resources resources;
  resources.threads = GENERATE(1, 3, 8);
  PartScheduler scheduler(config, resources, catalog, nullptr);

  for (const int64_t radius : {1200, 10, 900}) {
    Query asked = query(radius, around(0, 0, radius), pattern("2x2"));
    asked.stencils[0].threshold = 2;
    const uint64_t parts = catalog.plan(*config.plugin, config.options, asked).parts;
    scheduler.prepare(asked, parts, parts);
    Tape tape;
    if (radius == 900) tape.threshold = asked.stencils[0].threshold = 3;
    scheduler.scan(PartSet(parts_of({0, parts})), tape);

    std::sort(tape.found.begin(), tape.found.end(), hit_before);
    CHECK((tape.found == reference::hits(asked)));
    CHECK(tape.runs.size() == parts);
    CHECK(
        std::all_of(tape.runs.begin(), tape.runs.end(), [](auto& run) { return run.second == 1; }));
  }
}

TEST_CASE("a sample spreads evenly over any number of parts") {
  CHECK(sampled_part(0, 4, 100) == 12);
  CHECK(sampled_part(3, 4, 100) == 87);
  CHECK(sampled_part(7, 9, 9) == 7);
  CHECK(sampled_part(1, 2, uint64_t{1} << 62) == uint64_t{3} << 60);
}

TEST_CASE("the sorter sorts on disk as in memory") {
  std::vector<uint32_t> values(GENERATE(0, 5, 4096, 5000, 50'000));
  std::generate(values.begin(), values.end(), std::mt19937(1));
  Sorter<uint32_t, std::less<>> sorter({}, 4096);
  for (const uint32_t value : values) sorter.add(value);
  sorter.finish();
  std::vector<uint32_t> sorted;
  for (auto reader = sorter.read(); const auto value = reader.next();) sorted.push_back(*value);
  std::sort(values.begin(), values.end());
  CHECK((sorted == values));
}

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

TEST_CASE("the progress bar tells the rate and the time left of this process") {
  CHECK(Progress("sieve", 8e9, 0.25).line(0.5, 10) ==
        "[##########----------]  50.0%  200 M/s  20.0 s left  sieve");
}

}  // namespace slimelab::test
