// Every scanner against answers that come from programs which share no code with slimelab.
#include <sstream>

#include "reference/reference.hpp"
#include "scanners/scanners.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test {
namespace {

using Anchors = std::vector<std::pair<int64_t, int64_t>>;

constexpr Region kThousand{-500, -500, 1000, 1000};

struct Answer {
  Query query;
  std::optional<size_t> count;   ///< of all hits, where it is known
  Anchors anchors{};             ///< some of the hits, or all
  std::vector<int64_t> seeds{};  ///< of some of the hits
};

/// Some answers, and the scanners that must give each of them.
struct AnswerGroup {
  Required required;
  std::vector<Answer> answers;
};

/// In place of the CPU's scanners, where the fastest of them needs more than a few seconds.
const Scanners kLeftToGpu = {};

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

/// A hit that only Java's redraw makes, in a region that reaches so far from it.
Answer redrawn(int64_t seed, const std::string& drawn, int64_t x, int64_t z, int64_t reach_x,
               int64_t reach_z) {
  const Region region{x - reach_x, z - reach_z, 2 * reach_x + 1, 2 * reach_z + 1};
  return {query(seed, region, pattern(drawn)), std::nullopt, {{x, z}}};
}

std::vector<Answer> redrawn_3x3s(int64_t reach_x, int64_t reach_z) {
  return {redrawn(193065553238061, "3x3", 1644, 1991, reach_x, reach_z),
          redrawn(233874133088452, "3x3", 978518, 95845, reach_x, reach_z)};
}

Answer redrawn_4x3(int64_t reach_x, int64_t reach_z) {
  return redrawn(268691449327978, "4x3", 385045, -320008, reach_x, reach_z);
}

std::vector<Answer> redrawn_to_no_slime(int64_t reach_x, int64_t reach_z) {
  return {redrawn(0, ".", 1685, 16531, reach_x, reach_z),
          redrawn(kSeedOf5x5, ".", 587109, 1874718, reach_x, reach_z)};
}

std::vector<AnswerGroup> small_answers() {
  const Scanners need_no_slime = {"direct", "tiled", "fft", "density"};
  return {{{.cpu = kAllButSolver, .cuda = kAllButSolver},
           {counted(0, kThousand, "#", 99'994), counted(0, kThousand, "2x2", 104),
            counted(0, kThousand, "?#?/###/?#?", 13), counted(0, kThousand, "##./.##/..#", 11),
            counted(-1, {2147483000, -2147483648, 647, 600}, "2x2", 44)}},
          {{.cpu = kAllButSolver, .cuda = kAllScanners},
           {exactly(-3558144527798569323, {-100, -100, 200, 200}, "2x2",
                    {{-62, -47}, {24, -69}, {62, -63}, {67, -81}})}},
          {{.cpu = kAllScanners, .cuda = kAllScanners},
           {exactly(550986, {-5, -5, 10, 10}, "###/#.#/###", {{-4, -3}}), redrawn_4x3(40, 40)}},
          {{.cpu = kAllButSolver, .cuda = kAllScanners}, redrawn_3x3s(40, 40)},
          {{.cpu = kAllButSolver, .cuda = kAllScanners}, redrawn_3x3s(70'000, 0)},
          {{.cpu = kAllButSolver, .cuda = kAllScanners}, {redrawn_4x3(70'000, 0)}},
          {{.cpu = need_no_slime, .cuda = need_no_slime},
           {counted(0, kThousand, without_slime(8), 1156)}},
          {{.cpu = need_no_slime, .cuda = need_no_slime}, redrawn_to_no_slime(40, 40)},
          {{.cpu = need_no_slime, .cuda = need_no_slime}, redrawn_to_no_slime(70'000, 0)}};
}

std::vector<AnswerGroup> large_answers() {
  Anchors listed;
  for (const auto& row : answer_rows("3x3-seed413563856-radius1000000.csv")) {
    listed.emplace_back(row[0], row[1]);
  }
  const Scanners quick = {"tiled", "probe", "sieve", "density"};
  const Scanners quick_and_direct = {"direct", "tiled", "probe", "sieve", "density"};
  return {{{.cpu = quick, .cuda = kAllScanners},
           {exactly(kSeedOf5x5, {46973, 415028, 8192, 8192}, "5x5", {{51069, 419124}})}},
          {{.cpu = quick, .cuda = kAllButSolver},
           {exactly(kSeedOf5x5, {46973, 415028, 16384, 16384}, "5x5", {{51069, 419124}})}},
          {{.cpu = quick_and_direct, .cuda = kAllScanners},
           {exactly(kSeedOf5x5, {46973, 415028, 4096, 4096}, "8x8", {})}},
          {{.cpu = {"probe"}, .cuda = quick_and_direct}, redrawn_3x3s(70'000, 70'000)},
          {{.cpu = {"sieve"}, .cuda = quick_and_direct}, {redrawn_4x3(70'000, 70'000)}},
          {{.cpu = kLeftToGpu, .cuda = {"sieve"}},
           {exactly(413563856, around(0, 0, 1'000'000), "3x3", listed)}},
          {{.cpu = {"sieve"}, .cuda = {"sieve"}},
           {exactly(kSeedOf5x5, world(pattern("5x5")), "5x5", {{51069, 419124}}),
            exactly(kSeedOf5x5, world(pattern("4x4")), "4x4",
                    {{51069, 419124}, {51069, 419125}, {51070, 419124}, {51070, 419125}}),
            exactly(100103745034619, world(pattern("4x4")), "4x4", {{3401, 6057}, {3401, 6058}})}},
          {{.cpu = {"solver"}, .cuda = {"solver"}},
           {every_seed("5x5", 51069, 419124, 24, {10358701894766, kSeedOf5x5, 110070658444398}),
            every_seed("4x4", 325, -533, 46, {15726108879}),
            every_seed(".#.#./#####/#####/.###./..#..", -5, -147, 1181, {22428888508636}),
            every_seed("4x3", 385045, -320008, 1, {268691449327978}),
            every_seed("4x3", -525402, 594189, 16'752, {159150150676543})}}};
}

/// The first two matches lie at the seams of tiles of 128. The third is its region's last anchor,
/// and the other two regions just miss it.
AnswerGroup answers_at_edges() {
  return {{.cpu = kAllButSolver, .cuda = kAllScanners},
          {exactly(kSeedOf5x5, {50946, 419001, 256, 256}, "5x5", {{51069, 419124}}),
           exactly(kSeedOf5x5, {50945, 419000, 256, 256}, "5x5", {{51069, 419124}}),
           exactly(kSeedOf5x5, {50813, 418866, 257, 259}, "5x5", {{51069, 419124}}),
           exactly(kSeedOf5x5, {50813, 418866, 256, 259}, "5x5", {}),
           exactly(kSeedOf5x5, {50813, 418866, 257, 258}, "5x5", {})}};
}

std::string text_of(const Answer& answer) {
  const Query& asked = answer.query;
  std::ostringstream text;
  text << "the " << asked.stencil().width << 'x' << asked.stencil().height << " in "
       << asked.region.width << " x " << asked.region.height << " anchors from (" << asked.region.x0
       << ',' << asked.region.z0 << "), first seed " << asked.seeds[0];
  return text.str();
}

/// Whether the hit lies in the query, and the reference gives it the same, sufficient score.
bool is_true(const Hit& hit, const Query& asked) {
  return asked.seeds.contains(hit.seed) && contains(asked.region, hit.x, hit.z) &&
         hit.stencil == 0 && hit.score >= asked.stencil().threshold &&
         hit.score == reference::score(asked.stencil(), hit.seed, hit.x, hit.z);
}

void check_answer(Subject& subject, const Answer& answer) {
  const Query& asked = answer.query;
  INFO(text_of(answer));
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

/// The scanners that any of the groups requires.
Scanners required_by(const std::vector<AnswerGroup>& groups, const std::string& device) {
  Scanners scanners;
  for (const auto& [required, answers] : groups) {
    REQUIRE(!required.cuda.empty());
    scanners.insert(required.on(device).begin(), required.on(device).end());
  }
  return scanners;
}

/// One instance of each scanner gives all the answers that are required of it.
void check_answers(const std::string& device, const std::vector<AnswerGroup>& groups,
                   const OptionValues& options = {}) {
  for (const std::string& scanner : required_by(groups, device)) {
    if (is_left_out(scanner)) continue;
    CAPTURE(scanner);
    Subject subject(plugin_name(scanner, device), options);
    for (const auto& [required, answers] : groups) {
      if (!required.on(device).contains(scanner)) continue;
      for (const Answer& answer : answers) check_answer(subject, answer);
    }
  }
}

/// A new scanner must be added to the lists before these tests pass.
void check_all_are_listed(const std::string& device) {
  std::vector<std::string> listed;
  Scanners all = kAllScanners;
  all.insert(kForAllSeeds.begin(), kForAllSeeds.end());
  all.insert(kForBedrock);
  all.insert(kForGroups);
  for (const std::string& scanner : all) {
    if (!is_left_out(scanner)) listed.push_back(plugin_name(scanner, device));
  }
  CHECK(plugins_for(device) == listed);
}

}  // namespace

TEST_CASE("the CPU scanners that are built are those that the tests list") {
  check_all_are_listed("cpu");
}

TEST_CASE("CPU scanners give the known answers") {
  check_answers("cpu", small_answers());
}

TEST_CASE("CPU scanners give the known answers to large searches", "[slow]") {
  check_answers("cpu", large_answers());
}

TEST_CASE("CPU scanners find a match on a seam and at the last anchor") {
  check_answers("cpu", {answers_at_edges()}, {{"tile", "128"}});
}

TEST_CASE("the CUDA scanners that are built are those that the tests list", "[cuda]") {
  check_all_are_listed("cuda");
}

TEST_CASE("CUDA scanners give the known answers", "[cuda]") {
  check_answers("cuda", small_answers());
  check_answers("cuda", large_answers());
}

TEST_CASE("CUDA scanners find a match on a seam and at the last anchor", "[cuda]") {
  check_answers("cuda", {answers_at_edges()}, {{"tile", "128"}});
}

TEST_CASE("CUDA scanners lose no hit when the buffer is far too small", "[cuda]") {
  const AnswerGroup dense{{.cpu = {}, .cuda = kAllButSolver}, {counted(0, kThousand, "#", 99'994)}};
  check_answers("cuda", {dense}, {{"buffer", "64"}});
}

}  // namespace slimelab::test
