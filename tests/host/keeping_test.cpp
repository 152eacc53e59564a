// Nothing that a run has stored is lost: not by an upgrade, a failure, or a folder that looks
// finished and is not.
#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::keeping_test {
namespace {

const std::string kSearch = "find --seed 1 --pattern 3x1 --radius 6000 --device cpu --format csv ";
const std::string kSmall = "--seed 0 -n 2 --radius 1000 --device cpu --format csv ";

/// An installation in lab/, with a run that its plugin `direct` has left unfinished.
struct Unfinished : Sandbox {
  explicit Unfinished(const std::string& scanner) {
    shell(
        "mkdir -p lab/lib/slimelab; cp -r $PLUGINS/../../bin lab; cp "
        "$PLUGINS/../../lib/slimelab/direct-cpu.so lab/lib/slimelab;"
        "cp -r lab/lib/slimelab old; cp old/direct-cpu.so mine.so");
    // It begins without the limit, which a copy of the plugin may exceed.
    shell("lab/bin/slimelab " + kSearch + "--threads 1 --stop-after 0.001 --out run --scanner " +
          scanner);
    const Ended cut = shell("ulimit -f 300; lab/bin/slimelab resume run");
    REQUIRE_THAT(cut.err, has("slimelab resume run"));
    shell("echo >>lab/lib/slimelab/direct-cpu.so; echo >>mine.so");  // the upgrade
  }

  /// Returns what it said.
  std::string check_resume(const std::string& flags) {
    const Ended ended = shell("lab/bin/slimelab resume run " + flags);
    INFO(ended.err);
    CHECK(ended.status == 0);
    CHECK((ended.out == run(kSearch).out));
    CHECK(!exists(path("run/journal.plugins")));
    return ended.err;
  }
};

}  // namespace

TEST_CASE("after an upgrade, the run folder's copy of a plugin is loaded only on the user's word",
          "[slow]") {
  Unfinished box(GENERATE("direct", "./mine.so"));
  const Ended refused = box.shell("lab/bin/slimelab resume run");
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, has("has changed") && has("--trust"));
  CHECK_THAT(box.check_resume("--trust"), !has("start again"));
}

TEST_CASE("a run with no copy, as the first release left them, finds its build by the hash",
          "[slow]") {
  Unfinished box("direct");
  box.shell("rm -r run/journal.plugins");
  SECTION("in the old folder") {
    CHECK_THAT(box.check_resume("--plugin-dir old"), !has("start again"));
  }
  SECTION("or scans again") {
    CHECK_THAT(box.check_resume(""), has("start again"));
  }
}

TEST_CASE("a failure never replaces a good result") {
  Sandbox box;
  box.shell("cp $PLUGINS/plain-cpu.so mine.so");
  const std::string others = GENERATE("", "--scanner tiled --scanner $PLUGINS/crashes-cpu.so");
  box.run("find " + kSmall + "--out run --scanner ./mine.so " + others);
  const std::string hits = box.read("run/hits.csv");
  const std::string record = box.read("run/record.json");
  REQUIRE(hits.size() > 1000);
  box.write("mine.so", "");
  CHECK((box.run("resume run").out == hits));
  CHECK((box.read("run/hits.csv") == hits));
  CHECK((box.read("run/record.json") == record));
}

TEST_CASE("a run whose only scanner has failed does not look finished") {
  Sandbox box;
  CHECK(box.run("find " + kSmall + "--out run --scanner $PLUGINS/crashes-cpu.so").status == 1);
  CHECK(!exists(box.path("run/record.json")));
  CHECK(!exists(box.path("run/hits.csv")));
  CHECK_THAT(box.run("archive run").err, has("not finished"));
}

TEST_CASE("hits that were cut short are not archived, and resume brings them back") {
  Sandbox box;
  const std::string hits = box.run("find " + kSmall + "--out run").out;
  box.shell(fmt::format("sed -i '{},$d' run/hits.csv", GENERATE(2, 202, 300)));
  const Ended refused = box.run("archive run");
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, has("cut short") && has("slimelab resume run"));
  CHECK(box.run("resume run").status == 0);
  CHECK((box.read("run/hits.csv") == hits));
  CHECK(box.shell("slimelab archive $(slimelab archive run)").status == 0);
}

TEST_CASE("a disk that is full at the start leaves no folder in the way") {
  Sandbox box;
  const std::string search = "slimelab find " + kSmall + "--out run";
  CHECK(box.shell(fmt::format("ulimit -f {}; {}", GENERATE(0, 1), search)).status == 1);
  CHECK(!exists(box.path("run")));
  CHECK(box.shell(search).status == 0);
}

