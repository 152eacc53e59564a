// Input as people really write it: the same result as a clean file, or a message with the cause.
#include <fmt/format.h>

#include "base/text.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::input_test {
namespace {

using Rows = std::vector<std::string>;

std::string utf16(const std::string& ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

/// A clean ASCII file as editors save it.
Rows saved_forms(const std::string& text, const std::string& comment) {
  const std::string windows = replaced(text, "\n", "\r\n");
  return {"\xEF\xBB\xBF" + text,
          windows,
          utf16(windows, false),
          utf16(text, true),
          replaced(text, "\n", "\r"),
          replaced(text, "\n", "  \n"),
          replaced("\n" + text, "\n", "\n\n"),
          comment + "\n" + replaced(text, "\n", "  " + comment + "\n"),
          text.substr(0, text.size() - 1)};
}

/// The seeds that a search was given, as the hits of a pattern that fits everywhere.
Ended seeds_from(Sandbox& box, const std::string& arguments) {
  return box.run(
      arguments +
      " --pattern '#' --mismatches 1 --radius 0 --format csv --scanner direct --device cpu");
}

void check_refusal(const Ended& ended, const Rows& parts) {
  INFO(ended.err);
  CHECK(ended.status == 2);
  CHECK(ended.out.empty());
  for (const std::string& part : parts) CHECK_THAT(ended.err, has(part));
}

}  // namespace

TEST_CASE("seeds are read as the game reads them: by flag, in YAML and in a file") {
  const auto [typed, seed] =
      GENERATE(table<std::string, std::string>({{"0", "0"},
                                                {"-0", "0"},
                                                {"f5a5a608", "0"},
                                                {"+5", "5"},
                                                {"010", "10"},
                                                {"\" 123 \"", "123"},
                                                {"Glacier", "1772835215"},
                                                {"é", "233"},
                                                {"史莱姆", "21719975"},
                                                {"\U0001F600", "1772899"},
                                                {"-2853053550559363641", "-2853053550559363641"},
                                                {"9223372036854775808", "-1773151197"},
                                                {"18446744073709551615", "1823116549"},
                                                {"0x10", "1546855"},
                                                {"1e3", "50271"},
                                                {"true", "3569038"},
                                                {"\"null\"", "3392903"},
                                                {"１２", "12"},
                                                {"-9223372036854775808", "-9223372036854775808"}}));
  CAPTURE(typed);
  Sandbox box;
  box.write("e.yaml", "seeds: [" + typed + "]\n");
  box.write("seeds.txt", typed + "\n");
  for (const std::string& way :
       Rows{"find --seed " + typed, "run e.yaml", "find --seed-file seeds.txt"}) {
    CHECK(seeds_from(box, way).rows(1) == Rows{seed});
  }
}

TEST_CASE("text is said to be hashed, and a damaged number gets a warning") {
  Sandbox box;
  CHECK_THAT(seeds_from(box, "find --seed Glacier").err, has("hashed") && !has("warning"));
  for (const std::string typed : {"1.2E+18", "−5", "9223372036854775808", "1,000", "'[-5]'"}) {
    CHECK_THAT(seeds_from(box, "find --seed " + typed).err, has("looks like a damaged number"));
  }
  CHECK(seeds_from(box, "find --seed-text all --seed-text 1..5").rows(1) ==
        Rows{"96673", "1505444"});
  CHECK(seeds_from(box, "find --seed -1..1 --seed 0 --seed 7").rows(1) ==
        Rows{"-1", "0", "1", "7"});
}

TEST_CASE("a CSV of hits can be given back as seeds") {
  Sandbox box;
  const std::string hits = box.run("find --seed 4..6 -n 2 --radius 200 --format csv").out;
  for (const std::string& saved :
       {hits, "sep=;\n" + replaced(hits, ",", ";") + ";;;\n", replaced(hits, ",", "\t")}) {
    box.write("hits.csv", saved);
    CHECK(seeds_from(box, "find --seed-file hits.csv").rows(1) == Rows{"4", "5", "6"});
  }
}

TEST_CASE("a list of chunks may come from a spreadsheet") {
  Sandbox box;
  const auto search = [&](const std::string& text) {
    box.write("c.csv", text);
    return box.run("find --seed 0 --radius 100 --chunks c.csv --format csv");
  };
  const Rows wanted = box.run("find --seed 0 --radius 100 --pattern '#?#/?.?' --format csv").rows();
  REQUIRE(wanted.size() > 100);
  for (const char* text :
       {"-1,5\n1,5\n0,6,0\n", "(-1, 5)\n[1 5] # seen twice\n0;6;0\n", "x z\n-1 5\n1 5\n0 6 0\n",
        "sep=;\nMy chunks;;\nZ;note;X;is slime\n5;a cave;-1;1\n;;;\n5;;1;\n6;;0;0\n"}) {
    CHECK(search(text).rows() == wanted);
  }
  check_refusal(search("(1),5\n"), {"c.csv:1", "'(1)'"});
  check_refusal(search("1,5\n#N/A,6\n"), {"c.csv:2", "spreadsheet's error"});
  check_refusal(search("x,z,seen\n1,5,1\n0,6,0\n"), {"c.csv:3", "call the column 'seen'"});
}

TEST_CASE("a mask of weights may come from a spreadsheet") {
  Sandbox box;
  const auto sites = [&](const std::string& text) {
    box.write("m.csv", text);
    return box.run("farm --seed 0 --radius 50 --mask m.csv --format csv").rows();
  };
  const Rows wanted = sites("1 0 1\n1 -2 1\n");
  REQUIRE(!wanted.empty());
  CHECK(sites("1;0;1\n1;-2;1\n;;\n") == wanted);
  for (const char* blanks :
       {"1,,1\n1,-2,1\n", "1;;1\n1;-2;1\n", "1\t\t1\n1\t-2\t1\n", ",,,,\n,1,,1,\n,1,-2,1,\n"})
    CHECK(sites(blanks) == wanted);
  for (const char* diagonal : {"1,,\n,,\n,,2\n", "1\t\t\n\t\t\n\t\t2\n", "1;;\n;;\n;;2\n"})
    CHECK(sites(diagonal) == sites("1 0 0\n0 0 0\n0 0 2\n"));
  box.write("m.csv", "1,,1\n1,,1\n");
  CHECK(box.run("farm --seed 1 --mask m.csv --radius 30 --best 1 --format csv").rows(3) ==
        Rows{"1,-12,-8"});
  CHECK(sites("\"1\",\"0\",\"1\"\n,,\n1,-2,1\n") == wanted);
}

TEST_CASE("each kind of file gives the same result however it was saved") {
  const auto [clean, comment, command] = GENERATE(table<std::string, std::string, std::string>(
      {{"seeds: 0\nradius: 300\npatterns:\n  - ['##', '#.']\n", "# a note", "run"},
       {"##.\n.##\n", "; a note", "find --seed 0 --radius 300 --pattern"},
       {"0,0\n1,1\n5,-2\n", "; a note", "find --seed 0 --radius 50 --chunks"},
       {".#.\n###\n", "; a note", "farm --seed 0 --radius 50 --mask"},
       {"1 2\n-3 4\n", "; a note", "farm --seed 0 --radius 50 --mask"},
       {"5\nGlacier\n7..8\n", "# a note", "find -n 2 --radius 200 --seed-file"}}));
  Sandbox box;
  const auto result = [&box, &command = command](const std::string& bytes) {
    box.write("mes données/a b", bytes);
    return box.run(command + " 'mes données/a b' --format csv").rows(6);
  };
  const Rows wanted = result(clean);
  REQUIRE(!wanted.empty());
  for (const std::string& bytes : saved_forms(clean, comment)) {
    CAPTURE(bytes);
    CHECK(result(bytes) == wanted);
  }
}

TEST_CASE("other spellings mean the same") {
  Sandbox box;
  const Rows wanted = box.run("find --seed 0 --pattern 2x2 --radius 1000 --format csv").rows();
  REQUIRE(wanted.size() > 300);
  for (const std::string flags :
       {"--pattern 2X2 --radius 1_000 --scanner FFT --device CPU",
        "--pattern 2×2 --radius 1e3 --centre 0,0", "--pattern 11.11 --Radius 01000",
        "-n 2 --radius_blocks 16000 --center-block '3.5, 15.9'"}) {
    CAPTURE(flags);
    CHECK(box.run("find --seed 0 --format CSV " + flags).rows() == wanted);
  }
  box.write("e.yaml", "Seeds: 0\nregion: {centre: '0,0', radius: 1e3}\npattern: |\n  ##\n  ##\n");
  CHECK(box.run("run e.yaml --format csv").rows() == wanted);
}

TEST_CASE("a bad experiment is refused with its line and the cause, before any work") {
  const auto [text, line, cause] = GENERATE(table<std::string, int, std::string>({
      {"pattern: 2x2\nrepaets: 3", 3, "did you mean 'repeats'"},
      {"pattern: 2x2\npattern: 3x3", 3, "repeated"},
      {"pattern: 2x2\nseed: 4", 3, "repeated"},
      {"pattern:\n  - '###'\n  - '##'", 4, "ragged"},
      {"pattern: ###/#.#", 2, "for a comment"},
      {"pattern:\n  .#.\n  ###", 4, "for a comment"},
      {"pattern:\n- .#.\n- ###", 4, "for a comment"},
      {"pattern: |\n    .#.\n  ###", 4, "for a comment"},
      {"pattern: '# #'", 2, "space"},
      {"pattern: '?\?'", 2, "no cell"},
      {"pattern: 65x2", 2, "from 1 to 64"},
      {"pattern: [2x2, 3x3]", 2, "under 'patterns'"},
      {"pattern: {weights: [[300]], threshold: 1}", 2, "-256 to 256"},
      {"pattern: {file: none.txt}", 2, "cannot read"},
      {"pattern: 5x5\nscanners: fft\ntiles: 100", 4, "power of two"},
      {"pattern: 5x5\nscanners: fft\ntiles: [4]", 4, "smaller than the pattern"},
      {"pattern: 5x5\nscanners:\n  - {name: fft, tile: 16384}", 4, "8192"},
      {"pattern: 5x5\nscanners: [ftt]", 3, "did you mean 'fft'"},
      {"pattern: 5x5\nscanners: {name: fft, precison: double}", 3, "did you mean 'precision'"},
      {"pattern: 5x5\nregions: {x0: 2147483640, z0: 0, width: 5, height: 1}", 3, "overflows int32"},
      {"pattern: 5x5\nregions: {x0: 0, z0: 0, width: 5}", 3, "height is missing"},
      {"pattern: 5x5\nregions:\n\t- world", 4, "tab"},
      {"pattern:\u00A05x5", 2, "no-break space"},
      {"pattern: 5x5\nradius: 1,000", 3, "without commas"},
      {"pattern: 5x5\nradius: 1.000", 3, "without commas"},
      {"pattern: 5x5\nregions: {radius: 1,000}", 3, "without commas"},
      {"pattern: 5x5\ncenter: [120.5, 33.2]", 3, "block coordinate"},
      {"pattern: 5x5\nthreads: -1", 3, "from 1 to"},
      {"pattern: 5x5\nfarm: {}", 2, "not to a farm"},
      {"farm: {mask: chunk}", 2, "did you mean 'chunks'"},
      {"farm: {inner: 128}", 2, "no block"},
      {"pattern: 5x5\n---\nname: b", 4, "one experiment"},
      {"pattern: 5x5\ncases: [{seeds: null}]", 3, "no value"},
      {"pattern: 5x5\ncases: [{seeds: ''}]", 3, "empty"},
      {"pattern: 5x5\ncases: [{seeds: 9..1}]", 3, "backwards"},
      {"pattern: 5x5\nname: caf\xE9", 3, "not UTF-8"},
  }));
  Sandbox box;
  box.write("e.yaml", "seeds: 1\n" + text + "\n");
  check_refusal(box.run("run e.yaml"), {fmt::format("e.yaml:{}: ", line), cause});
  CHECK(!exists(box.path("runs")));
}

TEST_CASE("bad arguments are refused with the remedy") {
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"fnid", "did you mean 'find'"},
      {"find --seed 1 -n 2 --raduis 5", "did you mean '--radius'"},
      {"find --se 1 -n 2", "no flag '--se'"},
      {"find --seed my world -n 2", "in quotes"},
      {"farm --seed 1 --center 12, -34", "in quotes"},
      {"farm -4172144997902289642", "as in: slimelab farm --seed"},
      {"find -n 2", "a seed is needed"},
      {"find --seed 1", "a pattern is needed"},
      {"find --seed 1 -n 2 --world --radius 5", "either"},
      {"find --seed 1 -n 2 --center 1,64,2", "two numbers"},
      {"find --seed 1 -n 2 --out /", "overwrites nothing"},
      {"find --seed -9223372036854775808..9223372036854775807 -n 5", "2^48"},
      {"replay", "needs DIR"},
      {"resume .", "nothing to resume"},
  }));
  check_refusal(Sandbox().run(arguments), {cause});
}

