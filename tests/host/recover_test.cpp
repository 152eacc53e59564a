// A seed from the notes of a player who has only seen slimes.
#include <fmt/format.h>

#include <random>

#include "query/world_seeds.hpp"
#include "record/json.hpp"
#include "reference/reference.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::recover_test {
namespace {

constexpr int64_t kWorld = -4172144997902289642;
const std::string kTwenty =
    "45,-32\n14,59\n-60,-14\n0,-12\n40,17\n-22,49\n44,-16\n-1,35\n54,52\n-6,-5\n"
    "-53,40\n-3,-14\n36,16\n19,-5\n36,-10\n-50,9\n1,-25\n-29,-32\n10,20\n-32,-48\n";

/// Random slime chunks of a world, each coordinate times `scale`.
std::string seen(int64_t seed, int count, Rule rule = {}, int scale = 1) {
  std::mt19937 random(count);
  std::string text;
  while (count > 0) {
    const int x = static_cast<int>(random() % 600) - 300;
    const int z = static_cast<int>(random() % 600) - 300;
    if (!reference::is_slime(seed, x, z, rule)) continue;
    text += fmt::format("{},{}\n", x * scale + count % scale, z * scale + scale / 2);
    --count;
  }
  return text;
}

struct Notes : Sandbox {
  Ended recover(const std::string& list, const std::string& flags = "", int status = 0) {
    write("seen.txt", list);
    Ended ended = run("recover --chunks seen.txt " + flags);
    INFO(ended.all().substr(0, 2000));
    REQUIRE(ended.status == status);
    return ended;
  }
};

}  // namespace

TEST_CASE("48 bits lift to the seeds that the game draws, and to those of text") {
  CHECK(world_seeds_of(158581879764246).at(0).seed == kWorld);
  CHECK(world_seeds_of(211761850906979).at(0).seed == 8594768700734077283);
  for (const int64_t hash : {0, -1, 1772835215, INT32_MIN, INT32_MAX}) {
    const WorldSeed first = world_seeds_of(hash & kStateMask).at(0);
    CHECK((first.seed == hash && first.is_from_text));
  }
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 300; ++trial) {
    const uint64_t first = random() & kStateMask;
    const uint64_t drawn = (first >> 16 << 32) + sign_extend(step(first) >> 16);
    std::vector<int64_t> expected;
    for (uint64_t unknown = 0; unknown < 1 << 16; ++unknown) {
      const uint64_t before =
          (((drawn << 16) + unknown - kIncrement) * inverse_of(kMultiplier)) & kStateMask;
      const uint64_t seed = (before >> 16 << 32) + sign_extend(drawn);
      if (((seed ^ drawn) & kStateMask) == 0) expected.push_back(static_cast<int64_t>(seed));
    }
    std::vector<int64_t> found;
    for (const WorldSeed& world : world_seeds_of(static_cast<int64_t>(drawn & kStateMask)))
      found.push_back(world.seed);
    CHECK(std::ranges::count(found, static_cast<int64_t>(drawn)) == 1);
    CHECK(std::ranges::is_permutation(found, expected));
  }
}

