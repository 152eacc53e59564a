// `find`, through the real program.
#include <fmt/format.h>

#include <algorithm>

#include "reference/reference.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/subject.hpp"

namespace slimelab::test::find_test {
namespace {

using Rows = std::vector<std::string>;
const std::string kSquare = " --x0 -500 --z0 -500 --width 1000 --height 1000 ";

std::string row_text(const Hit& hit) {
  return std::to_string(hit.seed) + "," + std::to_string(hit.x) + "," + std::to_string(hit.z);
}

}  // namespace

TEST_CASE("the table shows a player where to go") {
  const Ended ended = Sandbox().run("find --seed 413563856 --pattern 3x3");
  CHECK(ended.status == 0);
  for (const char* part :
       {"radius 5,000", "chunk x", "block z", "-2816", "55,162", "/tp @s -45056 ~ -31824",
        "slime-finder#seed=413563856&platform=java&x=-45056&z=-31824&zoom=1", "Java Edition",
        "Searched by probe on cpu"}) {
    CHECK_THAT(ended.out, has(part));
  }
}

TEST_CASE("a whole world is searched by the sieve") {
  const Ended ended =
      Sandbox().run("find --seed 61692151016558 -n 5 --world --device cpu --format csv");
  CHECK(ended.out.starts_with("seed,x,z,score,block_x,block_z"));
  CHECK(ended.rows(6) == Rows{"61692151016558,51069,419124,25,817104,6705984"});
  CHECK_THAT(ended.err, has("sieve"));
}

TEST_CASE("an empty result says what chance predicts") {
  const Ended ended = Sandbox().run("find --seed 0 -n 3" + kSquare);
  CHECK(ended.status == 0);
  CHECK_THAT(ended.out, has("0 hits. Chance would predict about 0.001"));
}

// The counts are from a separate brute force over all 2^48 seeds. Chance predicts 52,000 for each.
TEST_CASE("the seeds of a loose pattern are counted exactly, however unevenly they fall") {
  const auto [center, count] = GENERATE(table<std::string, std::string>(
      {{"0,0", "\n0 hits"}, {"1,7", "\n4157 hits"}, {"6,7", "\n847 hits"}}));
  const Ended ended = Sandbox().run(
      "find --seed all --pattern '#...#/.#.#./..#../.#.#./#...#' --count --radius 0 --center " +
      center);
  CHECK_THAT(ended.out, has(count) && has("families"));
}

TEST_CASE("a count equals the length of the list") {
  Sandbox box;
  CHECK(box.run("find --seed 0 --pattern '#' --format csv" + kSquare).rows().size() == 99'994);
  CHECK(box.run("find --seed 0 --pattern '#' --count --format csv" + kSquare).out ==
        "count,case\n99994,1\n");
  CHECK_THAT(box.run("find --seed 0 -n 2 --count --format json" + kSquare).out,
             has("\"count\":104"));
}

TEST_CASE("the nearest hits are those of a full list sorted by distance") {
  const size_t keep = GENERATE(1, 7, 150, 5000);
  std::vector<Hit> hits =
      reference::hits({Seeds({{3, 5}}), around(40, -70, 400), {pattern("2x2")}});
  std::sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) {
    const auto rank = [](const Hit& h) {
      return std::tuple((h.x - 40) * (h.x - 40) + (h.z + 70) * (h.z + 70), h.x, h.z, h.seed);
    };
    return rank(a) < rank(b);
  });
  Rows wanted;
  for (size_t i = 0; i < std::min(keep, hits.size()); ++i) wanted.push_back(row_text(hits[i]));
  CHECK(Sandbox()
            .run("find --seed 3..5 -n 2 --center 40,-70 --radius 400 --format csv --nearest " +
                 std::to_string(keep))
            .rows(3) == wanted);
}

TEST_CASE("the nearest hits of a world, or of all seeds, need no full search") {
  Sandbox box;
  CHECK(box.run("find --seed 1 -n 2 --world --nearest 2 --format csv").rows(3) ==
        Rows{"1,-42,64", "1,42,-78"});
  const Rows lowest = box.run("find --seed 0..1000000 -n 2 --radius 0 --format csv").rows(3);
  REQUIRE(lowest.size() > 3);
  CHECK(box.run("find --seed all -n 2 --radius 50 --nearest 3 --format csv").rows(3) ==
        Rows(lowest.begin(), lowest.begin() + 3));
}

