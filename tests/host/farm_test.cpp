// `farm` and `map`, through the real program.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "reference/reference.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/subject.hpp"

namespace slimelab::test::farm_test {
namespace {

using Rows = std::vector<std::string>;

/// Rows without their seed.
Rows farm_rows(const std::string& flags, int columns = 4) {
  const Ended ended = Sandbox().run("farm --format csv " + flags);
  INFO(ended.err);
  REQUIRE(ended.status == 0);
  Rows rows = ended.rows(columns);
  for (std::string& row : rows) row.erase(0, row.find(',') + 1);
  return rows;
}

void check_known_answers(const std::string& device) {
  const std::string seed = "--device " + device + " --seed -2152535657050944081 --radius 1000 ";
  CHECK(farm_rows(seed + "--mask chunks --at-least 39 --all-positions").size() == 34);
  CHECK(farm_rows(seed + "--mask chunks --best 5") ==
        Rows{"949,-923,43", "245,481,40", "-624,-339,40", "669,-643,40", "-623,-701,40"});
  CHECK(farm_rows(seed + "--mask chunks --fewest --best 3") ==
        Rows{"-222,531,3", "238,748,3", "-965,56,3"});
  CHECK(farm_rows(seed + "--best 5") == Rows{"949,-923,10789", "-623,-701,10261", "670,-644,10173",
                                             "246,483,10169", "-554,271,10123"});
  CHECK(farm_rows(seed + "--at-least 10169", 6).back() == "246,483,10169,3951,7741");
  CHECK(farm_rows(seed + "--fewest --best 3") ==
        Rows{"-979,-229,772", "238,749,788", "580,477,861"});
  CHECK(farm_rows(seed + "--at-most 772", 6) == Rows{"-979,-229,772,-15664,-3650"});
  CHECK(
      farm_rows("--seed 77 --radius 100 --mask chunks --device " + device).at(9).ends_with(",31"));
}

void check_listed_answer(const std::string& flags, const std::string& file) {
  Rows wanted;
  for (const auto& row : answer_rows(file))
    wanted.push_back(fmt::format("{},{},{}", row[0], row[1], row[2]));
  Rows got = farm_rows(flags + " --mask chunks --all-positions");
  std::sort(wanted.begin(), wanted.end());
  std::sort(got.begin(), got.end());
  CHECK(got == wanted);
}

}  // namespace

TEST_CASE("farm gives the known answers") {
  check_known_answers("cpu");
  check_listed_answer("--seed 0 --x0 -20000 --z0 -20000 --width 40000 --height 40000 --at-least 45",
                      "ring-seed0-at-least-45.csv");
}

TEST_CASE("farm gives the known answers on the GPU", "[cuda]") {
  check_known_answers("cuda");
  check_listed_answer("--seed 61692151016558 --radius 1874990 --at-least 54 --device cuda",
                      "ring-seed61692151016558-world-at-least-54.csv");
}

TEST_CASE("a search of all seeds offers worlds whose biomes cost the site nothing") {
  Sandbox box;
  const Ended ended = box.run(
      "farm --seed all --game-version 1.21 --radius 0 --best 1 --scanner hunt --stop-after 60 "
      "--device cpu --format csv");
  REQUIRE(ended.status == 0);
  const size_t end = ended.err.rfind(" (biomes cost nothing)");
  REQUIRE(end != std::string::npos);
  const size_t start = ended.err.rfind(' ', end - 1);
  const std::string row = ended.rows(6).at(0);
  CHECK(farm_rows("--game-version 1.21 --radius 0 --seed" + ended.err.substr(start, end - start),
                  6) == Rows{row.substr(row.find(',') + 1)});
}

TEST_CASE("a limit beyond the bound's range, and the end of int32, lose nothing") {
  CHECK(farm_rows("--seed 1 --radius 12 --inner 120 --at-most 49000 --all-positions").size() ==
        625);
  CHECK(farm_rows("--seed 1 --x0 -2147483647 --z0 0 --width 4 --height 1 --mask 3x3").size() == 1);
}

TEST_CASE("ties among all seeds are settled by the lowest") {
  const Ended ended = Sandbox().shell(
      "timeout 60 slimelab farm --seed all --center 1000,1000 --radius 0 --mask 2x2 --best 3 "
      "--format csv");
  CHECK(ended.rows(1) == Rows{"7178", "8778", "26205"});
}

TEST_CASE("a world full of ties is settled near its centre", "[slow]") {
  const Rows near = farm_rows("--seed 5 --mask 5x5 --fewest --radius 200");
  CHECK(near.size() == 10);
  CHECK(farm_rows("--seed 5 --mask 5x5 --fewest --world") == near);
  Sandbox box;
  CHECK(box.run("farm --seed 5 --mask 5x5 --fewest --world").status == 0);
  CHECK(!exists(box.path("runs")));  // it was not taken for a long search
  CHECK_THAT(box.run("farm --seed 5 --mask 3x3 --fewest --radius 50").err, has("sites are rare"));
  CHECK(farm_rows("--seed 5 --outer 8 --inner 0 --world") ==
        farm_rows("--seed 5 --outer 8 --inner 0 --radius 200"));
}

TEST_CASE("a disc and a file of the same chunks give the same sites") {
  const Rows disc = farm_rows("--seed 1 --radius 300 --mask disc:8.25");
  CHECK(disc.size() == 10);
  CHECK(
      farm_rows("--seed 1 --radius-blocks 4800 --mask $SOURCE/experiments/patterns/disc-221.txt") ==
      disc);
}

TEST_CASE("the table states the mask, and that biomes are not checked") {
  const std::string out = Sandbox().run("farm --seed 0 --y-offset 20 --radius 50").out;
  CHECK_THAT(out, has("49,660 blocks"));
  CHECK_THAT(out, has("Biomes are not checked"));
  CHECK_THAT(out, has("/tp @s"));
}

TEST_CASE("a map scores the very block that it is given") {
  Sandbox box;
  CHECK_THAT(box.run("map --seed 0").out, has("block 0,0: 4005 slime blocks"));
  CHECK_THAT(box.run("map --seed 0 --center-block -284336,-124752 --y-offset 20").out,
             has("11773 slime blocks"));
}

TEST_CASE("a map has north up, in each of its forms") {
  Sandbox box;
  const std::string map = "map --seed 550986 --center -4,-3 --pattern '###/#.#/###' ";
  const std::string text = box.run(map).out;
  CHECK_THAT(text, has("##::##"));
  CHECK(text.find("\n     -4 ") < text.find("\n     -3 "));
  CHECK(text.find('\x1b') == std::string::npos);
  REQUIRE(box.run(map + "--out a.svg").status + box.run(map + "--out a.png").status == 0);
  CHECK_THAT(box.read("a.svg"), has(">chunk x (north is up)<"));
  CHECK(box.read("a.png").starts_with("\x89PNG"));
  CHECK(box.run(map + "--out a.png").status == 2);
}

TEST_CASE("on a terminal a farm has a map, in colour unless NO_COLOR is set") {
  Sandbox box;
  const std::string on_terminal = "script -qec 'slimelab farm --seed 0 --radius 50' /dev/null";
  CHECK_THAT(box.shell(on_terminal).out, has("\x1b[1;97;48;5;"));
  const std::string plain = box.shell("NO_COLOR=1 " + on_terminal).out;
  CHECK_THAT(plain, has("@@"));
  CHECK_THAT(plain, !has("48;5;"));
}

TEST_CASE("the README's commands give the scores of its records") {
  const Ended ended = Sandbox().shell(R"sh(
    grep -E '^[|].*[|] [0-9,]+ [|].*--seed' "$SOURCE/README.md" | tr -d '`' |
    while IFS='|' read -r _ _ score _ words _; do
      slimelab $words --radius 0 --format csv | cut -d, -f4 | grep -x "${score//[, ]/}"
    done)sh");
  CHECK(ended.out == "13148\n15185\n17209\n19649\n20505\n78\n54\n");
}

}  // namespace slimelab::test::farm_test
