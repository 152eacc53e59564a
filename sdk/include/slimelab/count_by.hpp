// Counts that keep hits apart by a key: their seed, their stencil or their score.
#pragma once

#include <algorithm>
#include <cstdint>

#include "slimelab/query.hpp"

namespace slimelab {

enum class CountBy : uint32_t {
  kNothing = SLIMELAB_COUNT_BY_NOTHING,
  kSeed = SLIMELAB_COUNT_BY_SEED,
  kStencil = SLIMELAB_COUNT_BY_STENCIL,
  kScore = SLIMELAB_COUNT_BY_SCORE
};

SLIMELAB_HD constexpr int64_t count_key(CountBy by, const Hit& hit) {
  return by == CountBy::kSeed      ? hit.seed
         : by == CountBy::kStencil ? hit.stencil
                                   : int64_t{hit.score};
}

/// The least and the greatest key that a query's hits can have.
struct KeyRange {
  int64_t first = 0, last = 0;

  KeyRange() = default;
  KeyRange(CountBy by, const Query& query) {
    if (by == CountBy::kSeed) {
      first = query.seeds.ranges().front().first;
      last = query.seeds.ranges().back().last;
    }
    if (by == CountBy::kStencil) last = static_cast<int64_t>(query.stencils.size()) - 1;
    if (by != CountBy::kScore) return;
    first = INT32_MAX;
    for (const Stencil& stencil : query.stencils) {
      first = std::min<int64_t>(first, std::max(stencil.threshold, stencil.lowest_score()));
      last = std::max<int64_t>(last, stencil.highest_score());
    }
  }

  /// The number of keys, or 0 if there are more than `most`.
  uint64_t size_up_to(uint64_t most) const {
    const uint64_t span = static_cast<uint64_t>(last) - static_cast<uint64_t>(first);
    return span < most ? span + 1 : 0;
  }
};

}  // namespace slimelab