TEST_CASE("each distinct orientation is searched once and named") {
  Sandbox box;
  size_t separately = 0;
  for (const char* turned : {"###/#..", "##/.#/.#", "..#/###", "#./#./##", "###/..#", ".#/.#/##",
                             "#../###", "##/#./#."}) {
    separately += reference::hits(query(0, {-500, -500, 1000, 1000}, pattern(turned))).size();
  }
  for (const std::string scanner : {"auto", "fft", "direct"}) {
    const Ended ended =
        box.run(fmt::format("find --seed 0 --pattern '###/#..' --orientations all --format csv "
                            "--device cpu --scanner {}{}",
                            scanner, kSquare));
    CHECK(ended.rows().size() == separately);
    CHECK_THAT(ended.out, has("mirrored and turned 90"));
  }
  CHECK(box.run("find --seed 0 -n 2 --orientations all --format csv" + kSquare).rows().size() ==
        104);
}

TEST_CASE("mismatches lower the threshold") {
  Stencil loose = pattern("###/#.#/###");
  loose.threshold -= 2;
  const size_t wanted = reference::hits(query(0, {-500, -500, 1000, 1000}, loose)).size();
  REQUIRE(wanted > 0);
  CHECK(Sandbox()
            .run("find --seed 0 --pattern '###/#.#/###' --mismatches 2 --format csv" + kSquare)
            .rows()
            .size() == wanted);
}

TEST_CASE("a list that would be too long is refused with the remedies") {
  const std::string search = GENERATE("--seed 1 -n 2 --world", "--seed all -n 2 --radius 0");
  const Ended ended = Sandbox().run("find " + search);
  CHECK(ended.status == 2);
  for (const char* part : {"chance predicts about", "--nearest", "--count", "--max-hits"}) {
    CHECK_THAT(ended.err, has(part));
  }
}

TEST_CASE("a scanner or device that the user names is never replaced") {
  Sandbox box;
  const Ended declined = box.run("find --seed 0 -n 3 --mismatches 5 --scanner sieve");
  CHECK(declined.status == 2);
  CHECK_THAT(declined.err, has("sieve cannot search"));
  const Ended no_gpu = box.shell("CUDA_VISIBLE_DEVICES= slimelab find --seed 0 -n 3 --device cuda");
  CHECK(no_gpu.status == 1);
  CHECK_THAT(no_gpu.err, has("Skipped on cuda"));
}

TEST_CASE("all seeds at one anchor are solved for") {
  const Ended ended =
      Sandbox().run("find --seed all -n 5 --center 51069,419124 --radius 0 --format csv");
  const Rows seeds = ended.rows(1);
  REQUIRE(seeds.size() == 24);
  CHECK(seeds.front() == "10358701894766");
  CHECK(seeds.back() == "110070658444398");
  CHECK_THAT(ended.err, has("by solver") || has("by arc"));
  CHECK_THAT(ended.err, has("65,536 world seeds"));
}

TEST_CASE("a seed is recovered from chunks that lie far apart") {
  constexpr int64_t kSeed = 123456789012345;
  std::string list = "x,z\n";
  for (int64_t i = 0, found = 0; found < 20; ++i) {
    const int64_t x = i * 137 % 900 - 450;
    const int64_t z = i * 59 % 700 - 300;
    if (!reference::is_slime(kSeed, x, z)) continue;
    list += std::to_string(x) + "," + std::to_string(z) + "\n";
    ++found;
  }
  Sandbox box;
  box.write("seen.csv", list);
  const Rows seeds = box.run("find --seed all --chunks seen.csv --format csv").rows(1);
  CHECK(std::count(seeds.begin(), seeds.end(), std::to_string(kSeed)) == 1);
}

TEST_CASE("a closed pipe ends the program quietly, and a full disk does not") {
  Sandbox box;
  const Ended piped =
      box.shell("slimelab find --seed 0 --pattern '#' --format csv" + kSquare + "| head -2");
  CHECK(piped.rows().size() == 1);
  CHECK(piped.err.empty());
  CHECK(box.run("find --seed 0 -n 2 --radius 9 >/dev/full").status == 1);
}

TEST_CASE("auto takes the GPU for a large search, and not for a small one", "[cuda]") {
  Sandbox box;
  CHECK_THAT(box.run("find --seed 413563856 -n 3").out, has("on cpu"));
  const Ended world = box.run("find --seed 0..99 -n 4 --world --gpus all");
  CHECK(world.status == 0);
  CHECK_THAT(world.out, has("sieve on cuda"));
  CHECK(box.run("find --seed 0 -n 3 --device cuda --gpus 200").status == 2);
  CHECK(
      box.run("find --seed 0 --pattern '#' --device cuda --option buffer=64 --format csv" + kSquare)
          .rows()
          .size() == 99'994);
}

}  // namespace slimelab::test::find_test
