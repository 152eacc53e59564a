#include <random>

#include "reference/reference.hpp"
#include "slimelab/chance.hpp"
#include "slimelab/redraw.hpp"
#include "slimelab/tiling.hpp"
#include "support/catch.hpp"
#include "support/subject.hpp"

namespace slimelab::test {

TEST_CASE("the rule and the reference agree with Java") {
  const auto rows = answer_rows("chunks.csv");
  REQUIRE(rows.size() == 167);
  for (const auto& row : rows) {
    CAPTURE(row);
    CHECK(is_slime(row[0], row[1], row[2]) == (row[3] == 1));
    CHECK(reference::is_slime(row[0], row[1], row[2]) == (row[3] == 1));
  }
}

TEST_CASE("the redraw tables list every overturned state") {
  CHECK(RedrawTable::gained().states().size() == 91'744);
  CHECK(RedrawTable::lost().states().size() == 117'968);
  int wrong = 0;
  for (const uint64_t state : RedrawTable::gained().states()) {
    wrong += !reference::is_slime(static_cast<int64_t>(state), 0, 0);
  }
  for (const uint64_t state : RedrawTable::lost().states()) {
    wrong += reference::is_slime(static_cast<int64_t>(state), 0, 0);
  }
  CHECK(wrong == 0);
}

TEST_CASE("a row finds an overturned chunk wherever it is planted") {
  std::mt19937_64 random(1);
  const RedrawTable& table = RedrawTable::gained();
  for (int i = 0; i < 20'000; ++i) {
    const auto x = static_cast<int32_t>(random());
    const uint64_t row = table.states()[random() % table.states().size()] - x_term(x);
    int found = 0;
    table.view().for_each_in_row(row + (random() << 48), [&](int32_t at) { found += at == x; });
    REQUIRE(found == 1);
  }
}

TEST_CASE("a tiling covers each anchor of each seed once") {
  const double anchors = GENERATE(0.5, 7.0, 300.0, 5000.0, 1e12);
  const int64_t grain = GENERATE(1, 8);
  const Query whole{Seeds({{-2, 1}, {7, 9}}), {-20, 5, 37, 23}, {pattern("#")}};
  const Tiling tiling(whole, anchors, grain);
  std::vector<int> visits(7 * 37 * 23);
  for (uint64_t part = 0; part < tiling.parts(); ++part) {
    const auto [first, seeds, r] = tiling[part];
    for (uint64_t seed = first; seed < first + seeds; ++seed) {
      for (int64_t i = 0; i < r.width * r.height; ++i) {
        ++visits.at((seed * 23 + r.z0 - 5 + i / r.width) * 37 + r.x0 + 20 + i % r.width);
      }
    }
  }
  CHECK(visits == std::vector<int>(visits.size(), 1));
}

TEST_CASE("chance follows the binomial distribution") {
  CHECK(hit_chance(pattern("2x2"), 4) == Approx(1e-4));
  CHECK(hit_chance(pattern("2x2"), 3) == Approx(1e-4 + 4 * 0.9e-3));
  CHECK(hit_chance(pattern("#./.?"), 1) == Approx(0.1 * 0.81));
  CHECK(hit_chance(pattern("2x2"), 0) == 1);
  CHECK(hit_chance(pattern("2x2"), 5) == 0);
}

}  // namespace slimelab::test
