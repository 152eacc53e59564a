#include <random>
#include <set>

#include "hunt/groups.hpp"
#include "hunt/tiles.hpp"
#include "query/mask.hpp"
#include "query/seeds.hpp"
#include "reference/reference.hpp"
#include "slimelab/parity.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"

namespace slimelab::test::hunt_test {
namespace {

Stencil ring() {
  Stencil stencil = chunk_ring_mask("", 1, 64).stencil_at(0);
  stencil.threshold = 40;
  return stencil;
}

/// Of the first part, all of whose hits must be true.
int32_t best_score(const std::string& device, const Query& asked) {
  Subject subject("hunt-" + device, {{"part-ms", device == "cpu" ? "200" : "50"}});
  int32_t best = 0;
  for (const Hit& hit : subject.scan_parts(asked, {0}).hits) {
    CHECK(asked.seeds.contains(hit.seed));
    CHECK(contains(asked.region, hit.x, hit.z));
    CHECK(hit.score == reference::score(asked.stencil(), hit.seed, hit.x, hit.z, asked.rule()));
    best = std::max(best, hit.score);
  }
  return best;
}

/// As good as about the best of a whole world, even in a slow build.
void check_rare_hits(const std::string& device) {
  const Seeds seeds({{-(int64_t{1} << 47), (int64_t{1} << 47) - 77}});
  const Region wide{-1'800'000, -1'800'000, 3'600'000, 3'600'000};
  for (const Rule rule : {Rule{}, Rule{-77}}) {
    CHECK(best_score(device, {seeds.under(rule), wide, {ring()}}) >= 56);
    CHECK(best_score(device, {seeds.under(rule), wide, {Stencil::for_groups(1)}}) >= 22);
  }
}

/// Of the many roots with most even cells there, few have a seed as good as this.
void check_heat(const std::string& device) {
  CHECK(best_score(device, {Seeds({kAllSeeds}), {288'282, -871'061, 1, 1}, {ring()}}) >= 76);
}

/// The shortest range that a hunt takes has one top.
void check_short_range(const std::string& device) {
  const Seeds seeds({{0, int64_t{1} << 35}});
  CHECK(best_score(device, {seeds, {-3000, 5000, 300, 300}, {Stencil::for_groups(1)}}) >= 20);
}

/// At one anchor, the figure is the highest count of any root.
void check_counts(const std::string& device) {
  std::mt19937 random(20);
  for (const int32_t cells : {3, 16, 37, 255}) {
    Stencil stencil{3000, cells, {}, 0};
    for (int32_t dz = 0; dz < cells; ++dz)
      stencil.cells.push_back({static_cast<int32_t>(random() % 3000), dz, dz % 4 == 1 ? -1 : 1});
    stencil.threshold = stencil.highest_score();
    const Region at{cells * 4001, cells * -777, 1, 1};
    std::vector<int> counts(parity::kLowStates);
    for (const Cell& cell : stencil.cells) {
      const uint64_t state = chunk_state(0, at.x0 + cell.dx, at.z0 + cell.dz);
      for (uint32_t root = 0; root < counts.size(); ++root)
        counts[root] += parity::draw_is_even(state + root) == (cell.weight > 0);
    }
    Subject subject("hunt-" + device, {{"part-ms", "1"}});
    CHECK(subject.scan({Seeds({kAllSeeds}), at, {stencil}}).figures.at("most even cells") ==
          std::ranges::max(counts));
  }
}

}  // namespace

TEST_CASE("a hunt's last parts have each anchor alone") {
  const auto [rows, columns] =
      GENERATE(std::pair(1, 1), std::pair(1, 70), std::pair(37, 5), std::pair(300, 200));
  const hunt::Tiles tiles(rows, columns, GENERATE(0.2, 50.0, 1e6));
  const auto parts = static_cast<int64_t>(tiles.size());
  std::set<std::pair<int64_t, int64_t>> anchors;
  for (int64_t part = parts - int64_t{rows} * columns; part < parts; ++part) {
    const auto [its_rows, its_columns] = tiles[part];
    if (its_rows.first < rows && its_rows.step == rows && its_columns.first < columns &&
        its_columns.step == columns)
      anchors.emplace(its_rows.first, its_columns.first);
  }
  CHECK(std::ssize(anchors) == int64_t{rows} * columns);
}

TEST_CASE("sifting turns a point's bin onto the arc") {
  const Salt salt = GENERATE(Salt{}, Salt::of(991), Salt::of(-77));
  const int64_t first = GENERATE(0, -987'654'321'012'345);
  const hunt::Sifting sifting{0, 0, {}, salt};
  std::mt19937 random(21);
  for (int32_t x = 0; x < 500; ++x) {
    const comb::Comb comb = comb::comb_of(first + x, first + (int64_t{1} << 47), x, -x);
    const uint64_t state = hunt::run_of(comb).state({0, 0, 1});
    if (!parity::draw_is_even(state, salt)) continue;
    const uint32_t step = random() % comb::kMiddles;
    const uint32_t point =
        circle::circle_cell(0, state, salt)
            .point(hunt::Sifting::middle_of(comb, step), salt.scramble >> comb::kLowBits);
    const auto bin = static_cast<uint32_t>(uint64_t{point} * hunt::kBins >> 32);
    int slime = 0;
    for (uint32_t lap = 0; lap < hunt::Sifting::kLaps; ++lap)
      slime += is_slime(comb.seed(sifting.turned(comb, step, bin, lap)), x, -x, salt);
    CHECK(slime >= 10);  // the laps reach over the bin's edge
  }
}

TEST_CASE("hunt counts even cells and measures heat on every vector target") {
  for_each_vector_target([](const std::string& target) {
    INFO(target);
    check_counts("cpu");
    check_heat("cpu");
  });
}

TEST_CASE("hunt finds true and rare farms and groups", "[slow]") {
  check_rare_hits("cpu");
  check_short_range("cpu");
}

TEST_CASE("CUDA hunt counts even cells, measures heat, and finds true and rare hits", "[cuda]") {
  check_counts("cuda");
  check_heat("cuda");
  check_rare_hits("cuda");
  check_short_range("cuda");
}

}  // namespace slimelab::test::hunt_test
