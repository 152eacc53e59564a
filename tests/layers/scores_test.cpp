// The host's shortcuts to scores, each against the plain way.
#include <random>

#include "answer/hit_verifier.hpp"
#include "query/score_odds.hpp"
#include "reference/score_map.hpp"
#include "slimelab/chance.hpp"
#include "support/catch.hpp"
#include "support/fakes.hpp"

namespace slimelab::test::scores_test {

TEST_CASE("a mask of blocks weighs each block of its ring once") {
  const SpawnRing ring = GENERATE(SpawnRing{24, 128, 125}, SpawnRing{0, 1, 0}, SpawnRing{15, 16, 0},
                                  SpawnRing{5, 49, 7});
  const Mask mask = block_mask(ring);
  std::vector<int16_t> weights(mask.weights.size());
  for (int block = 0; block < 256; ++block) {
    for (int dz = -ring.outer; dz <= ring.outer; ++dz) {
      for (int dx = -ring.outer; dx <= ring.outer; ++dx) {
        if (!ring.holds(dx, dz)) continue;
        const int64_t column = mask.player_dx() + chunk_of(block / 16 + dx);
        const int64_t row = mask.player_dz() + chunk_of(block % 16 + dz);
        ++weights.at((row * mask.width + column) * 256 + block);
      }
    }
  }
  CHECK((mask.weights == weights));
}

TEST_CASE("a map of scores has those of the reference") {
  std::mt19937_64 random(GENERATE(range(0, 30)));
  const auto up_to = [&](int32_t most) { return 1 + static_cast<int32_t>(random() % most); };
  Stencil stencil{up_to(40), up_to(9), {}, 0};
  for (int32_t i = 0, weight = -256; i < stencil.width * stencil.height; ++i) {
    if (up_to(4) == 1) weight = (up_to(5) - 3) * 128;
    if (weight != 0) stencil.cells.push_back({i % stencil.width, i / stencil.width, weight});
  }
  const auto seed = static_cast<int64_t>(random());
  const Region anchors{INT32_MAX - 70, -up_to(20), up_to(30), up_to(12)};
  const StencilRows rows(stencil);
  ScoreMap map(rows, seed, anchors, {});
  for (int64_t x = anchors.x0; x < anchors.x0 + anchors.width; ++x) {
    for (int64_t z = anchors.z0; z < anchors.z0 + anchors.height; ++z)
      REQUIRE(map.at(x, z) == reference::score(stencil, seed, x, z));
  }
}

TEST_CASE("among many neighbours, each false hit is still found") {
  Stencil stencil = block_mask({}).bound(1);
  stencil.threshold = 6000;
  const Query query{Seeds({{3, 4}}), {-70, -5, 140, 10}, {stencil}};
  const std::vector<Hit> truth = reference::hits(query);
  REQUIRE(truth.size() > 500);
  std::vector<Hit> hits = truth;
  ++hits.emplace_back(truth[7]).score;
  hits.emplace_back(truth[8]).stencil = 1;
  for (int32_t x = -80; x < 80; ++x) {
    const Hit true_score{3, x, 0, reference::score(stencil, 3, x, 0), 0};
    if (std::ranges::count(truth, true_score) == 0)
      hits.push_back(true_score);  // too low, or outside
  }
  RejectedHits rejected;
  const std::span<Hit> admitted = HitVerifier(query, rejected).admit(hits);
  std::ranges::sort(admitted, hit_before);
  CHECK(std::ranges::equal(admitted, truth));
  CHECK(rejected.count == hits.size() - truth.size());
}

TEST_CASE("the odds of all scores are those of each") {
  const int32_t sign = GENERATE(1, -1);
  const Stencil chunks = chunk_ring_mask("", 1, 64).stencil_at(0, sign);
  const ScoreOdds exact(chunks);
  for (const int32_t count : {0, 1, 19, 45, 70}) {
    const double chance = hit_chance(chunks, sign * count);
    CHECK(exact.of_reaching(sign * count) == Approx(chance).scale(0));
    if (chance < 0.9) CHECK(exact.reached_with(0.999 * chance) == sign * count);
  }
  CHECK(exact.reached_with(2) < chunks.lowest_score());
  CHECK(exact.of_reaching(chunks.highest_score() + 1) == 0);

  const Stencil blocks = block_mask({}).stencil_at(0, sign);
  for (const int32_t count : {1000, 5000, 9000, 13'000}) {
    CHECK(ScoreOdds(blocks).of_reaching(sign * count) ==
          Approx(hit_chance(blocks, sign * count)).epsilon(0.3).scale(0));
  }
}

}  // namespace slimelab::test::scores_test
