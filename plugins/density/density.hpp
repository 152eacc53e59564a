// What the CPU and the CUDA scanner share: the options, and all that is decided before a scan.
#pragma once

#include <cstdint>
#include <string>

#include "density/scoring.hpp"
#include "slimelab/bitmap/layout.hpp"
#include "slimelab/refinements.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::density {

inline Description description() {
  return {.name = "density",
          .version = "1.1",
          .summary = "a packed bitmap, a bound on each 4x4 block of anchors, then exact bit counts",
          .features = kCount | kCountBy | kSalt | kBedrock,
          .options = {
              Option::choice("repeats", "auto|always|never",
                             "whether chunks 2^17 apart share their work"),
              Option::choice("bound", "auto|4|2",
                             "the anchors along a side of what one bound rules out"),
              Option::integer("tile", 0, "the most anchors along a tile's side; 0 is no limit")}};
}

/// Left to itself, it plans bounds for quarters only where they might save more than that takes.
inline std::vector<uint32_t> bound_sides(const Query& query, const Options& options) {
  if (options.text("bound") != "auto") return {static_cast<uint32_t>(options.integer("bound"))};
  if (query.anchors() < 1e6 || query.stencil().cells.size() > 150) return {kBlockSide};
  return {kBlockSide, kQuarterSide};
}

class Method {
 public:
  Method(const Query& query, const Options& options, const Device& device, const Prices& prices)
      : prices_(prices),
        scoring_(checked(query.stencil()), bound_sides(query, options)),
        threshold_(query.stencil().threshold),
        choice_(scoring_.cheapest(threshold_, prices_)) {
    const Demand demand = demand_for(query, options, choice_.seconds);
    const std::string& repeats = options.text("repeats");
    layout_ = Layout(query, demand, device, repeats == "always");
    if (repeats == "auto") {
      const Layout other(query, demand, device, true);
      if (other.seconds() < layout_.seconds()) layout_ = other;
    }
  }

  const Scoring& scoring() const { return scoring_; }
  const Layout& layout() const { return layout_; }

  /// For a search that takes so long for a word of anchors, up to their exact scores.
  Demand demand_for(const Query& query, const Options& options, double word_seconds) const {
    const Stencil& stencil = query.stencil();
    double chance = Odds(stencil.cells).of_reaching(stencil.threshold);
    if (!stencil.refinements.empty()) {
      word_seconds += kWordBits * chance * stencil.cells.size() * prices_.refined_cell;
      chance = std::min(chance, kDistinctRefinements *
                                    Odds(refined(stencil, 0).cells).of_reaching(stencil.threshold));
    }
    return {scoring_.window, word_seconds, chance, options.integer("tile", 0, kPeriod)};
  }

  /// Has choose() go by the prices of the device at hand. The layout stays as it was planned.
  void choose_by(const Prices& prices) {
    prices_ = prices;
    choice_ = scoring_.cheapest(threshold_, prices_);
  }

  /// The filters for a part with this threshold.
  Scoring::Choice choose(int32_t threshold) {
    if (threshold != threshold_) choice_ = scoring_.cheapest(threshold, prices_);
    threshold_ = threshold;
    return choice_;
  }

 private:
  Prices prices_;
  Scoring scoring_;
  int32_t threshold_;  // the last one seen
  Scoring::Choice choice_;
  Layout layout_;
};

}  // namespace slimelab::density
