// The researcher's loop, through the real program: sweeps, gates, counts, and entries to hand on.
#include "record/json.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::research_test {
namespace {

const std::string kKnobs = " --plugin-dir $PLUGINS/knobs --device cpu --seed 1 ";

struct Bench : Sandbox {
  Ended expect(int status, const std::string& command, const std::string& message = "") {
    Ended ended = shell(command);
    INFO(command << '\n' << ended.all());
    REQUIRE(ended.status == status);
    if (!message.empty()) CHECK_THAT(ended.all(), has(message));
    return ended;
  }

  Json record(const std::string& folder) const {
    return Json::parse(read(folder + "/record.json"));
  }

  /// A copy of a run whose rounds all took these seconds, give or take 1%, row by row.
  void retime(const std::string& from, const std::string& to, const std::vector<double>& seconds) {
    Json edited = record(from);
    for (size_t row = 0; row < seconds.size(); ++row) {
      size_t round = 0;
      for (Json& sample : edited["cases"][0]["results"][row]["samples"])
        sample["wall_seconds"] = seconds[row] * (1 + 0.01 * (round++ * (row + 1) % 3));
    }
    expect(0, "mkdir -p " + to);
    write(to + "/record.json", edited.dump());
  }
};

}  // namespace

TEST_CASE("a sweep names its best setting, and stores each round") {
  Bench box;
  const Ended ended = box.expect(
      0,
      "slimelab find -n 2 --radius 60 --scanner knobs --option stride=1 --option stride=3 "
      "--option 'note==a,b' --threads 1,2 --warmup 1 --repeats 2 --out run" +
          kKnobs,
      "Fastest: knobs stride=");
  CHECK_THAT(ended.out, has("95% interval") && has("CPU time") && has("score ") && !has("/tp"));
  const Ended rounds = box.shell("cat run/timings.csv");
  CHECK_THAT(rounds.out,
             has("case,label,scanner,device,threads,round,warmup,setup_seconds,wall_seconds,device_"
                 "seconds,"
                 "cpu_seconds,anchors,option_fault,option_note,option_share,option_stride\n") &&
                 has(",14641,none,\"'=a,b\",0.5,3\n"));
  REQUIRE(rounds.rows().size() == 12);
  CHECK(rounds.rows(7)[9] == "1,knobs stride=3 threads=2,knobs,cpu,2,1,1");
  const Json first = box.record("run")["cases"][0];
  CHECK(first["results"][3]["axes"] == Json{{"stride", "3"}, {"threads", "2"}});
  CHECK(first["results"][0]["samples"][1]["phases"]["score"] > 0);
  CHECK(first["standing"]["fastest"] < 4);
  CHECK_THAT(box.read("run/report.html"),
             has("Fastest: ") && has("Speed by stride") && has("Speed by threads"));
  box.expect(2, "slimelab resume run --threads 1,2", "one number of threads");
  box.expect(0, "rm run/record.json && slimelab resume run", "Fastest: ");
}

TEST_CASE("a round repeats a short search, and auto repeats stop at their limit") {
  Bench box;
  box.expect(0,
             "slimelab find -n 2 --radius 1 --scanner knobs --min-time 0.2 --out short" + kKnobs);
  CHECK(box.record("short")["cases"][0]["results"][0]["samples"][0]["searches"] > 1);
  const Json before = box.record("short")["cases"];
  box.expect(0, "rm short/record.json && slimelab resume short");
  CHECK(box.record("short")["cases"] == before);
  box.expect(0,
             "slimelab find -n 2 --radius 9 --scanner knobs,direct --repeats auto --race-time 0 "
             "--out two" +
                 kKnobs);
  CHECK(box.record("two")["cases"][0]["results"][0]["samples"].size() == 2);
}

TEST_CASE("threads that get no core bring a warning") {
  Bench().expect(0,
                 "slimelab find --seed 1 -n 9 --radius 1 --scanner $PLUGINS/idle-cpu.so --option "
                 "parts=2 --option sleep=30 --repeats 2",
                 "warning: the machine was busy");
}

