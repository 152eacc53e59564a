// The scanners under a server's salt, and under Bedrock Edition's rule.
#include <random>

#include "check/planting.hpp"
#include "reference/reference.hpp"
#include "scanners/scanners.hpp"
#include "slimelab/bedrock.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test::rules_test {
namespace {

constexpr Rule kBedrockRule{.is_bedrock = true};

Query under(Rule rule, Query query) {
  query.seeds = query.seeds.under(rule);
  return query;
}

void check_salts(const std::string& device, int64_t side) {
  std::mt19937 random(18);
  Subject direct(plugin_name("direct", device));
  for (int round = 0; round < 4; ++round) {
    const auto magnitude = static_cast<int32_t>(random() / 2);
    const Rule rule{round % 2 == 0 ? magnitude : ~magnitude};
    check::Dice dice(round);
    const Query planted = check::plant({.form = check::Form::kSlimeOnly,
                                        .box = {4, 3},
                                        .slime = 3,
                                        .redraw = check::Redraw::kGained,
                                        .region = {37, 21},
                                        .rule = rule},
                                       dice)
                              .query;
    const Query large =
        under(rule, query(round, {-side / 3, 99'999, side, side + 1}, pattern("#?#/.##")));
    const std::vector<Hit> of_planted = reference::hits(planted);
    const std::vector<Hit> of_large = direct.hits(large);
    REQUIRE(std::min(of_planted.size(), of_large.size()) > 0);
    for (const std::string& scanner : kAllButSolver) {
      if (is_left_out(scanner)) continue;
      CAPTURE(scanner, rule.salt);
      Subject subject(plugin_name(scanner, device));
      CHECK(difference(subject.hits(planted), of_planted) == kNone);
      CHECK(difference(subject.hits(large), of_large) == kNone);
    }
  }
}

void check_bedrock(const std::string& device, int64_t side) {
  if (is_left_out(kForBedrock)) return skip("SLIMELAB_TEST_SCANNER names another scanner");
  Subject direct(plugin_name("direct", device));
  Subject bedrock(plugin_name(kForBedrock, device));
  Subject density(plugin_name("density", device));
  for (const Stencil& stencil : {pattern("#?#/.##"), ring(1, 9, 9)}) {
    const Query asked =
        under(kBedrockRule, query(0, {-side / 3, -side / 2, side, side + 1}, stencil));
    const std::vector<Hit> expected = direct.hits(asked);
    REQUIRE(!expected.empty());
    CHECK(difference(bedrock.hits(asked), expected) == kNone);
    CHECK(difference(density.hits(asked), expected) == kNone);
  }
  // Rows that start anywhere in a page, and that cross bands.
  for (const int64_t top : {-16'384 - 515, 7, 505, INT32_MAX - 40'000}) {
    const Query asked = under(kBedrockRule, query(0, {top / 2, top, 9, 35'000}, ring(1, 9, 8)));
    CHECK(difference(density.hits(asked), bedrock.hits(asked)) == kNone);
  }
}

void check_known_bedrock(const std::string& device) {
  if (is_left_out(kForBedrock)) return skip("SLIMELAB_TEST_SCANNER names another scanner");
  Subject bedrock(plugin_name(kForBedrock, device));
  std::vector<Hit> known;
  for (const auto& row : answer_rows("bedrock-rectangles.csv")) {
    if (row[0] == 3 && row[1] == 3)
      known.push_back({0, static_cast<int32_t>(row[2]), static_cast<int32_t>(row[3]), 9, 0});
  }
  std::ranges::sort(known, hit_before);
  REQUIRE(!known.empty());
  CHECK(
      difference(bedrock.hits(under(kBedrockRule, query(0, around(0, 0, 100'000), pattern("3x3")))),
                 known) == kNone);
}

}  // namespace

TEST_CASE("the SDK and the reference give the known chunks of other rules") {
  for (const auto& row : answer_rows("server-constant.csv")) {
    const auto salt = static_cast<int32_t>(row[1]);
    CAPTURE(row);
    REQUIRE(is_slime(row[0], row[2], row[3], Salt::of(salt)) == (row[4] == 1));
    REQUIRE(reference::is_slime(row[0], row[2], row[3], {salt}) == (row[4] == 1));
  }
  for (const auto& row : answer_rows("bedrock.csv")) {
    CAPTURE(row);
    REQUIRE(std::mt19937(bedrock_key(row[0], row[1]))() == static_cast<uint64_t>(row[2]));
    REQUIRE(is_bedrock_slime(bedrock_key(row[0], row[1])) == (row[3] == 1));
    REQUIRE(reference::is_slime(7, row[0], row[1], kBedrockRule) == (row[3] == 1));
    std::array<uint8_t, 9> chunks{};
    reference::test_area(0, {row[0] - 2, row[1] - 1, 3, 3}, kBedrockRule, chunks.data(), 3);
    REQUIRE(chunks[5] == row[3]);
  }
}

TEST_CASE("CPU scanners agree on random salts, with planted redraws") {
  check_salts("cpu", 700);
}

TEST_CASE("CUDA scanners agree on random salts, with planted redraws", "[cuda]") {
  check_salts("cuda", 9000);
}

TEST_CASE("Bedrock's scanners on the CPU agree with direct") {
  check_bedrock("cpu", 500);
}

TEST_CASE("bedrock on the CPU finds the known 3x3s", "[slow]") {
  check_known_bedrock("cpu");
}

TEST_CASE("Bedrock's scanners on the GPU agree with direct, and find the known 3x3s", "[cuda]") {
  check_bedrock("cuda", 9000);
  check_known_bedrock("cuda");
}

}  // namespace slimelab::test::rules_test
