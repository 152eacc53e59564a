// Where a bound by tables is cheaper than one by planes on the CPU, and the plan that follows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include "density/cpu_passed.hpp"
#include "density/cpu_tables.hpp"
#include "density/density.hpp"

namespace slimelab::density {

/// For a word of anchors.
inline double seconds_of(const std::vector<TableBound>& squares) {
  double seconds = kCpuPrices.split;
  for (const TableBound& tables : squares)
    seconds += kCpuPrices.whole * tables.wholes.size() + kCpuPrices.lookup * tables.lookups.size();
  return seconds;
}

struct TableChoice {
  std::vector<TableBound> tables;  ///< for each square of a block
  size_t screen;
  double seconds;  ///< for a word of anchors, on average, with the scoring
};

/// The finest rounding of a bound's cells with which a byte can count to the threshold. It is empty
/// if there is none, or if it has weights of both signs.
inline std::vector<Cell> rounded_for_bytes(const std::vector<Cell>& cells, int32_t threshold) {
  for (int digits = TableBound::kMostDigits; digits > 0; --digits) {
    std::vector<Cell> rounded = rounded_up(cells, digits);
    if (std::abs(threshold) / unit_of(rounded) >= kLargestSum) continue;
    const auto is_gain = [](const Cell& cell) { return cell.weight > 0; };
    if (std::ranges::all_of(rounded, is_gain) || std::ranges::none_of(rounded, is_gain)) {
      return rounded;
    }
  }
  return {};
}

/// The cheapest bound by tables, if any beats the method's own. Filling more blocks saves look-ups,
/// but lets more pass.
inline std::optional<TableChoice> cheapest_tables(const Stencil& stencil, Method& method,
                                                  int32_t threshold) {
  // What follows a bound is priced as after one by planes that cost nothing.
  Scoring scoring = method.scoring();
  Prices after_bound = kCpuPrices;
  after_bound.bound = 0;

  std::optional<TableChoice> best;
  double seconds_to_beat = method.choose(threshold).seconds;
  const auto consider = [&](const Filter& bound) {
    scoring.bounds = {bound};
    const Scoring::Choice after = scoring.cheapest(threshold, after_bound);
    std::vector<TableBound> tables;
    for (const std::vector<Cell>& cells : on_each_square(bound.cells, bound.side))
      tables.emplace_back(cells, threshold);
    const double seconds = seconds_of(tables) + after.seconds;
    if (seconds >= seconds_to_beat) return;
    best = {std::move(tables), after.screen, seconds};
    seconds_to_beat = seconds;
  };
  for (const uint32_t side : scoring.sides) {
    const std::vector<Cell> rounded =
        rounded_for_bytes(block_maximum(stencil.cells, side), threshold);
    if (rounded.empty()) continue;
    consider(Filter(rounded, side));
    if (side != kBlockSide) continue;
    for (const int32_t lack : {2, 5, 8}) consider(Filter(filled(rounded, lack)));
  }
  return best;
}

/// A plan may not depend on the machine, so this always counts on tables.
inline Plan cpu_plan(const Query& query, const Options& options) {
  Method method(query, options, kCpuDevice, kCpuPrices);
  Plan plan = method.layout().plan();
  const Stencil& stencil = query.stencil();
  const std::optional<TableChoice> choice = cheapest_tables(stencil, method, stencil.threshold);
  if (!choice) return plan;
  const Demand demand = method.demand_for(query, options, choice->seconds);
  plan.seconds = Layout(query, demand, kCpuDevice, method.layout().with_repeats()).plan().seconds;
  return plan;
}

}  // namespace slimelab::density
