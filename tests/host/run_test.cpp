// `run` and its folder, through the real program.
#include "experiment/commands.hpp"
#include "record/json.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::run_test {
namespace {

constexpr const char* kExperiment = R"(# two seeds
name: small
seeds: [0, {file: lists/more.txt}]
regions:
  - {x0: -500, z0: -500, width: 1000, height: 1000}
  - {center: [0, 0], radius: 100}
patterns: [2x2, '?#?/###/?#?']
scanners: [direct, tiled, {name: fft, precision: double}]
tiles: [128, 256]
warmup: 1
repeats: 2
)";

void write_experiment(const Sandbox& box) {
  box.write("lab/e.yaml", kExperiment);
  box.write("lab/lists/more.txt", "-3558144527798569323\n");
}

void check_race(const std::string& device) {
  Sandbox box;
  write_experiment(box);
  const Ended ended = box.run("run lab/e.yaml --out done --device " + device);
  INFO(ended.all());
  REQUIRE(ended.status == 0);
  for (const char* heading :
       {"set-up", "median wall", "95% interval", "anchors/s", "speed vs direct"}) {
    CHECK_THAT(ended.out, has(heading));
  }
  CHECK(box.read("done/experiment.yaml") == kExperiment);
  CHECK(box.read("done/lists/more.txt") == box.read("lab/lists/more.txt"));
  CHECK_THAT(box.read("done/hits.csv"), has("\n-3558144527798569323,-62,-47,4,-992,-752,2,"));

  const Json record = Json::parse(box.read("done/record.json"));
  CHECK(record["format"] == 1);
  REQUIRE(record["cases"].size() == 4);
  const Json& first = record["cases"][0];
  CHECK(first["question"]["seeds"] == Json{"-3558144527798569323", "0"});
  REQUIRE(first["results"].size() == 4);
  for (const Json& result : first["results"]) {
    CHECK(result["plugins"][0]["hash"].get<std::string>().size() == 32);
    REQUIRE(result["samples"].size() == 3);
    for (const Json& sample : result["samples"]) {
      CHECK(sample["hits_digest"] == first["hits_digest"]);
      CHECK((sample["device_seconds"] > 0) == (device == "cuda"));
    }
  }
  CHECK(first["results"][3]["plugins"][0]["options"]["tile"] == "256");
  CHECK(first["results"][3]["figures"]["rounding_error"] < 1e-9);
}

}  // namespace

TEST_CASE("an experiment races scanners and records every round") {
  check_race("cpu");
}

TEST_CASE("an experiment races scanners on the GPU", "[cuda]") {
  check_race("cuda");
}

TEST_CASE("a missing GPU is one line, not a failure") {
  Sandbox box;
  const Ended ended = box.shell(
      "CUDA_VISIBLE_DEVICES= slimelab run --seed 0 -n 2 --radius 99 --scanner direct,tiled --out "
      "run");
  CHECK(ended.status == 0);
  CHECK(ended.err.find("Skipped on cuda") == ended.err.rfind("Skipped on cuda"));
  CHECK_THAT(ended.err, has("Skipped on cuda"));
  CHECK_THAT(ended.out, !has("cuda"));
  const std::string report = box.read("run/report.html");
  CHECK(report.find("skipped") == report.rfind("skipped"));
  CHECK_THAT(report, has("cuda: skipped"));
}

TEST_CASE("a run overwrites nothing") {
  Sandbox box;
  for (int i = 0; i < 2; ++i)
    REQUIRE(box.run("run --seed 0 -n 2 --radius 9 --name ../x").status == 0);
  CHECK(box.shell("ls -d runs/*-x runs/*-x-2").status == 0);
}

TEST_CASE("a dry run lists the cases and their cost, and writes nothing") {
  Sandbox box;
  write_experiment(box);
  const Ended ended = box.run("run lab/e.yaml --dry-run");
  CHECK(ended.status == 0);
  CHECK_THAT(ended.out, has("Case 4 of 4") && has("tile=256") && has("It would take about"));
  CHECK(!exists(box.path("runs")));
}

TEST_CASE("a sample is marked as a projection") {
  const Ended ended =
      Sandbox().run("run --seed 0 -n 2 --world --scanner direct --device cpu --sample 3");
  CHECK(ended.status == 0);
  CHECK_THAT(ended.out, has("projected from 3 of") && has("Projection:") && has("e9 in all"));
}

TEST_CASE("an answer that differs from `expect` names the anchors and gets no speed") {
  Sandbox box;
  box.write("e.yaml",
            "seeds: -3558144527798569323\nn: 2\nradius: 100\n"
            "expect: {hits: [[-62, -47], [24, -69], [62, -63], [1, 2]]}\n");
  const Ended ended = box.run("run e.yaml");
  CHECK(ended.status == 1);
  CHECK_THAT(ended.err, has("missing: 1 hit, first (1,2)") && has("extra: 1 hit, first (67,-81)"));
  CHECK_THAT(ended.out, !has("anchors/s"));
  box.edit("e.yaml", "[1, 2]", "[67, -81]");
  CHECK(box.run("run e.yaml").status == 0);
}