TEST_CASE("a pattern that takes X for slime gets a warning") {
  const auto messages = [](const std::string& pattern) {
    return Sandbox().run("find --seed 1 --radius 0 --pattern " + pattern).err;
  };
  CHECK_THAT(messages("XX/X."), has("asks for no slime chunk"));
  CHECK_THAT(messages("'#X/X.'") + messages("../.."), !has("warning"));
}

TEST_CASE("a centre that looks like blocks gets a warning") {
  CHECK_THAT(Sandbox().run("find --seed 1 -n 2 --center 817104,6705984 --radius 9").err,
             has("looks like block coordinates") && has("--center-block"));
}

TEST_CASE("each limit is refused quickly, under a cap on memory and time") {
  const std::string capped = memory_cap(500) + "ulimit -t 10; exec slimelab ";
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 12; ++i) {
    bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i,
                        i - 1);
  }
  const std::string many = replaced(std::string(100, 'a'), "a", "{radius: 1}, ");
  const auto [text, cause] = GENERATE_COPY(table<std::string, std::string>({
      {std::string(2 << 20, '#'), "limit of 1 MiB"},
      {"name: " + std::string(100'000, '['), "nested deeper"},
      {bomb, "aliases"},
      {"name: &a [*a]", "inside what it names"},
      {",", "e.yaml:1"},
      {"seeds: {file: /dev/zero}\nn: 2", "limit of 16 MiB"},
      {"seeds: 1\npattern: {file: /dev/zero}", "limit of 1 MiB"},
      {"seeds: 1\npattern: '" + std::string(100'000, '#') + "'", "limit is 64x64"},
      {"seeds: 1\nn: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]\nregions: [" + many + "]", "1,000 cases"},
      {"seeds: 1\npattern: '###/#..'\norientations: all\nscanners: {name: fft, tile: 8192, "
       "precision: double}",
       "limit is 2048 MiB"},
  }));
  Sandbox box;
  box.write("e.yaml", text);
  check_refusal(box.shell(capped + "run e.yaml"), {cause});
}

}  // namespace slimelab::test::input_test
