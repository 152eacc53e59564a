// Input as people paste it from the game and from other tools, and what is said of blocks.
#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::pasted_test {
namespace {

using Rows = std::vector<std::string>;

/// Every seed has a hit for these flags.
const std::string kAnywhere =
    " --pattern '#' --mismatches 1 --radius 0 --format csv --scanner direct --device cpu";

void check_refusal(const Ended& ended, const std::string& cause) {
  CHECK(ended.status == 2);
  CHECK(ended.out.empty());
  CHECK_THAT(ended.err, has(cause));
}

}  // namespace

TEST_CASE("a pasted seed is read, by flag, in YAML and in a file") {
  const auto [pasted, seeds] = GENERATE(table<std::string, Rows>({
      {"Seed: [-123]", {"-123"}},
      {"[12:00:01] [Server thread/INFO]: Startwert: [77]", {"77"}},
      {"种子：[5]", {"5"}},
      {"https://www.chunkbase.com/apps/seed-map#seed=-4172144997902289642&platform=java_1_21_5&x=9",
       {"-4172144997902289642"}},
      {"chunkbase.com/apps/slime-finder#seed=caf%C3%A9", {"3045921"}},
      {"https://www.chunkbase.com/apps/seed-map#-4172144997902289642", {"-4172144997902289642"}},
      {"https://mcseedmap.net/1.21.4-Java/-4172144997902289642#x=3&z=9", {"-4172144997902289642"}},
      {"https://example.org/seed/77/100/200", {"77"}},
      {"level-seed=Glacier", {"1772835215"}},
      {"[5, 17, -3]", {"-3", "5", "17"}},
      {"[5,17,-3]", {"-3", "5", "17"}},
      {"5, 170, 300", {"5", "170", "300"}},
      {"AC/DC", {"62072204"}},
      {"world", {"113318802"}},
  }));
  CAPTURE(pasted);
  Sandbox box;
  box.write("world/level.dat", "");
  box.write("e.yaml", "seeds: '" + pasted + "'\n");
  box.write("seeds", pasted + "\n");
  for (const std::string& way :
       Rows{"find --seed '" + pasted + "'", "run e.yaml", "find --seed-file seeds"}) {
    CHECK(box.run(way + kAnywhere).rows(1) == seeds);
  }
}

TEST_CASE("what is no seed is refused, unless it is given as text") {
  const std::string pasted = GENERATE(
      "Seed: [1.2E+18]", "seed: 123", "https://www.chunkbase.com/apps/slime-finder",
      "https://www.chunkbase.com/apps/seed-map#seed=5&platform=bedrock_1_21",
      "level-seed=", "5,17,-3", "[1,000]", "[5, Glacier]", "~/.minecraft/saves/New World",
      "C:\\Games\\World", "mine/world", "level.dat", "seeds.txt", "Home.zip", "My World.mcworld",
      "https://mcseedmap.net/1.21-Bedrock/5", "https://example.org/map/100/200");
  CAPTURE(pasted);
  Sandbox box;
  box.write("mine/world/level.dat", "");
  check_refusal(box.run("find --seed '" + pasted + "'" + kAnywhere), "--seed-text");
  CHECK(box.run("find --seed-text '" + pasted + "'" + kAnywhere).rows().size() == 1);
}

TEST_CASE("a seed file may be a JSON list or a server's settings, but no save") {
  Sandbox box;
  const auto with_file = [&](const std::string& name, const std::string& bytes) {
    box.write(name, bytes);
    return box.run("find --seed-file " + name + kAnywhere);
  };
  CHECK(with_file("s.json", "[\r\n\t5,\r\n\t\"-3\"\r\n]\r\n").rows(1) == Rows{"-3", "5"});
  CHECK(with_file("s.json", "[-5]").rows(1) == Rows{"-5"});
  CHECK(with_file("s.csv", "```\nsep=;\nseed\n5\n```\n").rows(1) == Rows{"5"});
  const std::string settings = "#Minecraft server properties\nlevel-name=world\nmotd=Hello\n";
  CHECK(with_file("server.properties", settings + "level-seed=-42\n").rows(1) == Rows{"-42"});
  check_refusal(with_file("server.properties", settings + "level-seed=\n"), "/seed");
  check_refusal(with_file("server.properties", settings + "level-seed=\"5\"\n"), "quotes");
  check_refusal(with_file("server.properties", settings), "/seed");
  check_refusal(with_file("s.json", "{\"seed\": 5}"), "JSON object");
  for (const char* name : {"level.dat", "copy.bin"}) {
    const Ended ended = with_file(name, std::string("\x1F\x8B\x08\0\xE9", 5));
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, !has("UTF-8"));
  }
}

