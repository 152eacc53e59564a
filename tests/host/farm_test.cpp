// `farm` and `map`, through the real program.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "query/reference.hpp"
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

struct Position {
  int64_t seed, x, z, score, block_x, block_z;
};

/// A farm search straight from its definition, with a rectangle or a small ring of blocks.
struct Definition {
  Region region;
  int64_t seeds;
  int side;  ///< of a square mask of chunks, or 0 for the blocks from 3 to 20 away
  int sign;

  int64_t score(int64_t seed, int64_t block_x, int64_t block_z) const {
    int64_t sum = 0;
    for (int i = 0; i < side * side; ++i) {
      sum += reference::is_slime(seed, (block_x >> 4) - side / 2 + i % side,
                                 (block_z >> 4) - side / 2 + i / side);
    }
    for (int i = 0; side == 0 && i < 41 * 41; ++i) {
      const int dx = i % 41 - 20;
      const int dz = i / 41 - 20;
      if (dx * dx + dz * dz <= 9 || dx * dx + dz * dz > 400) continue;
      sum += reference::is_slime(seed, (block_x + dx) >> 4, (block_z + dz) >> 4);
    }
    return sum;
  }

  Position best_in(int64_t seed, int64_t x, int64_t z) const {
    Position best{seed, x, z, score(seed, 16 * x, 16 * z), 16 * x, 16 * z};
    for (int i = 1; side == 0 && i < 256; ++i) {
      const int64_t here = score(seed, 16 * x + i / 16, 16 * z + i % 16);
      if (sign * here > sign * best.score)
        best = {seed, x, z, here, 16 * x + i / 16, 16 * z + i % 16};
    }
    return best;
  }

  Rows sites(size_t keep) const {
    std::vector<Position> all;
    for (int64_t i = 0; i < seeds * region.width * region.height; ++i) {
      all.push_back(best_in(i % seeds, region.x0 + i / seeds % region.width,
                            region.z0 + i / seeds / region.width));
    }
    const auto rank = [&](const Position& p) {
      const int64_t dx = p.x - (region.x0 + region.width / 2);
      const int64_t dz = p.z - (region.z0 + region.height / 2);
      return std::tuple(-sign * p.score, dx * dx + dz * dz, p.x, p.z, p.seed);
    };
    std::sort(all.begin(), all.end(), [&](auto& a, auto& b) { return rank(a) < rank(b); });
    Rows rows;
    for (auto p = all.begin(); p != all.end() && rows.size() < keep; ++p) {
      const auto is_near = [&](const Position& q) {
        return q.seed == p->seed && std::abs(q.x - p->x) <= 8 && std::abs(q.z - p->z) <= 8;
      };
      if (std::any_of(all.begin(), p, is_near)) continue;
      rows.push_back(
          fmt::format("{},{},{},{},{},{}", p->seed, p->x, p->z, p->score, p->block_x, p->block_z));
    }
    return rows;
  }
};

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

TEST_CASE("sites follow their definition, whatever the scanner and the threads") {
  const int trial = GENERATE(range(0, 12));
  std::mt19937 random(trial);
  const auto up_to = [&](int most) { return static_cast<int64_t>(1 + random() % most); };
  const bool blocks = trial % 4 == 0;
  const Definition definition{
      {up_to(900) - 450, up_to(900) - 450, up_to(blocks ? 24 : 150), up_to(blocks ? 12 : 90)},
      blocks ? 1 : up_to(3),
      blocks ? 0 : static_cast<int>(up_to(6)),
      trial % 3 == 0 ? -1 : 1};
  const size_t keep = up_to(12);
  const Region& region = definition.region;
  const std::string flags = fmt::format(
      "farm --format csv --seed 0..{} --x0 {} --z0 {} --width {} --height {} --best {} {} {} "
      "--scanner density,direct,fft --device cpu --threads {}",
      definition.seeds - 1, region.x0, region.z0, region.width, region.height, keep,
      blocks ? "--inner 3 --outer 20" : fmt::format("--mask {0}x{0}", definition.side),
      definition.sign < 0 ? "--fewest" : "", up_to(3));
  const Ended ended = Sandbox().run(flags);
  INFO(flags << '\n' << ended.err);
  CHECK(ended.status == 0);
  CHECK(ended.rows(6) == definition.sites(keep));
}

TEST_CASE("a world full of ties is settled near its centre") {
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

}  // namespace slimelab::test::farm_test
