// A stencil with refinements (see slimelab/refinements.hpp) may be solved in *shares*, each of
// which stands for some of them. That takes more sweeps, but in each far less passes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "arc/layout.hpp"
#include "slimelab/refinements.hpp"

namespace slimelab::arc {

inline Description description() {
  return {.name = "arc",
          .version = "1.1",
          .summary = "solves for the seeds that put most weight on the slime arc; any stencil",
          .features = kCount | kCountBy | kSalt,
          .options = {Option::choice("shares", "auto|1|4|16",
                                     "the stencils that a farm's blocks are shared out among")}};
}

/// Tells which hits of a share to report: those whose best refinement is its own, and is a hit too.
struct Claim {
  uint32_t share, shares;

  SLIMELAB_HD bool covers(BestRefinement best, int32_t threshold) const {
    return best.score >= threshold && best.index * shares / kRefinements == share;
  }
};

/// All shares have one layout, and take turns in its parts.
class Split {
 public:
  Split() = default;

  Split(const Query& query, const Options& options, const Prices& prices)
      : stencils_(query.stencils), layout_(query, prices) {
    constexpr uint64_t kFewestSeeds = uint64_t{1} << 32;  // fewer are counted, and not swept
    const std::string& wanted = options.text("shares");
    if (query.stencil().refinements.empty()) return;
    for (const uint32_t shares : {4, 16}) {
      if (wanted == "auto" ? query.seeds.size() < kFewestSeeds : wanted != std::to_string(shares))
        continue;
      std::vector<Stencil> stencils;
      for (uint32_t first = 0; first < kRefinements; first += kRefinements / shares)
        stencils.push_back(refined(query.stencil(), first, kRefinements / shares));
      if (std::ranges::any_of(stencils, [](const Stencil& one) { return one.cells.empty(); }))
        return;
      const Layout layout({query.seeds, query.region, {stencils[0]}}, prices);
      if (wanted == "auto" && shares * layout.plan().seconds >= plan().seconds) return;
      stencils_ = std::move(stencils);
      layout_ = layout;
    }
  }

  Plan plan() const {
    const Plan one = layout_.plan();
    return {count_parts(one.parts, stencils_.size()), one.seconds * stencils_.size(),
            one.setup_seconds};
  }

  const Layout& layout() const { return layout_; }

  Claim claim_of(const Part& part) const {
    return {static_cast<uint32_t>(part.index % stencils_.size()),
            static_cast<uint32_t>(stencils_.size())};
  }
  const Stencil& stencil_of(const Part& part) const { return stencils_[claim_of(part).share]; }
  uint64_t first_comb(const Part& part) const {
    return layout_.first_comb(part.index / stencils_.size());
  }
  uint64_t comb_count(const Part& part) const {
    return layout_.comb_count(part.index / stencils_.size());
  }

 private:
  std::vector<Stencil> stencils_;
  Layout layout_;
};

}  // namespace slimelab::arc
