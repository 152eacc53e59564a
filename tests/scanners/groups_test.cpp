#include "slimelab/peeling.hpp"

#include <random>

#include "reference/reference.hpp"
#include "scanners/scanners.hpp"
#include "support/catch.hpp"
#include "support/subject.hpp"

namespace slimelab::test {
namespace {

Query groups_in(const Seeds& seeds, Region region, int32_t least_chunks) {
  return {seeds, region, {Stencil::for_groups(least_chunks)}};
}

void check_random_groups(const std::string& plugin, const OptionValues& options,
                         const std::vector<Rule>& rules) {
  std::mt19937_64 random(19);
  Subject subject(plugin, options);
  size_t hits = 0;
  for (int32_t round = 0; round < 20; ++round) {
    const Rule rule = rules[round % rules.size()];
    const int64_t seed = rule.is_bedrock ? 0 : static_cast<int64_t>(random() / 4);
    const auto between = [&](int64_t least, int64_t most) {
      return least + static_cast<int64_t>(random() % (most - least));
    };
    const Query asked =
        groups_in(Seeds({{seed, seed + (rule.is_bedrock ? 0 : round % 3)}}).under(rule),
                  {between(-2'000'000, 2'000'000), between(-200, 0),
                   between(1, rule.is_bedrock ? 150 : 400), between(1, 200)},
                  1 + round % 8);
    const std::vector<Hit> expected = reference::hits(asked);
    hits += expected.size();
    CAPTURE(plugin, options, round);
    REQUIRE(difference(subject.hits(asked), expected) == kNone);
  }
  CHECK(hits > 1000);
}

void check_groups_against_reference(const std::string& device) {
  const std::vector<Rule> java = {{}, {12'345}, {-7}};
  check_random_groups("direct-" + device, {}, {{}, {-7}, {.is_bedrock = true}});
  check_random_groups("bedrock-" + device, {}, {{.is_bedrock = true}});
  check_random_groups("groups-" + device, {}, java);
  check_random_groups("groups-" + device, {{"tile", "9"}, {"repeats", "always"}}, java);
}

/// A strip over three repeats on each axis would be too large, so it takes one axis at a time.
void check_groups_across_repeats(const std::string& device) {
  Subject shared("groups-" + device, {{"repeats", "always"}});
  Subject apart("groups-" + device, {{"repeats", "never"}, {"tile", "1000"}});
  for (const Region& region :
       {Region{-200'000, -30, 400'000, 300}, Region{77, -200'000, 300, 400'000}}) {
    const std::vector<Hit> all = apart.hits(groups_in(Seeds(5), region, 7));
    CHECK(all.size() > 1000);
    CHECK(difference(shared.hits(groups_in(Seeds(5), region, 7)), all) == kNone);

    std::vector<Hit> large = all;
    std::erase_if(large, [](const Hit& hit) { return hit.score < 13; });
    CHECK_FALSE(large.empty());
    CHECK(difference(shared.hits(groups_in(Seeds(5), region, 13)), large) == kNone);
    CHECK(difference(apart.scan(groups_in(Seeds(5), region, 7), 6).hits, large) == kNone);
  }
}

void check_redrawn_group(const std::string& device) {
  // Without the chunk that only the redraw makes slime, too little is left of it for a trace.
  const int64_t seed = 111142578742309;
  const std::vector<Hit> pair =
      reference::hits(groups_in(Seeds(seed), around(-1322223, -777, 4), 1));
  for (const Hit& group : pair) {
    Subject subject("groups-" + device, {{"repeats", "always"}});
    CHECK(subject.hits(groups_in(Seeds(seed), around(group.x, group.z, 0), group.score)) ==
          std::vector{group});
  }
  CHECK_FALSE(pair.empty());

  const Query block =
      groups_in(Seeds(268691449327978), {385045 - 300'000, -320020, 600'000, 30}, 12);
  const std::vector<Hit> hits = Subject("groups-" + device, {{"repeats", "always"}}).hits(block);
  CHECK(std::ranges::count_if(hits, [](const Hit& hit) { return std::abs(hit.x - 385045) < 4; }) ==
        1);
  CHECK(difference(hits, Subject("direct-" + device).hits(block)) == kNone);
}

}  // namespace

TEST_CASE("no group that leaves no trace is larger than the scanners take it to be") {
  // Such a group is a tree within two steps of a pair of chunks: 18 chunks of an 8x8 board.
  const auto grown = [](uint64_t set) { return set | set << 1 | set >> 1 | set << 8 | set >> 8; };
  constexpr uint64_t kMiddle = uint64_t{1} << 27;
  const uint64_t board = grown(grown(kMiddle | kMiddle << 1));
  std::array<int32_t, peeling::kMostRounds + 1> largest{};
  for (uint64_t set = board; set != 0; set = (set - 1) & board) {
    uint64_t group = set & kMiddle;
    for (int step = 0; step < 18; ++step) group = grown(group) & set;
    uint64_t left = group;
    for (uint32_t rounds = 1; rounds <= peeling::kMostRounds; ++rounds) {
      left = peeling::peeled(left, left << 8, left >> 8, left << 1, left >> 1);
      if (left == 0) largest[rounds] = std::max(largest[rounds], std::popcount(group));
    }
  }
  CHECK(largest == peeling::kLargestWithoutTrace);
}

TEST_CASE("the scanners for groups equal the reference") {
  check_groups_against_reference("cpu");
  for_each_vector_target([](const std::string& target) {
    INFO(target);
    check_random_groups("groups-cpu", {}, {{}});
  });
}

TEST_CASE("groups are the same with repeats and without") {
  check_groups_across_repeats("cpu");
}

TEST_CASE("a group that needs the redraw is found once") {
  check_redrawn_group("cpu");
}

TEST_CASE("a scanner gets no query for groups unless it claims them") {
  CHECK_THROWS_WITH(Subject("density-cpu").plan(groups_in(Seeds(1), around(0, 0, 9), 1)),
                    has("does not find groups"));
  CHECK_THROWS_WITH(Subject("groups-cpu").plan(query(1, around(0, 0, 9), pattern("2x2"))),
                    has("only groups"));
}

TEST_CASE("the CUDA scanners for groups equal the reference", "[cuda]") {
  check_groups_against_reference("cuda");
  check_redrawn_group("cuda");
  check_random_groups("groups-cuda", {{"buffer", "64"}}, {{}});
}

TEST_CASE("groups on the GPU are the same with repeats and without", "[cuda][little-memory]") {
  check_groups_across_repeats("cuda");
  const Query square = groups_in(Seeds(-3), around(9, 9, 150'000), 15);
  const std::vector<Hit> hits = Subject("groups-cuda", {{"repeats", "always"}}).hits(square);
  CHECK(hits.size() > 100);
  CHECK(difference(hits, Subject("direct-cuda").hits(square)) == kNone);
}

}  // namespace slimelab::test