TEST_CASE("each file is on the disk before it gets its name") {
  Sandbox box;
  box.write("spy.c", R"(#define _GNU_SOURCE
      #include <dlfcn.h>
      #include <stdio.h>
      int fsync(int fd) { fputs("fsync\n", stderr); return 0; }
      int rename(const char* from, const char* to) {
        fprintf(stderr, "%s\n", to);
        return ((int (*)(const char*, const char*))dlsym(RTLD_NEXT, "rename"))(from, to);
      })");
  const Ended ended = box.shell(
      "cc -shared -fPIC spy.c -o spy.so && ASAN_OPTIONS=verify_asan_link_order=0 "
      "LD_PRELOAD=$PWD/spy.so slimelab find " +
      kSmall + "--out run");
  for (const char* file : {"experiment.yaml", "hits.csv", "report.html", "record.json"}) {
    CHECK_THAT(ended.err, has(fmt::format("fsync\nrun/{}\nfsync\n", file)));
  }
}

TEST_CASE("any valid text is stored and read back") {
  const std::string text =
      GENERATE("caf\\xc3\\xa9", "a\\xef\\xbf\\xbdb", "a\\xf4\\x8f\\xbf\\xbf", "a\\xef\\xbf\\xbe",
               "a:\\xc2\\xa0#b\\xc2\\x85\\x22 #\\x5c", "\\xef\\xbb\\xbfa\\rb");
  Sandbox box;
  const Ended ended = box.shell(fmt::format(
      "set -e; T=$'{}'; echo 2x2 > \"$T.txt\"\n"
      "slimelab find --seed-text \"$T\" --name \"$T\" --pattern \"$T.txt\" --radius 300 --out run\n"
      "slimelab replay run; rm run/record.json; slimelab resume run",
      text));
  INFO(text << '\n' << ended.err);
  CHECK(ended.status == 0);
}

TEST_CASE("what a folder could not give back is refused at the start") {
  const auto [command, cause] = GENERATE(table<std::string, std::string>(
      {{"slimelab find -n 2 --seed $'caf\\xe9'", "not UTF-8"},
       {"slimelab map --seed $'caf\\xe9'", "not UTF-8"},
       {"echo 2x2 > $'\\xe9.txt'; slimelab find --seed 1 --pattern $'\\xe9.txt'",
        "rename the file"},
       {"mkdir $'\\xe9'; slimelab find --seed 1 -n 2 --plugin-dir $'\\xe9'", "not UTF-8"},
       {"slimelab run --seed 1 --radius 0 --repeats 10000 $(printf -- '-n %s ' {1..50} {1..50} "
        "{1..50})",
        "the limit is 512 MiB"}}));
  Sandbox box;
  const Ended ended = box.shell(command);
  CHECK(ended.status == 2);
  CHECK_THAT(ended.err, has(cause));
  CHECK(!exists(box.path("runs")));
}

TEST_CASE("a record of more than 64 MiB opens") {
  Sandbox box;
  REQUIRE(box.run("find " + kSmall + "--out run").status == 0);
  CHECK(box.shell("head -c 72M /dev/zero | tr '\\0' ' ' >> run/record.json; slimelab compare run")
            .status == 0);
  CHECK_THAT(box.shell("truncate -s 1G run/record.json; slimelab compare run").err,
             has("limit of 512 MiB"));
}

TEST_CASE("a folder that hits cannot be sorted in is named") {
  const Ended ended =
      Sandbox().shell("TMPDIR=/no/such/place slimelab find --seed 0 --pattern '#' --radius 999");
  CHECK(ended.status == 1);
  CHECK_THAT(ended.err, has("/no/such/place") && has("TMPDIR"));
}

TEST_CASE("a name cannot steer a terminal, a spreadsheet or a page") {
  Sandbox box;
  box.write("e.yaml", R"(
name: &name "a\e[2J\x9b1m\u202eb\u2066c\u2028d\x85e\nSECOND"
description: *name
seed: 0
radius: 200
cases: [{name: *name, pattern: {rows: 2x2, name: *name}, scanners: [{name: tiled, device: cpu, label: *name}, direct]}]
)");
  const Ended ended = box.shell(
      "set -e; slimelab run e.yaml --out run; slimelab run e.yaml --dry-run; slimelab replay run\n"
      "slimelab compare run; slimelab compare run --format markdown; slimelab compare run --format "
      "json\n"
      "slimelab resume run --format json; slimelab resume run --format csv; cat run/hits.csv");
  REQUIRE(ended.status == 0);
  CHECK_THAT(ended.all(), has("e SECOND") && !has("\nSECOND"));
  for (const char* control : {"\x1B", "\xC2\x9B", "\xC2\x85", "\xE2\x80\xAE", "\xE2\x81\xA6",
                              "\xE2\x80\xA8"}) {  // NOLINT(misc-misleading-bidirectional)
    CHECK_THAT(ended.all() + box.read("run/report.html"), !has(control));
  }
}

}  // namespace slimelab::test::keeping_test