TEST_CASE("a text that the game's box would cut gets a warning") {
  const auto said = [](size_t letters) {
    return Sandbox().run("find --seed " + std::string(letters, 'a') + kAnywhere).err;
  };
  CHECK_THAT(said(33), has("first 32 characters"));
  CHECK_THAT(said(32), !has("warning"));
}

TEST_CASE("a stored run keeps the seed that it searched") {
  Sandbox box;
  REQUIRE(box.shell("cp -r $SOURCE/tests/formats/1/pasted run; cp -r run old").status == 0);
  CHECK(box.shell("slimelab replay run --out again && slimelab replay $(slimelab archive again)")
            .status == 0);
  CHECK((box.shell("rm run/record.json; slimelab resume run --format csv").out ==
         box.read("old/hits.csv")));
}

TEST_CASE("chunks and masks may be JSON") {
  Sandbox box;
  const auto rows = [&](const std::string& command, const std::string& text) {
    box.write("f", text);
    return box.run(command + " --seed 0 --radius 60 --format csv").rows(6);
  };
  const Rows hits = rows("find --chunks f", "3,-7\n12,40\n");
  REQUIRE(hits.size() > 100);
  for (const char* json :
       {"[[3,-7],[12,40]]", "[\n\t[3, -7],\n\t[12, 40]\n]", R"([{"x":3,"z":-7},{"z":40,"x":12}])",
        R"({"version":1,"slimeChunks":[[3,-7],[12,40]]})"}) {
    CHECK(rows("find --chunks f", json) == hits);
  }
  const Rows sites = rows("farm --mask f", ".#\n##\n");
  REQUIRE(!sites.empty());
  CHECK(rows("farm --mask f", "[[0,1],[1,1]]") == sites);
  CHECK(rows("farm --mask f", "[[false, true], [true, true]]") == sites);
  CHECK(rows("farm --mask '[[0,1],[1,1]]'", "") == sites);
  CHECK(rows("run f", "farm: {mask: [[0, 1], [1, 1]]}") == sites);

  box.write("f", R"({"chunks": [[3, -7]]})");
  check_refusal(box.run("find --seed 0 --chunks f"), "slimeChunks");
  check_refusal(box.run("farm --seed 0 --mask 272x272"),
                "in chunks, from 1 to 64 a side; if '272x272' is in blocks, that is 17x17");
}

TEST_CASE("blocks are answered in blocks") {
  Sandbox box;
  const Ended one =
      box.run("farm --seed -4172144997902289642 --center-block 1203,-338 --radius-blocks 0");
  CHECK_THAT(one.out, has("5928") && has("Block 1203,-338 itself scores 5861."));
  CHECK_THAT(one.err, has("whole chunks: blocks x 1200 to 1215, z -352 to -337"));
  CHECK_THAT(box.run("farm --seed 3517879134").out, has("8,771  /tp @s 2001 -58 8540"));
}

TEST_CASE("advice about flags is true") {
  Sandbox box;
  const std::string farm = " --seed 1 --radius 50 --mask chunks --best 3 --format csv";
  CHECK(box.run("run" + farm).rows().size() == 3);
  check_refusal(box.run("farm --count" + farm), "it belongs to find");
  CHECK_THAT(box.run("farm --counts" + farm).err, !has("did you mean"));
  CHECK_THAT(box.run("farm --out site.png" + farm).err,
             has("will be a folder") && has("slimelab map"));
  CHECK(box.run("farm --seed 1 --at-least 5000 --radius 8000 --dry-run").status == 0);
  check_refusal(box.run("farm --seed 1 --mask 8x3 --fewest --scanner tiled"),
                "tiled cannot search");
}

}  // namespace slimelab::test::pasted_test
