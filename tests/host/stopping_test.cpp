// Searches that end early, and those that never promised to be complete.
#include <set>

#include "record/json.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::stopping_test {
namespace {

const std::string kSlow = " --seed 1 --radius 9000 --scanner direct --device cpu ";
const std::string kHunt = " --seed all --mask chunks --device cpu --option part-ms=50 ";

struct Stopper : Sandbox {
  Ended done(const std::string& arguments) {
    Ended ended = run(arguments);
    INFO(arguments << '\n' << ended.all());
    REQUIRE(ended.status == 0);
    return ended;
  }
  Json record(const std::string& folder) const {
    return Json::parse(read(folder + "/record.json"));
  }
};

}  // namespace

TEST_CASE("a search that is stopped says so everywhere, and resumes to the whole answer",
          "[slow]") {
  const std::string search =
      GENERATE("find -n 2", "find --pattern 3x2 --orientations all", "find -n 2 --count",
               "find --pattern 3x3 --nearest 50", "farm --mask 3x3 --best 20");
  CAPTURE(search);
  Stopper box;
  const Ended first = box.done(search + kSlow + "--stop-after 0.1 --threads 1 --out run");
  CHECK_THAT(first.out, has("Partial result") && has("% of the search covered"));
  CHECK_THAT(first.err, has("slimelab resume run"));
  CHECK_THAT(box.read("run/report.html"), has("% of the search covered") && has("not complete"));
  CHECK(box.record("run")["complete"] == false);
  const double covered = box.record("run")["cases"][0]["covered"];
  CHECK((covered > 0 && covered < 1));

  const Json more =
      Json::parse(box.done("resume run --stop-after 0.1 --threads 1 --format json").out);
  CHECK((more["partial"] == true && more["complete"] == false));
  // A ranked search counts its widest scan, and the next one takes a while to pass that.
  const bool is_ranked = search.ends_with("--nearest 50") || search.ends_with("--best 20");
  CHECK((is_ranked ? more["covered"] >= covered : more["covered"] > covered));

  const Ended rest = box.done("resume run --format csv");
  CHECK(rest.out == box.done(search + " --seed 1 --radius 9000 --format csv").out);
  CHECK(box.record("run")["complete"] == true);
  CHECK_THAT(rest.err, !has("Partial") && !has("resume"));
}

TEST_CASE("the parts of a stopped search lie all over the region, and their hits are all there") {
  Stopper box;
  const std::string search =
      "find -n 2 --seed 1 --radius 100000 --scanner direct --device cpu --format json";
  Json found = {{"covered", 0}};
  for (double seconds = 0.25; found["covered"] < 0.002; seconds *= 2)  // some 20 parts
    found = Json::parse(box.done(search + " --stop-after " + std::to_string(seconds)).out);
  CHECK(found["partial"] == true);
  std::set<int> bands;
  for (const Json& hit : found["hits"]) bands.insert((hit["z"].get<int>() + 100'000) / 50'001);
  CHECK(bands.size() == 4);
  CHECK(found["count"].get<double>() / found["covered"].get<double>() > 3.6e6);
  CHECK(found["count"].get<double>() / found["covered"].get<double>() < 4.4e6);
}

TEST_CASE("a stopped run is archived, replayed and compared, but its hits are only scored again") {
  Stopper box;
  box.done(  // idle would take hours, and direct has a single part
      "run -n 4 --seed 1 --radius 9 --scanner $PLUGINS/idle-cpu.so,direct --device cpu "
      "--option parts=1e6 --option sleep=10 --stop-after 0.5 --out race");
  CHECK(box.record("race")["complete"] == true);
  CHECK(box.record("race")["cases"][0]["results"][0]["samples"][0]["complete"] == false);
  box.done("find -n 4 --seed 1 --radius 20000 --scanner direct --stop-after 0.1 --out short");
  CHECK_THAT(box.done("compare race short").out, has("projected"));
  box.done("archive short");
  CHECK_THAT(box.done("replay archive/*").out, has("not compared"));
  CHECK(box.run("find -n 2 --seed 1 --stop-after 0").status == 2);
}

TEST_CASE("Ctrl-C stores what was found, but not where a script takes it for the end", "[slow]") {
  Stopper box;
  const Ended ended =
      box.start(
             "exec slimelab find -n 3 --seed 1 --radius 15000 --scanner direct --device cpu "
             "--threads 1 --out run")
          .interrupt_under_way();
  CHECK_THAT(ended.out, has("% of the search covered"));
  CHECK(!exists(box.path("run/record.json")));
  CHECK(box.record("run/journal.partial")["cases"][0]["ended_by"] == "interrupt");
  box.done("resume run");
  CHECK(!exists(box.path("run/journal.partial")));
}

TEST_CASE("a best effort is taken only where it is allowed and needed, and says what it is",
          "[slow]") {
  Stopper box;
  const auto chosen = [&](const std::string& flags) {
    return box.done("farm --device cpu --dry-run " + flags).out;
  };
  CHECK_THAT(chosen("--seed all --world"), has("arc on cpu"));
  CHECK_THAT(chosen("--seed all --world --stop-after 5"), has("hunt on cpu"));
  CHECK_THAT(chosen("--seed all --radius 0 --stop-after 1e5"), has("arc on cpu"));
  CHECK_THAT(chosen("--seed all --world --stop-after 5 --at-least 19000"), has("arc on cpu"));
  CHECK_THAT(chosen("--seed 1 --world --stop-after 5"), has("density on cpu"));
  for (const std::string exact :
       {"find -n 5", "find -n 5 --count", "farm --at-least 19000", "farm --sample 3"}) {
    const Ended refused = box.run(exact + " --seed all --radius 0 --scanner hunt");
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, has("may miss hits"));
  }

  const Ended ended = box.done("farm" + kHunt + "--world --stop-after 1 --out run");
  CHECK_THAT(ended.out, has("best found, not proven best") && has("by hunt"));
  CHECK_THAT(ended.err, has("New best of hunt"));
  CHECK_THAT(box.read("run/report.html"), has("not proven best"));
  const Json before = box.record("run")["cases"][0];
  CHECK((before["complete"] == false && before["best_effort"] == true));

  // It has no end, so it gets its time again.
  CHECK_THAT(box.done("resume run").out, has("by hunt"));
  const Json after = box.record("run")["cases"][0];
  CHECK(after["first_hits"][0]["score"] >= before["first_hits"][0]["score"]);
  CHECK(after["results"][0]["parts_run"] > before["results"][0]["parts_run"]);
}

