// What work costs on the CPU, and where a bound by tables is cheaper than one by planes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include "density/cpu_sheet.hpp"
#include "density/cpu_tables.hpp"
#include "density/density.hpp"

namespace slimelab::density {

/// A plan is for a recent core, which is so many times as fast as kCore.
inline constexpr double kRecentCoreLead = 2.5;

/// One core of a Skylake Xeon at 2 GHz, between its times with AVX2 and with AVX-512.
inline constexpr Device kCore{.prices = {.tile = 2e-5,
                                         .exact_word = 1.5e-8,
                                         .class_word = 3e-8,
                                         .layer_word = 6.5e-9,
                                         .bound = 3.5e-10,
                                         .candidate = 6.5e-8,
                                         .score = 3.5e-9,
                                         .scored_together = 0.4,  // as they come in clusters
                                         .judge = 9e-9,
                                         .redraw_cell = 9e-9,
                                         .redraw_row = 1.2e-7,
                                         .hit = 1.3e-8},
                              .part_seconds = 0.06,
                              .tile_words = 2e6,
                              .usual_columns = kPitch,
                              .most_columns = kPitch,
                              .repeats_across = 2};

/// For a word of anchors.
inline double seconds_of(const TableBound& tables) {
  constexpr double kSplit = 5.5e-10, kWhole = 2.7e-11, kLookup = 5.3e-11;
  return kSplit + kWhole * tables.wholes.size() + kLookup * tables.lookups.size();
}

struct TableChoice {
  TableBound tables;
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
  const std::vector<Cell> rounded = rounded_for_bytes(block_maximum(stencil.cells), threshold);
  if (rounded.empty()) return std::nullopt;

  // What follows a bound is priced as after one by planes that cost nothing.
  Scoring scoring = method.scoring();
  Prices after_bound = kCore.prices;
  after_bound.bound = 0;

  std::optional<TableChoice> best;
  double seconds_to_beat = method.choose(threshold).seconds;
  for (const int32_t lack : {0, 2, 5, 8}) {
    const std::vector<Cell> cells = filled(rounded, lack);
    scoring.bounds = {{planes_of(cells), Odds(cells)}};
    const Scoring::Choice after = scoring.cheapest(threshold, after_bound);
    TableBound tables(cells, threshold);
    const double seconds = seconds_of(tables) + after.seconds;
    if (seconds >= seconds_to_beat) continue;
    best = {std::move(tables), after.screen, seconds};
    seconds_to_beat = seconds;
  }
  return best;
}

/// For all parts. A plan may not depend on the machine, so this always counts on tables.
inline double seconds_of(const Query& query, const Options& options, Method& method) {
  const Stencil& stencil = query.stencil();
  const std::optional<TableChoice> choice = cheapest_tables(stencil, method, stencil.threshold);
  if (!choice) return method.layout().seconds();
  const Demand demand{method.scoring().window, choice->seconds,
                      Odds(stencil.cells).of_reaching(stencil.threshold), options.integer("tile")};
  return Layout(query, demand, kCore, method.layout().with_repeats()).seconds();
}

}  // namespace slimelab::density
