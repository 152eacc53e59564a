// The plain baseline: score one anchor at a time, and leave as soon as it cannot be a hit.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "direct/prices.hpp"
#include "slimelab/bedrock.hpp"
#include "slimelab/peeling.hpp"
#include "slimelab/query.hpp"
#include "slimelab/rule.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::direct {

inline Description description() {
  return {.name = "direct",
          .version = "1.0",
          .summary = "one anchor at a time, leaving early; the plain baseline",
          .features = kCount | kCountBy | kSalt | kBedrock | kGroups};
}

/// The points that a cell is expected to cost an anchor, in tenths.
inline int expected_loss(const Cell& cell) {
  return cell.weight > 0 ? 9 * cell.weight : -cell.weight;
}

/// The cells, those most likely to end the test first.
inline std::vector<Cell> test_order(const Stencil& stencil) {
  std::vector<Cell> cells = stencil.cells;
  std::stable_sort(cells.begin(), cells.end(), [](const Cell& a, const Cell& b) {
    return expected_loss(a) > expected_loss(b);
  });
  return cells;
}

/// About how many chunks an anchor tests.
inline double tests_per_anchor(const Stencil& stencil) {
  if (stencil.is_for_groups()) return 2;
  double slack = 10.0 * (stencil.highest_score() - stencil.threshold + 1);
  double tests = 0;
  for (const Cell& cell : test_order(stencil)) {
    if (slack <= 0) break;
    tests += std::min(1.0, slack / expected_loss(cell));
    slack -= expected_loss(cell);
  }
  return std::max(tests, 1.0);
}

/// The same, in tests by Java's rule.
inline double cost_per_anchor(const Query& query, const Prices& prices) {
  return tests_per_anchor(query.stencil()) * (query.rule().is_bedrock ? prices.bedrock : 1);
}

/// With the salt as a constant.
struct UsualTest {
  SLIMELAB_HD bool operator()(int64_t seed, int32_t x, int32_t z) const {
    return is_slime(seed, x, z);
  }
};

struct SaltedTest {
  Salt salt;

  SLIMELAB_HD bool operator()(int64_t seed, int32_t x, int32_t z) const {
    return is_slime(seed, x, z, salt);
  }
};

struct BedrockTest {
  SLIMELAB_HD bool operator()(int64_t /*seed*/, int32_t x, int32_t z) const {
    return is_bedrock_slime(bedrock_key(x, z));
  }
};

/// Calls use(test) with the test of the query's rule.
template <class Use>
void with_test(const Query& query, Use use) {
  if (query.rule().is_default()) return use(UsualTest{});
  query.rule().is_bedrock ? use(BedrockTest{}) : use(SaltedTest{query.salt()});
}

/// By how much the anchor's score exceeds the threshold, or a negative number. `slack` is the
/// highest score less the threshold.
template <class Test>
SLIMELAB_HD int32_t margin(Test test, View<Cell> cells, int32_t slack, int64_t seed, int32_t x,
                           int32_t z) {
  for (const Cell& cell : cells) {
    if (test(seed, x + cell.dx, z + cell.dz) != (cell.weight > 0)) {
      slack -= std::abs(cell.weight);
      if (slack < 0) break;
    }
  }
  return slack;
}

/// False if the chunk is not the anchor of a group of `threshold` chunks or more.
template <class Test>
SLIMELAB_HD bool may_anchor_group(Test test, int32_t threshold, int64_t seed, int32_t x,
                                  int32_t z) {
  if (!test(seed, x, z) || test(seed, x - 1, z) || test(seed, x, z - 1)) return false;
  peeling::Flood flood;
  flood.add(0, 0);
  return flood.may_reach(threshold,
                         [&](int32_t dx, int32_t dz) { return test(seed, x + dx, z + dz); });
}

}  // namespace slimelab::direct