TEST_CASE("twenty chunks with one wrong give their seeds, the world's, and the wrong chunk") {
  Notes box;
  const std::string one = "--mismatches 1 ";
  const Ended csv = box.recover(kTwenty, one + "--format csv");
  CHECK(csv.out.starts_with("seed,mismatches,world_seed,origin\n"));
  CHECK_THAT(csv.out, has("\n158581879764246,1,-4172144997902289642,random\n") && has(",1,,\n"));
  CHECK_THAT(csv.err, has("2,618 seeds") && has("Doubted: (-32,-48) by all"));
  std::vector<std::string> seeds = csv.rows(1);
  seeds.erase(std::unique(seeds.begin(), seeds.end()), seeds.end());
  CHECK(seeds.size() == 2618);
  CHECK(box.run("find --seed all --chunks seen.txt --mismatches 1 --format csv").rows(1) == seeds);

  const Json found =
      Json::parse(box.recover(kTwenty, one + "--format json --center 5,5 --radius 12").out);
  const auto slime_in = [&](const Json& chunk) {
    return std::ranges::count_if(seeds, [&](const std::string& seed) {
      return reference::is_slime(std::stoll(seed), chunk["x"], chunk["z"]);
    });
  };
  size_t sure = 0;
  for (int i = 0; i < 25 * 25; ++i)
    sure += slime_in({{"x", i % 25 - 7}, {"z", i / 25 - 7}}) == 2618;
  CHECK(found["sure_slime"].size() == sure);
  for (const Json& chunk : found["sure_slime"]) CHECK(slime_in(chunk) == 2618);
  REQUIRE(found["tests"].size() == 5);
  const Json& test = found["tests"][0];
  CHECK(std::abs(slime_in(test) - 1309) < 200);

  const int x = test["x"];
  const int z = test["z"];
  const std::string more =
      kTwenty + fmt::format("{},{},{:d}\n", x, z, reference::is_slime(kWorld, x, z));
  CHECK(Json::parse(box.recover(more, one + "--format json").out)["count"] < 1600);

  box.write("seeds.csv", csv.out);
  CHECK_THAT(box.run("map --seed-file seeds.csv --radius 12").out,
             has("odds of slime in 2,618 seeds") && has("##"));
  CHECK(box.run("map --seed-file seeds.csv --out odds.png").status == 0);
  CHECK(box.run("map --seed all").status == 2);
}

TEST_CASE("two wrong chunks are found, and a seed from text is named") {
  Notes box;
  const Ended ended = box.recover(seen(1772835215, 24) + "1000,1000\n1001,1000\n");
  CHECK_THAT(ended.out, has("all but 2") && has("(1000,1000) by all") &&
                            has("(1001,1000) by all") && has("short number: 1772835215."));
}

TEST_CASE("a list that fits nothing, or too much, gets its likely causes") {
  Notes box;
  const Ended blocks = box.recover(seen(kWorld, 22, {}, 16));
  CHECK_THAT(blocks.out,
             has("coordinates of blocks, so it is read as those") && has(std::to_string(kWorld)));
  const Ended salted = box.recover(seen(kWorld, 30, {12345}), "--format csv");
  CHECK(salted.rows().empty());
  CHECK_THAT(salted.err,
             has("No seed fits") && has("blocks, they fit none") && has("salt") && has("Bedrock"));
  CHECK_THAT(box.recover(seen(kWorld, 6), "", 2).err, has("add at least 9 more slime chunks"));
  CHECK_THAT(box.recover(seen(kWorld, 13), "--radius 2").out,
             has("Add at least 2 more slime chunks"));
  CHECK_THAT(box.recover(kTwenty, "--mismatches 0").out,
             has("No seed fits") && has("--mismatches 1"));
  CHECK_THAT(box.recover(kTwenty, "--scanner hunt", 2).err, has("may miss"));
  CHECK_THAT(box.recover(kTwenty, "--scanner direct --stop-after 0.2").out, has("Partial result"));
  CHECK_THAT(box.run("recover").err, has("--chunks FILE"));
}

TEST_CASE("a given seed is held against the list") {
  Notes box;
  const std::string seed = fmt::format("--seed {} ", kWorld);
  CHECK_THAT(box.recover(kTwenty + "0,-7,0\n", seed).out,
             has("all but 2") && has("(-32,-48), (0,-7) which is slime"));
  CHECK(box.recover(kTwenty, seed + "--format csv").rows() ==
        std::vector<std::string>{"158581879764246,1,-4172144997902289642,random"});
  CHECK_THAT(box.recover(seen(kWorld, 22, {}, 16), seed).out, has("blocks") && has("fits the 22"));
  CHECK_THAT(box.recover(kTwenty, "--seed Glacier").out, has("another world"));
  box.recover(kTwenty, "--seed 1..5", 2);
}

TEST_CASE("a list of chunks may have a spreadsheet's or a chat's lines around it") {
  Sandbox box;
  box.write("seen.txt", GENERATE("sep=,\nx,z\n-2,0\n5,5\n", "```text\n-2,0\n5,5\n```\n"));
  box.write("clean.txt", "-2,0\n5,5\n");
  const Ended clean = box.run("recover --seed 0 --chunks clean.txt");
  CHECK_THAT(clean.out, has("2 listed chunks"));
  CHECK(box.run("recover --seed 0 --chunks seen.txt").out == clean.out);
}

}  // namespace slimelab::test::recover_test
