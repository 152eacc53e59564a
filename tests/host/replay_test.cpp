// `archive`, `replay` and `compare`, through the real program.
#include <SQLiteCpp/Database.h>

#include <map>

#include "record/json.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::replay_test {
namespace {

/// A sandbox with the run folder "done" and its archive entry "entry", and without their sources.
struct Archived : Sandbox {
  Archived() {
    write("lab/e.yaml",
          "seeds: 0\npattern: {file: ../p.txt}\nscanners: [direct, tiled]\n"
          "devices: cpu\nregions: [{radius: 100}, {radius: 1000}]\n");
    write("p.txt", "##\n##\n");
    REQUIRE(run("run lab/e.yaml --repeats 2 --out done").status == 0);
    REQUIRE(shell("mv $(slimelab archive done) entry && rm -r lab p.txt").status == 0);
  }

  void edit_record(const std::function<void(Json&)>& change) const {
    Json record = Json::parse(read("entry/record.json"));
    change(record);
    write("entry/record.json", record.dump());
  }

  void check_replay(int status, const std::string& message) {
    const Ended ended = run("replay entry");
    INFO(ended.all());
    CHECK(ended.status == status);
    CHECK_THAT(ended.all(), has(message));
  }
};

/// How an archive entry is replayed without a GPU, in a few seconds.
struct CpuReplay {
  std::string overrides;  ///< which name scanners that are fast enough
  size_t equal_cases;     ///< the others are samples, which only their own scanner cuts alike
};

/// Nothing is run for the other entries, but the plain reference checks their stored hits.
const std::map<std::string, CpuReplay> kCpuReplays = {
    {"2026-10-07-fft-vs-direct", {"{}", 7}},
    {"2026-12-26-fft-numerics", {"{scanner: fft, tile: 512}", 6}},
    {"2026-12-26-fft-vs-direct-on-h200", {"scanner: tiled", 7}},
    {"2026-12-26-league", {"scanner: sieve", 4}},
    {"2026-12-26-many-stencils", {"scanner: density", 3}},
    {"2026-12-26-where-fft-wins", {"scanner: density", 8}},
    {"2026-12-29-largest-group", {"{}", 1}}};

size_t occurrences(const std::string& text, const std::string& part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != text.npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace

TEST_CASE("an entry is small, and replays from its own files") {
  Archived box;
  CHECK_THAT(box.read("entry/README.md"), has("Fill in"));
  CHECK(box.shell("grep -c ',2,0,' entry/hits.csv").out == "200\n");
  CHECK(!exists(box.path("entry/journal.sqlite")));
  const Ended ended = box.run("replay entry done");
  CHECK(ended.status == 0);
  CHECK_THAT(ended.out, has("The hits are equal") && has("speed then") && has("The old ranking"));
}

TEST_CASE("a changed hit fails the replay") {
  Archived box;
  SECTION("in the list") {
    box.shell("sed -i '2s/^0,[-0-9]*,/0,-99,/' entry/hits.csv");
    box.check_replay(1, "missing: 1 hit, first (-99,");
  }
  SECTION("taken off the list") {
    box.shell("sed -i '$d' entry/hits.csv");
    box.check_replay(1, "The hits differ");
  }
  SECTION("in the record") {
    box.edit_record([](Json& r) { r["cases"][0]["first_hits"][0]["z"] = 77; });
    box.check_replay(1, ",77)");
  }
  SECTION("beyond the stored ones") {
    box.edit_record([](Json& r) { r["cases"][1]["hits_digest"] = std::string(32, '0'); });
    box.check_replay(1, "the 200 stored hits are equal");
  }
  SECTION("in a case that is over the budget") {
    CHECK(box.run("replay entry --budget 0").status == 0);
    box.shell("sed -i '2s/^0,[-0-9]*,/0,-99,/' entry/hits.csv");
    CHECK(box.run("replay entry --budget 0").status == 1);
  }
}

TEST_CASE("each reason not to replay has its own message") {
  Archived box;
  SECTION("edited") {
    box.edit("entry/experiment.yaml", "seeds: 0", "seeds: 1");
    box.check_replay(2, "was edited");
  }
  SECTION("newer") {
    box.edit_record([](Json& r) { r = {{"format", 2}}; });
    box.check_replay(2, "newer format 2");
  }
  SECTION("damaged") {
    box.write("entry/record.json", box.read("entry/record.json").substr(0, 500));
    box.check_replay(2, "is damaged");
  }
  SECTION("missing plugin") {
    box.edit_record([](Json& r) { r["inputs"]["overrides"] = "scanner: mine"; });
    box.check_replay(2, "the scanner 'mine' is missing");
  }
}

TEST_CASE("a stranger's entry reaches nothing outside its folder") {
  Archived box;
  box.write("outside.txt", "##\n##\n");
  SECTION("by a stored path") {
    box.edit_record([](Json& r) { r["inputs"]["files"][0]["path"] = "../outside.txt"; });
    box.check_replay(2, "leads outside");
  }
  SECTION("by a link") {
    box.shell("ln -sf $PWD/outside.txt entry/files/*");
    box.check_replay(2, "through a link");
  }
  SECTION("by naming a file") {
    box.edit_record([](Json& r) { r["inputs"]["overrides"] = "seed-file: outside.txt"; });
    box.check_replay(0, "The hits are equal");  // the questions are stored, so no file is read
    box.edit_record([](Json& r) { r["inputs"].erase("questions_hash"); });
    box.check_replay(2, "has no copy of");
  }
  SECTION("by steering the program or naming a library") {
    box.shell("cp $PLUGINS/../../lib/slimelab/tiled-cpu.so mine.so");
    box.write("e.yaml",
              "{seeds: 0, n: 2, radius: 9, out: entry2, plugin-dir: done, scanners: [./mine.so]}");
    REQUIRE(
        box.shell(
               "slimelab run e.yaml && rm -r entry done && mv entry2 entry && echo junk >mine.so")
            .status == 0);
    box.check_replay(0, "not loaded without --trust");
    CHECK(!exists(box.path("entry2")));
    CHECK(box.run("replay entry --trust").status == 1);
  }
}

TEST_CASE("compare ranks equal cases only, and calls nothing inside the noise") {
  Archived box;
  REQUIRE(
      box.run("run --seed 1 -n 2 --radius 100 --scanner probe --device cpu --out other").status ==
      0);
  const Json rows = Json::parse(box.run("compare done entry other --format json").out);
  REQUIRE(rows.size() == 9);
  CHECK(rows[4]["scanner"] == "tiled");
  CHECK(rows[5]["rank"] == 1);
  CHECK_THAT(rows[5]["remarks"], has("too close to call"));
  CHECK(rows[8]["rank"] == 1);
  CHECK(rows[8]["key"] != rows[0]["key"]);

  box.edit_record([](Json& r) { r["cases"][0]["count"] = 1000; });
  CHECK(box.run("compare done entry").status == 1);
}

TEST_CASE("what a release of format 1 stored still opens whole") {
  Sandbox box;
  REQUIRE(box.shell("cp -r $SOURCE/tests/formats/1/* .").status == 0);
  const Ended replayed = box.run("replay run");
  CHECK(replayed.status == 0);
  CHECK_THAT(replayed.out, has("The hits are equal (104)") && !has("not compared"));
  CHECK(box.run("compare run").status == 0);
  CHECK(box.run("archive run").status == 0);
}

TEST_CASE("a run from before a default changed is still asked what it was asked") {
  const std::string name = GENERATE("bedrock", "border", "server-save", "lists");
  CAPTURE(name);
  Sandbox box;
  REQUIRE(box.shell("cp -r $SOURCE/tests/formats/2/" + name + " run && cp -r run old").status == 0);
  for (const char* command :
       {"replay run --out again", "replay again", "replay $(slimelab archive run)"}) {
    const Ended ended = box.run(command);
    INFO(ended.all());
    CHECK(ended.status == 0);
    CHECK_THAT(ended.out, has("The hits are equal") && !has("not compared"));
  }
  CHECK(box.read("again/hits.csv") == box.read("old/hits.csv"));
  CHECK(box.shell("diff -r run old").status == 0);
  CHECK(box.shell("rm run/{record.json,hits.csv}; slimelab resume run --format csv").out ==
        box.read("old/hits.csv"));
  CHECK_THAT(box.shell("echo >> again/questions.json; slimelab replay again").err,
             has("was edited"));
}

TEST_CASE("a hunt that had run out in an earlier release goes on exactly", "[slow]") {
  const Ended ended = Sandbox().shell(
      "cp -r $SOURCE/tests/formats/2/hunt . && slimelab resume hunt --stop-after 3");
  CHECK(ended.status == 0);
  CHECK_THAT(ended.all(), has("goes on exactly") && !has("8 sites: best found"));
}

TEST_CASE("a run resumes from each format of the journal") {
  const std::string format = GENERATE("1", "2");
  Sandbox box;
  REQUIRE(box.shell("cp -r $SOURCE/tests/formats/" + format + "/run . && cp -r run old").status ==
          0);
  const auto resume = [&] {
    Ended ended = box.run("resume run --format csv");
    INFO(ended.err);
    REQUIRE(ended.status == 0);
    CHECK(ended.out == box.read("old/hits.csv"));
    CHECK(box.read("run/hits.csv") == ended.out);
    return ended;
  };
  const auto samples_in = [&](const std::string& folder) {
    const Json record = Json::parse(box.read(folder + "/record.json"));
    Json samples;
    for (const Json& stored : record.at("cases")) {
      for (const Json& result : stored.at("results")) samples.push_back(result.at("samples"));
    }
    return samples;
  };

  SECTION("finished, and is left as it is") {
    resume();
    CHECK(box.read("run/record.json") == box.read("old/record.json"));
  }
  if (format == "1") {  // a later sample may be from these very builds
    SECTION("unfinished, with the plugins of an upgrade") {
      box.shell("rm run/{record.json,hits.csv}");
      CHECK_THAT(resume().err, has("Its scans start again"));
      const Json first = samples_in("run");
      CHECK(first != samples_in("old"));
      box.shell("rm run/record.json");
      resume();
      CHECK(samples_in("run") == first);
    }
  }
  // The builds that wrote the journal are not at hand. Without their hashes, today's stand for
  // them.
  SECTION("unfinished, from the scans in its journal") {
    box.shell("rm run/{record.json,hits.csv}");
    SQLite::Database(box.path("run/journal.sqlite").string(), SQLite::OPEN_READWRITE)
        .exec("DELETE FROM facts WHERE CAST(key AS TEXT) LIKE 'plugin %'");
    resume();
    // Format 1's best sites were sought by other queries, so its last case is scanned again.
    const Json then = samples_in("old");
    for (size_t row = 0; row < then.size() - (format == "1" ? 2 : 0); ++row)
      CHECK(samples_in("run").at(row) == then.at(row));
  }
}

TEST_CASE("every archive entry replays on the CPU", "[slow]") {
  size_t searched_again = 0;
  for (const auto& folder : fs::directory_iterator(SLIMELAB_SOURCE_DIR "/archive")) {
    if (!folder.is_directory()) continue;
    const std::string name = folder.path().filename();
    Sandbox box;
    fs::copy(folder, box.path("entry"), fs::copy_options::recursive);
    Json record = Json::parse(box.read("entry/record.json"));
    const auto listed = kCpuReplays.find(name);
    const bool is_run = listed != kCpuReplays.end();
    if (is_run) {
      record["inputs"]["overrides"] = listed->second.overrides;
      box.write("entry/record.json", record.dump());
      ++searched_again;
    }
    const Ended ended = box.shell(
        std::string("CUDA_VISIBLE_DEVICES= slimelab replay entry --warmup 0 --repeats 1 ") +
        (is_run ? "--time-limit 600" : "--budget 0"));  // sanitizers slow a part down by far
    INFO(name << '\n' << ended.all());
    CHECK(ended.status == 0);
    const size_t equal = is_run ? listed->second.equal_cases : 0;
    CHECK(occurrences(ended.out, "The hits are equal") == equal);
    CHECK(occurrences(ended.out, "pass the plain reference") == record["cases"].size() - equal);
    if (name.ends_with("on-h200"))
      CHECK_THAT(ended.err, has("the CPU plugins of the same names stand in"));
  }
  CHECK(searched_again == kCpuReplays.size());
}

TEST_CASE("the small cases of entries that need a GPU have the same hits on the CPU", "[slow]") {
  const auto [entry, index, search] = GENERATE(table<std::string, size_t, std::string>(
      {{"2026-12-26-every-5x5", 0, "find --seed all -n 5 --center 51069,419124 --radius 20"},
       {"2026-12-26-any-6x6", 1, "find --seed all -n 6 --center 51069,419124 --radius 500"},
       {"2026-12-29-ring-tail", 2,
        "farm --seed 1 --mask chunks --radius 10000 --count-by score"}}));
  CAPTURE(entry);
  Sandbox box;
  REQUIRE(box.run(search + " --device cpu --time-limit 600 --out run").status == 0);
  const Json now = Json::parse(box.read("run/record.json")).at("cases").at(0);
  const Json then = Json::parse(box.shell("cat $SOURCE/archive/" + entry + "/record.json").out)
                        .at("cases")
                        .at(index);
  for (const char* field : {"key", "count", "hits_digest"}) CHECK(now.at(field) == then.at(field));
}

}  // namespace slimelab::test::replay_test