TEST_CASE("the gate fails what is surely slower, and not what has drifted") {
  Bench box;
  box.expect(0,
             "slimelab find -n 2 --radius 9 --scanner direct,knobs --repeats 9 --out run" + kKnobs);
  box.retime("run", "old", {1, 2});
  const auto gate = [&](int status, const std::vector<double>& seconds, const std::string& message,
                        const std::string& more = "") {
    box.retime("run", "new", seconds);
    box.expect(status, "slimelab compare old new --fail-if-slower 5% " + more, message);
  };
  gate(0, {1, 2}, "The gate at 5% is passed");
  gate(0, {1.5, 3}, "baseline");
  gate(0, {1, 2.1}, "more rounds would tell more");
  gate(1, {1, 2.6}, "error: knobs on cpu is slower: its time is +30.0%");
  gate(1, {0.5, 1.3}, "SLOWER");
  gate(1, {1, 1}, "error: direct on cpu is slower", "--baseline knobs --format csv");
  Json other = box.record("old");
  other["cases"].push_back(other["cases"][0]);
  other["cases"][1]["key"] = "another";
  box.write("new/record.json", other.dump());
  box.expect(1, "slimelab compare new old --fail-if-slower 5%", "lacks the case");
  other["cases"][0]["results"].erase(1);
  box.write("new/record.json", other.dump());
  box.expect(1, "slimelab compare old new --fail-if-slower 5%", "is missing from the new run");
  gate(2, {1, 2}, "not the label", "--baseline nothing");
  box.expect(2, "slimelab compare old new --fail-if-slower 0.05", "such as 5%");
  box.expect(2, "slimelab compare old --fail-if-slower 5%", "two runs");
  box.expect(0, "slimelab find -n 2 --radius 9 --scanner knobs --out once" + kKnobs);
  box.expect(2, "slimelab compare once once --fail-if-slower 5%", "two timed rounds");
  box.expect(0, "slimelab compare old new --format csv",
             "anchors_per_second,speed,run,remarks,speed_low,speed_high,version,hash,score,score_"
             "low,score_high,gap\n");
}

TEST_CASE("counts by keys have their columns, and are stored, resumed and replayed") {
  Bench box;
  const std::string search =
      "slimelab find --seed 1..2 --pattern 2x1 --mismatches 2 --radius 10 --count-by ";
  const Ended ended = box.expect(0, search + "score --format csv --out run", "1.5 times");
  CHECK(ended.out.starts_with("score,count,expected,case\n0,"));
  CHECK_THAT(ended.out, has(",714.42,1\n1,") && has(",158.76,1\n2,") && has(",8.82,1\n"));
  CHECK(box.read("run/counts.csv") == ended.out);
  CHECK(box.run("resume run").out == ended.out);
  CHECK(box.shell("rm run/record.json && slimelab resume run").out == ended.out);
  CHECK(box.shell(search + "score --format csv --scanner $PLUGINS/plain-cpu.so").out == ended.out);
  box.expect(0, "slimelab replay $(slimelab archive run)", "The hits are equal (882)");
  CHECK(Json::parse(box.shell(search + "seed --format json").out)["counts"][1] ==
        Json{{"seed", "2"}, {"count", 441}, {"expected", 441}, {"case", 1}});

  box.expect(2, search + "chunk", "seed");
  box.expect(2, search + "seed --nearest 3", "either");
  box.expect(2, "slimelab farm --seed 1 --count-by score --best 3", "either");
  box.expect(2, "slimelab find --seed all -n 2 --count-by seed", "the limit is 1,000,000");
}

TEST_CASE("a scanner that counts under wrong keys is caught") {
  Bench box;
  const std::string search =
      "slimelab find --pattern 2x1 --mismatches 2 --radius 10 --count-by score" + kKnobs;
  box.expect(1, search + "--scanner direct,density,knobs --option fault=other-key",
             "but under other keys");
  box.expect(1, search + "--scanner knobs --option fault=no-key", "without their keys");
  box.expect(1, search + "--scanner knobs --option fault=odd-key", "under the score -1");
  const Ended ended = box.expect(
      1, "slimelab check $PLUGINS/knobs/knobs-cpu.so --option fault=other-key", " count by=");
  box.expect(1, ended.out.substr(ended.out.rfind("slimelab check")), "but the reference finds");
}

