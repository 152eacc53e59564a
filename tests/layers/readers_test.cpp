// Seeded properties of the readers.
#include "fuzz/readers.hpp"

#include <random>

#include "answer/packed_hits.hpp"
#include "base/files.hpp"
#include "base/numbers.hpp"
#include "experiment/seed_list.hpp"
#include "experiment/yaml.hpp"
#include "game/nbt.hpp"
#include "game/place.hpp"
#include "query/pattern.hpp"
#include "query/seeds.hpp"
#include "support/catch.hpp"

namespace slimelab::test::readers_test {
namespace {

std::string mutated(std::string text, std::mt19937_64& random) {
  static const std::vector<std::string> pieces = {"#",          ".",
                                                  "?",          "/",
                                                  ",",          ":",
                                                  " ",          "\n",
                                                  "\t",         "[",
                                                  "]",          "{",
                                                  "}",          "\"",
                                                  "-",          "&a ",
                                                  "*a",         "0",
                                                  "null",       "1e9",
                                                  "2147483647", "9223372036854775808",
                                                  "\xFF",       std::string(1, '\0'),
                                                  "x",          ".."};
  for (uint64_t edits = 1 + random() % 3; edits > 0; --edits) {
    const size_t at = random() % (text.size() + 1);
    text.replace(at, random() % 3, random() % 4 == 0 ? "" : pieces[random() % pieces.size()]);
  }
  return text;
}

void check_mutations(bool (*reader)(const std::string&), const std::string& clean, int count) {
  REQUIRE(reader(clean));
  std::mt19937_64 random(count);
  int accepted = 0;
  for (int i = 0; i < count; ++i) {
    const std::string bytes = mutated(clean, random);
    CAPTURE(bytes);
    REQUIRE_NOTHROW(accepted += reader(bytes));
  }
  CHECK(accepted > 0);
  CHECK(accepted < count);
}

}  // namespace

TEST_CASE("a reader refuses mutated input, or keeps the contract") {
  check_mutations(try_pattern, ".#?\n### ; note\n", 3000);
  check_mutations(try_pattern, "x,z\n5,-3\n700,12,0\n", 3000);
  check_mutations(try_experiment,
                  "seeds: [1, {from: -3, to: 9}, {text: all}]\npatterns: [2x3, {file: p}]\n"
                  "regions: [world, {x0: 2147483000, z0: 0, width: 640, height: 9}]\n"
                  "cases: [{orientations: all}, {farm: {mask: 3x3, at-most: 1}}]\n",
                  3000);
  check_mutations(
      try_experiment,
      "seed: 1\nn: 2\nradius: [5, '10..80*2,90..99+3']\nthreads: 1..3\ncount-by: score\n", 2000);
  for (const char* json :
       {R"({"slimeChunks": [[3, -7], {"x": 1, "z": 2}]})", "[[0, 1], [true, -2]]"}) {
    check_mutations(try_list, json, 1000);
  }
  for (const char* seeds :
       {"Seed: [-12]\nhttps://a/#seed=%41&x=1\n5, 6\n", "[\n1,\n-2]", "motd=a\nlevel-seed=4"}) {
    check_mutations(try_list, seeds, 1000);
  }
  const Tag position{
      .type = Tag::kList, .name = "Pos", .items = {3, {.type = Tag::kDouble, .real = -7.5}}};
  const Tag data{.type = Tag::kCompound,
                 .name = "Data",
                 .items = {{Tag::kLong, "RandomSeed", 5},
                           {.type = Tag::kCompound, .name = "Player", .items = {position}}}};
  check_mutations(try_save, gunzip(write_nbt({.type = Tag::kCompound, .items = {data}}), kMebibyte),
                  2000);
  check_mutations(try_save, "/execute in minecraft:overworld run tp @s 1.50 64.00 -7.20 0.00 0.00",
                  500);
  check_mutations(try_save, "X 1,203  Z -338", 500);
  check_mutations(
      try_experiment,
      "seed: 1\ngame-version: 1.19\nslime-salt: -4\nfarm: {floors: [-3, 9], stand: 20}\n", 150);
  check_mutations(try_hits,
                  PackedHits(std::vector<Hit>{{1, -5, 300, 2, 0}, {9, 7, 1, 2, 1}}).bytes(), 1000);
  check_mutations(try_record,
                  read_file(SLIMELAB_SOURCE_DIR "/tests/formats/1/run/record.json", kMebibyte),
                  600);
}

TEST_CASE("a pattern reads back from its text") {
  std::mt19937_64 random(1);
  for (int i = 0; i < 500; ++i) {
    const uint64_t width = 1 + random() % 6;
    std::string text = "#";
    for (uint64_t cell = 1, cells = width * (1 + random() % 6); cell < cells; ++cell) {
      text += std::string(cell % width == 0 ? "/" : "") + "#.?"[random() % 3];
    }
    const Stencil stencil = parse_pattern({{{}, text}}, {});
    REQUIRE((parse_pattern({{{}, stencil_text(stencil)}}, {}) == stencil));
  }
}

TEST_CASE("any 64-bit number reads back to the last digit") {
  std::mt19937_64 random(2);
  for (int i = 0; i < 2000; ++i) {
    const int64_t number = static_cast<int64_t>(random()) >> random() % 64;
    REQUIRE(decimal_seed(std::to_string(number)) == number);
    REQUIRE(parse_integer({}, "n", replaced(grouped(number), ",", "_"), INT64_MIN, INT64_MAX) ==
            number);
  }
}

TEST_CASE("a flag's text survives being stored as YAML") {
  std::mt19937_64 random(3);
  for (int i = 0; i < 1000; ++i) {
    const std::string text =
        replaced(replaced(mutated("#./.#", random), "\xFF", "é"), std::string(1, '\0'), "\\");
    CAPTURE(text);
    const Value flags{.kind = Value::Kind::kMap,
                      .items = {{Value::Kind::kText, {}, "pattern", text}}};
    REQUIRE(parse_yaml(yaml_text(flags), "y").at("pattern").text() == text);
  }
}

TEST_CASE("a place is read in every form that is not unclear") {
  for (const char* text :
       {"1203,-338", "(1203, -338)", "1203 , -338", "1203 ,-338", "1,203 -338", "1,203, -338",
        "1203.9 -337.1", "1203, 64, -338", "X 1,203  Z -338", "X 1,203, Z -338",
        "x=1203 y=64 z=-338", "X: 1203 Z: -338", "X 1,203  Z -338 chunk 75, -22",
        "Position: 1203, 64, -338", "Targeted Block: 1203, 64, -338"}) {
    CAPTURE(text);
    CHECK(parse_place({{}, text}) == Point{1203, -338});
  }
  for (const char* text :
       {"", "1203", "32,000", "1,203,-338", "12,03 -338", "X 1 Z", "Z 1 X 2", "1e99,0"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse_place({{}, text}), BadInput);
  }
}

TEST_CASE("numbers as players write them") {
  for (const char* text : {"32,000", "32 000", " +32,000 ", "32000"})
    CHECK(ungrouped(text) == "32000");
  for (const char* text : {"3,2000", "32,00", ",000", "1, 500", "32.000"})
    CHECK(ungrouped(text) == text);
  CHECK(roughly_in_words(28'147) == "28,000");
  CHECK(roughly_in_words(999'999) == "1 million");
  CHECK(roughly_in_words(2.81e11) == "280 billion");
}

}  // namespace slimelab::test::readers_test