TEST_CASE("the first experiment's flags override single fields") {
  Sandbox box;
  const std::string run = "run $SOURCE/experiments/fft-vs-direct.yaml --repeats 1 --device cpu ";
  const Ended seam =
      box.run(run + "--x0 50946 --z0 419001 --width 256 --height 256 --tile 128 --format csv");
  CHECK(seam.rows(3) == std::vector<std::string>{"61692151016558,51069,419124"});
  const Ended other = box.run(run + "--seed 5 -n 8 --width 300 --height 200");
  CHECK(other.status == 0);
  CHECK_THAT(other.out, has("8x8; seed 5; 300x200 chunks from 46973,415028"));
  CHECK_THAT(other.err, has("'expect' is not checked"));
}

TEST_CASE("users' text stays text in the page and in CSV") {
  Sandbox box;
  box.write("e.yaml", R"(name: '<script>alert(1)</script>'
description: '"><img src=x>'
seeds: 0
radius: 200
pattern: {rows: 2x2, name: '=cmd|"<b>",x'}
scanners: [{name: tiled, label: '@<u>'}]
)");
  REQUIRE(box.run("run e.yaml --out done").status == 0);
  const std::string page = box.read("done/report.html");
  for (const char* tag : {"<script", "<img", "\"<b>", "<u>", "src=\"http", "href="})
    CHECK_THAT(page, !has(tag));
  CHECK_THAT(page, has("&lt;script&gt;") && has("<svg"));
  CHECK_THAT(box.read("done/hits.csv"), has(R"(,"'=cmd|""<b>"",x")"));
  CHECK_THAT(box.run("compare done --format csv").out, has(",'@<u>,"));
  CHECK_THAT(box.run("compare done --format markdown").out, has(R"(=cmd\|"\<b\>")"));
}

TEST_CASE("the report charts each swept axis") {
  Sandbox box;
  write_experiment(box);
  REQUIRE(box.run("run lab/e.yaml --out done --device cpu").status == 0);
  for (const char* part :
       {"The scanners agree", "Speed by size", "Speed by pattern",
        "Speed by tile:", "The rounding error by tile:", "2x2 matches", "direct-cpu.so"}) {
    CHECK_THAT(box.read("done/report.html"), has(part));
  }
}

TEST_CASE("every command has help with an example, and completes in bash") {
  Sandbox box;
  for (const std::string command : {"find", "farm", "map", "run", "resume", "archive", "replay",
                                    "compare", "plugins", "check", "new-plugin"}) {
    CHECK_THAT(box.run(command + " --help").out, has("Example:  slimelab " + command));
  }
  CHECK(box.run("--version").out == "slimelab " SLIMELAB_VERSION "\n");
  const auto complete = [&](const std::string& words) {
    return box
        .shell("source <(slimelab completion bash); COMP_WORDS=(slimelab " + words +
               "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _slimelab slimelab; echo ${COMPREPLY[*]}")
        .out;
  };
  CHECK(complete("re") == "recover resume replay report\n");
  CHECK(complete("farm --at") == "--at-least --at-most\n");
  CHECK(complete("find --scanner si") == "sieve\n");
  CHECK(complete("compare --format m") == "markdown\n");
  CHECK(complete("largest g") == "group\n");
}

TEST_CASE("zsh and fish complete too, and the man page has every flag") {
  Sandbox box;
  if (box.shell("hash zsh fish man").status != 0) return skip("it needs zsh, fish and man");
  box.write("zsh", R"(compdef() { :; }; compadd() { print -- ${(M)@:#$words[-1]*}; }
    source <(slimelab completion zsh); words=(slimelab $@); CURRENT=$#words; _slimelab)");
  box.write("fish",
            R"(slimelab completion fish | source; complete -C "slimelab $argv" | cut -f1 | xargs)");
  for (const std::string shell : {"zsh -f zsh ", "HOME=$PWD fish -N fish "}) {
    CHECK(box.shell(shell + "rep").out == "replay report\n");
    CHECK(box.shell(shell + "farm --at-l").out == "--at-least\n");
    CHECK(box.shell(shell + "find --scanner sie").out == "sieve\n");
    CHECK(box.shell(shell + "largest gro").out == "group\n");
  }
  const Ended shown = box.shell("slimelab --man | LC_ALL=C MANWIDTH=200 man --warnings -l -");
  CHECK(shown.err.empty());
  for (const Command& command : all_commands()) {
    for (const Key& key : command.keys) CHECK_THAT(shown.out, has(flag_for(key.name)));
  }
}

TEST_CASE("help leads with the common flags and has each once, and a wrong flag points to it") {
  Sandbox box;
  for (const Command& command : all_commands()) {
    const std::string help = box.run(command.name + std::string(" --help")).out;
    for (const Key& key : command.keys) {
      const std::string start = "\n  " + flag_for(key.name) + ' ';
      CHECK_THAT(help, has(start));
      CHECK(help.find(start) == help.rfind(start));
    }
  }
  CHECK_THAT(box.run("farm --help").out, has("\n\nCommon flags:\n  --seed "));
  CHECK(box.run("farm --zzz").err ==
        "error: farm has no flag '--zzz'; slimelab farm --help lists them\n");
}

}  // namespace slimelab::test::run_test