TEST_CASE("a replay says which builds it has, and runs what it can") {
  Bench box;
  box.write("e.yaml",
            "{seed: 1, n: 2, radius: 50, device: cpu, repeats: 2, scanners: [direct,\n"
            " {library: a/knobs-cpu.so, label: before}, {library: b/knobs-cpu.so, label: after}]}");
  box.expect(0, "cp -r $PLUGINS/knobs a; cp -r $PLUGINS/knobs-2 b; slimelab run e.yaml --out run",
             "build");
  const std::string hash = box.record("run")["cases"][0]["results"][1]["plugins"][0]["hash"];

  const Ended half = box.expect(0, "slimelab replay run --plugin-dir b",
                                "Ask for knobs-cpu.so (version 1, hash " + hash);
  CHECK_THAT(half.out, has("skipped") && has("The hits are equal") && !has("ranking holds here."));
  const Ended both =
      box.expect(0, "slimelab replay run run --plugin-dir a --plugin-dir b --format json");
  const Json rows = Json::parse(both.out);
  REQUIRE(rows.size() == 6);
  for (const Json& row : rows) CHECK(row["now_hash"] == row["then_hash"]);
  CHECK(box.run("replay run run --format csv").rows().size() == 6);
  box.expect(0, "cp a/knobs-cpu.so b && slimelab replay run --trust", "are now one build");

  box.expect(0, "slimelab find -n 2 --radius 50 --scanner knobs --out one" + kKnobs);
  box.expect(0, "slimelab replay one --plugin-dir $PLUGINS/knobs-2",
             "warning: another build of knobs on cpu stands in: version 2");
  box.expect(2, "slimelab replay one", "hash " + hash);
}

TEST_CASE("an entry may keep all its hits") {
  Bench box;
  box.expect(0,
             "slimelab find --seed 1 --pattern '#' --radius 50 --out run && "
             "mv $(slimelab archive run --all-hits) all && mv $(slimelab archive run) few");
  CHECK(box.shell("zcat all/hits.csv.gz").out == box.read("run/hits.csv"));
  box.expect(0, "slimelab replay all", "The hits are equal");
  box.expect(2, "slimelab archive few --all-hits", "only the first 200");
  box.expect(1, "sed 900d run/hits.csv | gzip > all/hits.csv.gz && slimelab replay all",
             "The hits differ");
  box.expect(2, "truncate -s 2000 all/hits.csv.gz && slimelab replay all", "damaged");
}

TEST_CASE("a plugin in C passes check, and its entry replays where only the source is left",
          "[slow]") {
  Bench box;
  box.expect(
      0,
      "slimelab new-plugin mine --lang c && cd mine && echo secret > .env && ln -s /etc/passwd "
      "link && "
      "git init -q && git add *.* && git -c user.name=a -c user.email=a@b commit -qm first && "
      "cmake -B build && cmake --build build && slimelab check build/mine-cpu.so && "
      "slimelab run race.yaml --radius 50 --scanner direct,mine --out runs/race && "
      "mv $(slimelab archive runs/race --with-source .) ../entry",
      "mine on cpu passes");
  const Json source = box.record("entry")["sources"][0];
  CHECK(source["commit"].get<std::string>() + '\n' == box.shell("git -C mine rev-parse HEAD").out);
  CHECK(source["has_changes"] == false);
  CHECK(box.shell("cd entry/source/mine && LC_ALL=C ls -A").out ==
        "CMakeLists.txt\nREADME.md\ncpu.c\nrace.yaml\n");
  box.expect(0, "cd mine && echo >> cpu.c && slimelab archive runs/race --with-source .",
             "may not be the source that ran");

  box.expect(2,
             "cd mine && echo '#include \"../../outside.h\"' >> cpu.c && touch ../outside.h && "
             "slimelab archive runs/race --with-source .",
             "does not build by itself");

  box.expect(1, "CC=/bin/false slimelab replay entry --build-sources --device cpu",
             "does not build here");
  box.expect(0, "rm -rf mine && slimelab replay entry --device cpu", "add --build-sources");
  const Ended built =
      box.expect(0, "slimelab replay entry --build-sources --device cpu --format csv");
  CHECK_THAT(built.out, has(",mine,equal,cpu,ok,"));
  CHECK_THAT(built.err, !has("missing") && !has("stands in"));
  box.expect(2, "echo >> entry/source/mine/cpu.c && slimelab replay entry --build-sources",
             "was edited");
}

}  // namespace slimelab::test::research_test
