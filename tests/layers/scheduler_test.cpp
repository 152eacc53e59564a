// The scheduler and the worker's threads, all in one process, where ThreadSanitizer sees them.
#include "cli/terminal.hpp"
#include "engine/engine.hpp"
#include "plugin/messages.hpp"
#include "reference/reference.hpp"
#include "schedule/part_set.hpp"
#include "schedule/progress_meter.hpp"
#include "support/catch.hpp"
#include "support/subject.hpp"
#include "workers/plugin_sources.hpp"
#include "workers/scan_threads.hpp"

namespace slimelab::test::scheduler_test {
namespace {

struct Tape : ScanListener {
  std::vector<Hit> found;
  std::map<uint64_t, int> runs;  ///< by part
  int32_t threshold = INT32_MIN;

  void hits(uint64_t /*batch*/, PackedHits more) override {
    std::ranges::copy(more.unpacked(), std::back_inserter(found));
  }
  void finished(const BatchResult& result) override {
    for (uint64_t i = 0; i < result.batch.count; ++i) ++runs[result.batch.first + i];
  }
  int32_t tick() override { return threshold; }
};

}  // namespace

TEST_CASE("spread runs hold each part that is left once, and begin all over the query") {
  const uint64_t parts = GENERATE(1, 60, 1000, 123'457);
  PartSet done;
  for (uint64_t first = 3; first + 2 < parts; first += 97) done.add({first, 2});
  for (const uint64_t strips : {1, 61, 1009}) {
    PartSet all;
    uint64_t count = 0;
    for (const Batch& piece : spread(done.gaps(parts), parts, strips)) {
      CHECK(!done.contains(piece.first));
      all.add(piece);
      count += piece.count;
    }
    CHECK((count == all.size() && count == parts - done.size()));
  }
  std::set<uint64_t> quarters;
  const uint64_t most = uint64_t{1} << 62;
  const std::vector<Batch> pieces = spread({{0, most}}, most, 1009);
  for (const Batch& piece : std::span(pieces).first(6)) quarters.insert(piece.first >> 60);
  CHECK(quarters.size() == 4);
}

TEST_CASE("each part runs once, on any number of threads, query after query", "[threads]") {
  Engine engine(plugin_files({}), true);
  Catalog& catalog = engine.catalog();
  const ScannerConfig config{catalog.find("fft", "cpu"), {{"tile", "64"}}};
  REQUIRE(config.plugin != nullptr);
  Resources resources;
  resources.threads = GENERATE(1, 3, 8);
  PartScheduler scheduler = engine.start_workers(config, resources);

  for (const int64_t radius : {1200, 10, 900}) {
    Query asked = query(radius, around(0, 0, radius), pattern("2x2"));
    asked.stencils[0].threshold = 2;
    const uint64_t parts = catalog.plan(*config.plugin, config.options, asked).parts;
    scheduler.prepare({asked, parts}, parts);
    Tape tape;
    if (radius == 900) tape.threshold = asked.stencils[0].threshold = 3;
    scheduler.scan(PartQueue({{0, parts}}), tape);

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

TEST_CASE("a set of parts knows its gaps") {
  PartSet done;
  for (const Batch batch : {Batch{7, 2}, Batch{0, 3}, Batch{3, 1}}) done.add(batch);
  CHECK(done.size() == 6);
  CHECK(done.runs().size() == 2);
  CHECK((done.contains(3) && !done.contains(4)));
  const std::vector<Batch> gaps = done.gaps(10);
  REQUIRE(gaps.size() == 2);
  CHECK((gaps[0].first == 4 && gaps[0].count == 3 && gaps[1].first == 9 && gaps[1].count == 1));
}

TEST_CASE("the progress bar tells the rate and the time left of this process") {
  const Context context;
  CHECK(progress_line(ProgressMeter(context, "sieve", 8e9, 0.25, 40).at(0.5, 10)) ==
        "[##########----------]  50.0%  200 M/s  20.0 s left  sieve");
}

TEST_CASE("an estimate is corrected by the first parts of a long scan, if it was far off") {
  const Context context;
  const ProgressMeter meter(context, "sieve on cpu", 8e9, 0, 100);
  CHECK_THAT(meter.correction(0.01, 5).value(), has("about 8.2") && has("was 99"));
  CHECK(meter.correction(0.2, 5));
  CHECK(!meter.correction(0.04, 5));
  CHECK(!meter.correction(0.001, 1));
  CHECK(!meter.correction(0, 5));
}

TEST_CASE("a message that is cut short is a failure, and no crash") {
  const std::string bytes =
      encode(Reply(BatchHits{7, PackedHits(std::vector<Hit>{{1, 2, 3, 4, 0}, {5, 6, 7, 8, 1}})}));
  CHECK(std::get<BatchHits>(decode_reply(bytes)).hits.unpacked().back() == Hit{5, 6, 7, 8, 1});
  for (size_t size = 0; size < bytes.size(); ++size) {
    CHECK(std::holds_alternative<Failure>(decode_reply(bytes.substr(0, size))));
  }
}

}  // namespace slimelab::test::scheduler_test
