// A stencil that allows a few wrong cells, as exact patterns: one for each choice of wrong cells,
// with those turned round. No seed shows two of them at one anchor, so their hits just add up.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "slimelab/scanner.hpp"
#include "slimelab/tiling.hpp"

namespace slimelab::solver {

/// Each needs a plan of its own, which is not worth making for more patterns, or for fewer seeds.
inline constexpr size_t kMostPatterns = 400;
inline constexpr uint64_t kFewestSeedsForMismatches = 1 << 24;

/// In place of a threshold, each has the score that its hits have under the query's own stencil.
inline std::vector<Stencil> exact_patterns_of(const Query& query) {
  const Stencil& stencil = query.stencil();
  if (!stencil.is_exact() && query.seeds.size() < kFewestSeedsForMismatches)
    throw Declined("it takes mismatches only in 2^24 seeds or more");

  std::vector<Stencil> patterns = {stencil};
  patterns[0].threshold = stencil.highest_score();
  for (size_t cell = 0; cell < stencil.cells.size() && !stencil.is_exact(); ++cell) {
    const int32_t weight = stencil.cells[cell].weight;
    for (size_t i = 0, known = patterns.size(); i < known; ++i) {
      if (patterns[i].threshold - std::abs(weight) < stencil.threshold) continue;
      Stencil turned = patterns[i];
      turned.cells[cell].weight = -weight;
      turned.threshold -= std::abs(weight);
      patterns.push_back(std::move(turned));
    }
    if (patterns.size() > kMostPatterns)
      throw Declined("the mismatches make more than " + std::to_string(kMostPatterns) +
                     " exact patterns");
  }
  return patterns;
}

/// Makes a scanner for any such stencil out of one for exact patterns. Its parts are those of one
/// pattern after another.
template <class Exact>
class WithMismatches : public Exact {
 public:
  static Plan plan(const Query& query, const Options& options) {
    return Shares(query, options).plan;
  }

  void prepare(const Query& query, const Options& options) {
    shares_ = Shares(query, options).list;
    options_ = options;
    prepare_for(shares_.front());
  }

  void run(const Query& /*query*/, const Part& part, Sink& sink) {
    const Share& share = std::ranges::upper_bound(shares_, part.index, {}, &Share::first_part)[-1];
    if (share.query.stencil().threshold < part.threshold()) return;
    if (&share != prepared_) prepare_for(share);
    Exact::run(share.query, {part.index - share.first_part, part.thresholds}, sink);
  }

 private:
  struct Share {
    Query query;
    uint64_t first_part;
  };

  struct Shares {
    std::vector<Share> list;
    Plan plan;

    Shares(const Query& query, const Options& options) {
      for (const Stencil& pattern : exact_patterns_of(query)) {
        list.push_back({{query.seeds, query.region, {pattern}, query.count_only}, plan.parts});
        const Plan own = Exact::plan(list.back().query, options);
        plan = {count_parts(plan.parts + own.parts, 1), plan.seconds + own.seconds,
                own.setup_seconds};
      }
    }
  };

  void prepare_for(const Share& share) {
    prepared_ = nullptr;
    Exact::prepare(share.query, options_);
    prepared_ = &share;
  }

  std::vector<Share> shares_;
  Options options_;
  const Share* prepared_ = nullptr;
};

}  // namespace slimelab::solver
