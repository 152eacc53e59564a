// The library, as a C++ program uses it.
#include "slimelab/lab.hpp"

#include <future>
#include <sstream>

#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/subject.hpp"

namespace slimelab::test::lab_test {
namespace {

Settings small_search(const Settings& more = {}) {
  Settings settings = {{"seed", 0},     {"pattern", "2x2"}, {"x0", -500},     {"z0", -500},
                       {"width", 1000}, {"height", 1000},   {"device", "cpu"}};
  settings.insert(settings.end(), more.begin(), more.end());
  return settings;
}

template <class Error, class Call>
Error thrown_by(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error("nothing was thrown");
}

}  // namespace

TEST_CASE("a result prints its own hits, whatever has become of their file", "[threads]") {
  Sandbox box;
  const Result result =
      Lab().find(small_search({{"format", "csv"}, {"out", box.path("run").string()}}));
  const std::string hits = box.read("run/hits.csv");
  box.shell(GENERATE("true", "echo edited >run/hits.csv", "rm -r run"));
  std::ostringstream out;
  result.print(out);
  CHECK(out.str() == hits);
  CHECK(std::ranges::count(hits, '\n') == 105);
}

TEST_CASE("a result has the hits, the record and the command's output, and outlives its lab",
          "[threads]") {
  const Result result = Lab().find(small_search({{"format", "csv"}}));
  CHECK(result.complete());
  CHECK(result.count() == 104);
  CHECK(result.hits().size() == 104);
  CHECK(!result.folder());
  CHECK_THAT(result.record(), has("\"count\":104"));
  std::ostringstream out;
  result.print(out);
  CHECK(out.str() ==
        Sandbox()
            .run("find --seed 0 -n 2 --x0 -500 --z0 -500 --width 1000 --height 1000 --format csv")
            .out);
}

TEST_CASE("settings take lists, maps and switches", "[threads]") {
  const Result result = Lab().run("", {{"seeds", SettingValue::map({{"from", 0}, {"to", 1}})},
                                       {"patterns", {"2x2", "#"}},
                                       {"center_block", {0, 0}},
                                       {"radius", 50},
                                       {"count", true}});
  REQUIRE(result.cases() == 2);
  CHECK(result.count(1) == Approx(2040).epsilon(0.1));
  CHECK(result.hits(1).empty());
  CHECK_THROWS_WITH(Lab().find(small_search({{"nearest", 0, "the form's field"}})),
                    has("the form's field: "));
  CHECK_THROWS_WITH(Lab().find(small_search({{"seed", 1}})), has("repeated"));
}

TEST_CASE("a sample or a dry run is not complete", "[threads]") {
  Lab lab;
  CHECK(!lab.find({{"seed", 1}, {"n", 5}, {"world", true}, {"device", "cpu"}, {"sample", 1}})
             .complete());
  const Result dry = lab.find(small_search({{"dry-run", true}}));
  CHECK(!dry.complete());
  CHECK_THAT(dry.estimates(), has("on cpu"));
}

TEST_CASE("a context stops a search, which leaves a partial result and a lab that works",
          "[threads]") {
  Lab lab;
  const bool in_process = GENERATE(false, true);
  std::vector<Progress> reports;
  const Context context{
      .stop_requested = [&] { return !reports.empty() && reports.back().share > 0; },
      .progress = [&](const Progress& now) { reports.push_back(now); }};
  const auto stopped = thrown_by<Interrupted>([&] {
    lab.find({{"seed", 1},
              {"n", 3},
              {"world", true},
              {"scanner", "probe"},
              {"device", "cpu"},
              {"in-process", in_process}},
             context);
  });
  REQUIRE(stopped.partial() != nullptr);
  CHECK(!stopped.partial()->complete());
  CHECK(reports.back().is_last);
  CHECK(reports.back().title == "probe on cpu");
  CHECK(lab.find(small_search({{"scanner", "probe"}, {"in-process", in_process}})).count() == 104);
}

TEST_CASE("a failure carries what the other scanners found", "[threads]") {
  const fs::path crashes = root() / "tests/plugins/crashes-cpu.so";
  const auto failure = thrown_by<ScannerFailed>([&] {
    Lab().find(small_search({{"scanners", {crashes, "direct"}}}));
  });
  CHECK_THAT(failure.what(), has("crashes on cpu failed"));
  CHECK(failure.result().count() == 104);
}

TEST_CASE("several threads share a lab", "[threads]") {
  Lab lab;
  std::vector<std::future<uint64_t>> counts(4);
  for (auto& count : counts) {
    count = std::async(std::launch::async, [&] {
      return lab.find(small_search()).count() + lab.find(small_search()).count();
    });
  }
  for (auto& count : counts) CHECK(count.get() == 208);
}

}  // namespace slimelab::test::lab_test