TEST_CASE("a hunt's rows are sites with their true scores, for every kind of mask") {
  const std::string mask = GENERATE("--mask blocks", "--mask 4x4", "--mask blocks --fewest");
  Stopper box;
  const std::string where = " --x0 -40 --z0 7 --width 90 --height 60 --best 1 --format csv " + mask;
  const auto rows =
      box.done("farm --seed all --scanner hunt --device cpu --option part-ms=50 --stop-after 0.5" +
               where)
          .rows(6);
  REQUIRE(rows.size() == 1);
  CHECK(box.done("farm --seed " + rows[0].substr(0, rows[0].find(',')) + where).rows(6) == rows);
}

TEST_CASE("the largest group of all seeds is hunted, and is that of its seed") {
  Stopper box;
  const std::string largest =
      "largest group --best 1 --device cpu --format csv --radius 300 --seed ";
  const Ended hunted = box.done(largest + "all --stop-after 0.5");
  CHECK_THAT(hunted.err, has("best found, not proven best"));
  const std::string row = hunted.rows(6).at(0);
  CHECK(box.done(largest + row.substr(0, row.find(','))).rows(6) == std::vector{row});
}

TEST_CASE("a race of hunts ranks by score, and its report plots score against time", "[slow]") {
  Stopper box;
  const Ended ended =
      box.done("run" + kHunt +
               "--scanner hunt --option steps=1,4 --world --stop-after 0.5 --repeats 2 --out race");
  CHECK_THAT(ended.out, has("Best score in 500 ms: hunt steps=") && !has("anchors/s"));
  CHECK_THAT(box.read("race/report.html"), has("best so far") && has("hunt steps=4 on cpu"));
  for (const Json& result : box.record("race")["cases"][0]["results"].get<std::vector<Json>>())
    CHECK(!result["samples"][1]["bests"].empty());
}

TEST_CASE("the best of a huge range of seeds are the first of those that reach their score",
          "[slow]") {
  const std::string mask = GENERATE("--mask 4x4", "--mask 3x3");
  Stopper box;
  const std::string search = std::string(
                                 "farm --center 325,-533 --radius 0 --format csv --device cpu "
                                 "--seed -77000000000..200000000000 ") +
                             mask;
  const auto best = box.done(search + " --best 30").rows();
  REQUIRE(best.size() == 30);
  auto all =
      box.done(search + " --at-least " + best.back().substr(best.back().rfind(',') + 1)).rows();
  all.resize(30);
  CHECK(best == all);
}

TEST_CASE("seeds that tie by the billion do not flood the host", "[slow]") {
  Stopper box;
  const std::string search = "farm --radius 1 --format csv --mask 2x2 --best 5 --seed ";
  CHECK(box.done(search + "all").out == box.done(search + "0..300000").out);
  CHECK(box.done("farm --seed all --mask 4x3 --best 5 --format csv").rows(3) ==
        box.done("find --seed all --pattern 4x3 --nearest 5 --center -2,-1 --format csv | awk -F, "
                 "-v OFS=, '{print $1, $2 + 2, $3 + 1}'")
            .rows(3));
}

}  // namespace slimelab::test::stopping_test
