// Every scanner against answers that come from programs which share no code with slimelab.
#include <set>

#include "query/reference.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test {
namespace {

using Anchors = std::vector<std::pair<int64_t, int64_t>>;

constexpr int64_t kSeedOf5x5 = 61692151016558;
constexpr Region kThousand{-500, -500, 1000, 1000};

struct Answer {
  Query query;
  std::optional<size_t> count;   ///< of all hits, where it is known
  Anchors anchors{};             ///< some of the hits, or all
  std::vector<int64_t> seeds{};  ///< of some of the hits
};

Answer exactly(int64_t seed, Region region, const std::string& drawn, const Anchors& anchors) {
  return {query(seed, region, pattern(drawn)), anchors.size(), anchors};
}

Answer counted(int64_t seed, Region region, const std::string& drawn, size_t count) {
  return {query(seed, region, pattern(drawn)), count};
}

Answer every_seed(const std::string& drawn, int64_t x, int64_t z, size_t count,
                  const std::vector<int64_t>& seeds) {
  const Seeds all(std::vector<SeedRange>{{0, static_cast<int64_t>(kStateMask)}});
  return {{all, {x, z, 1, 1}, {pattern(drawn)}}, count, {}, seeds};
}

std::string without_slime(int side) {
  std::string rows(side, '.');
  for (int i = 1; i < side; ++i) rows += "/" + std::string(side, '.');
  return rows;
}

/// Hits that only Java's redraw makes, in regions that reach `reach` chunks from them.
std::vector<Answer> redrawn_answers(int64_t reach_x, int64_t reach_z) {
  const auto near = [&](int64_t seed, const std::string& drawn, int64_t x, int64_t z) {
    const Region region{x - reach_x, z - reach_z, 2 * reach_x + 1, 2 * reach_z + 1};
    return Answer{query(seed, region, pattern(drawn)), std::nullopt, {{x, z}}};
  };
  std::vector<Answer> answers = {near(193065553238061, "3x3", 1644, 1991),
                                 near(233874133088452, "3x3", 978518, 95845),
                                 near(268691449327978, "4x3", 385045, -320008)};
  if (reach_x * reach_z < 1'000'000) {  // nine anchors in ten are hits
    answers.push_back(near(0, ".", 1685, 16531));
    answers.push_back(near(kSeedOf5x5, ".", 587109, 1874718));
  }
  return answers;
}

std::vector<Answer> small_answers() {
  std::vector<Answer> answers = {counted(0, kThousand, "#", 99'994),
                                 counted(0, kThousand, "2x2", 104),
                                 counted(0, kThousand, "?#?/###/?#?", 13),
                                 counted(0, kThousand, "##./.##/..#", 11),
                                 counted(0, kThousand, without_slime(8), 1156),
                                 counted(-1, {2147483000, -2147483648, 647, 600}, "2x2", 44),
                                 exactly(-3558144527798569323, {-100, -100, 200, 200}, "2x2",
                                         {{-62, -47}, {24, -69}, {62, -63}, {67, -81}}),
                                 exactly(550986, {-5, -5, 10, 10}, "###/#.#/###", {{-4, -3}})};
  for (const Answer& answer : redrawn_answers(40, 40)) answers.push_back(answer);
  for (const Answer& answer : redrawn_answers(70'000, 0)) answers.push_back(answer);
  return answers;
}

std::vector<Answer> large_answers() {
  Anchors listed;
  for (const auto& row : answer_rows("3x3-seed413563856-radius1000000.csv")) {
    listed.emplace_back(row[0], row[1]);
  }
  std::vector<Answer> answers = {
      exactly(kSeedOf5x5, {46973, 415028, 8192, 8192}, "5x5", {{51069, 419124}}),
      exactly(kSeedOf5x5, {46973, 415028, 16384, 16384}, "5x5", {{51069, 419124}}),
      exactly(kSeedOf5x5, {46973, 415028, 4096, 4096}, "8x8", {}),
      exactly(413563856, around(0, 0, 1'000'000), "3x3", listed),
      exactly(kSeedOf5x5, world(pattern("5x5")), "5x5", {{51069, 419124}}),
      exactly(kSeedOf5x5, world(pattern("4x4")), "4x4",
              {{51069, 419124}, {51069, 419125}, {51070, 419124}, {51070, 419125}}),
      exactly(100103745034619, world(pattern("4x4")), "4x4", {{3401, 6057}, {3401, 6058}}),
      every_seed("5x5", 51069, 419124, 24, {10358701894766, kSeedOf5x5, 110070658444398}),
      every_seed("4x4", 325, -533, 46, {15726108879}),
      every_seed(".#.#./#####/#####/.###./..#..", -5, -147, 1181, {22428888508636}),
      every_seed("4x3", 385045, -320008, 1, {268691449327978}),
      every_seed("4x3", -525402, 594189, 16'752, {159150150676543})};
  for (const Answer& answer : redrawn_answers(70'000, 70'000)) answers.push_back(answer);
  return answers;
}

/// Whether the hit lies in the query, and the reference gives it the same, sufficient score.
bool is_true(const Hit& hit, const Query& asked) {
  return asked.seeds.contains(hit.seed) && contains(asked.region, hit.x, hit.z) &&
         hit.stencil == 0 && hit.score >= asked.stencil().threshold &&
         hit.score == reference::score(asked.stencil(), hit.seed, hit.x, hit.z);
}

void check_answer(Subject& subject, const Answer& answer) {
  const Query& asked = answer.query;
  CAPTURE(asked.seeds[0], asked.stencil().width, asked.stencil().height, asked.region.x0,
          asked.region.z0, asked.region.width, asked.region.height);
  const std::vector<Hit> hits = subject.hits(asked);
  if (answer.count) CHECK(hits.size() == *answer.count);
  CHECK((std::ranges::adjacent_find(hits) == hits.end()));
  CHECK(std::ranges::all_of(hits, [&](const Hit& hit) { return is_true(hit, asked); }));
  for (const auto& [x, z] : answer.anchors) {
    const Hit wanted{asked.seeds[0], static_cast<int32_t>(x), static_cast<int32_t>(z), 0, 0};
    CAPTURE(x, z);
    CHECK(std::binary_search(hits.begin(), hits.end(), wanted, hit_before));
  }
  for (const int64_t seed : answer.seeds) CHECK(std::ranges::count(hits, seed, &Hit::seed) == 1);
}

/// Checks each answer with each scanner that expects to need `seconds` at most. The three general
/// methods may be held to all of them.
void check_answers(const std::string& device, const std::vector<Answer>& answers, double seconds,
                   bool general_must_reach, const OptionValues& options = {}) {
  const std::set<std::string> general = {"direct", "tiled", "fft"};
  for (const std::string& plugin : plugins_for(device)) {
    INFO(plugin);
    Subject subject(plugin, options);
    size_t reached = 0;
    for (const Answer& answer : answers) {
      if (!within_reach(subject, answer.query, seconds)) continue;
      check_answer(subject, answer);
      ++reached;
    }
    if (general_must_reach && general.contains(subject.info().name)) {
      CHECK(reached == answers.size());
    }
  }
}

/// With tiles of 128, the first match crosses both seams. The second is its region's last anchor.
void check_edges(const std::string& device) {
  const std::vector<Answer> answers = {
      exactly(kSeedOf5x5, {50946, 419001, 256, 256}, "5x5", {{51069, 419124}}),
      exactly(kSeedOf5x5, {50945, 419000, 256, 256}, "5x5", {{51069, 419124}}),
      exactly(kSeedOf5x5, {50813, 418866, 257, 259}, "5x5", {{51069, 419124}}),
      exactly(kSeedOf5x5, {50813, 418866, 256, 259}, "5x5", {}),
      exactly(kSeedOf5x5, {50813, 418866, 257, 258}, "5x5", {})};
  check_answers(device, answers, 0.3, true, {{"tile", "128"}});
}

}  // namespace

TEST_CASE("CPU scanners give the known answers") {
  check_answers("cpu", small_answers(), 0.3, true);
  check_answers("cpu", large_answers(), 0.3, false);
}

TEST_CASE("CPU scanners find a match on a seam and at the last anchor") {
  check_edges("cpu");
}

TEST_CASE("CUDA scanners give the known answers", "[cuda]") {
  check_answers("cuda", small_answers(), 0.3, true);
  check_answers("cuda", large_answers(), 0.3, false);
}

TEST_CASE("CUDA scanners find a match on a seam and at the last anchor", "[cuda]") {
  check_edges("cuda");
}

TEST_CASE("CUDA scanners lose no hit when the buffer is far too small", "[cuda]") {
  check_answers("cuda", {counted(0, kThousand, "#", 99'994)}, 0.3, true, {{"buffer", "64"}});
}

}  // namespace slimelab::test
