// Planted hits at the edges of large queries, for which a scanner may have another method.
#include <cmath>

#include "check/planting.hpp"
#include "check/topics.hpp"

namespace slimelab::host::check {
namespace {

constexpr double kLargeEdgeSeconds = 0.015;

/// Lengthens one dimension of a recipe, until it has this many anchors in all.
using Spread = void (*)(Recipe&, int64_t anchors);

void over_one_range(Recipe& r, int64_t anchors) {
  r.range_length = anchors / (r.region.width * r.region.height);
}

void over_ranges(Recipe& r, int64_t anchors) {
  r.range_length = anchors / r.ranges;
  r.range_gap = anchors / 7;
}

void over_a_row(Recipe& r, int64_t anchors) {
  r.region = {anchors / r.ranges / r.region.height, r.region.height};
}

void over_a_column(Recipe& r, int64_t anchors) {
  r.region = {r.region.width, anchors / r.ranges / r.region.width};
}

void over_a_square(Recipe& r, int64_t anchors) {
  const auto side = static_cast<int64_t>(std::sqrt(anchors));
  r.region = {side, side};
}

}  // namespace

std::vector<Scalable> large_edges(uint64_t features, uint64_t variant) {
  std::vector<Scalable> all;
  const auto add = [&](const char* topic, Spread spread, double most_anchors, const Recipe& base) {
    if (base.count_only && (features & kCount) == 0) return;
    const auto of_size = [=, number = all.size()](double anchors) {
      Recipe recipe = base;
      Dice dice(variant + (number << 32));
      recipe.slime =
          std::max<int64_t>(std::log10(anchors), 10);  // for few hits but the planted one
      spread(recipe, static_cast<int64_t>(anchors));
      return plant(recipe, dice);
    };
    all.push_back({topic, of_size, most_anchors, kLargeEdgeSeconds});
  };
  using enum Place;
  constexpr Size kSmall{16, 16};
  constexpr Size kLargest{64, 64};  // that can be drawn

  for (const KnownHit& hit : {kLongRow, kLongColumn, kHeart, kRedrawnBlock}) {
    all.push_back(
        {"many seeds", [hit](double n) { return hit.among_seeds(n); }, 0x1p48, kLargeEdgeSeconds});
  }
  const auto seeds = [&](Spread spread, const Recipe& recipe) {
    add("many seeds", spread, 0x1p48, recipe);
  };
  seeds(over_one_range,
        {.box = kSmall, .seed = -1, .region = {2, 2}, .column = kLast, .row = kLast});
  seeds(over_one_range, {.box = kLargest, .weight = 0, .seed = INT64_MIN, .among_seeds = kFirst});
  seeds(over_one_range, {.box = {1000, 100}, .seed = INT64_MAX, .among_seeds = kLast});
  seeds(over_one_range, {.box = kSmall, .x = INT32_MAX, .z = INT32_MIN, .redraw = Redraw::kLost});
  seeds(over_ranges,
        {.box = kSmall, .redraw = Redraw::kGained, .redrawn_cell = kLast, .ranges = 3});
  seeds(over_ranges, {.box = kSmall, .bare = 100, .ranges = 1025, .among_seeds = kLast});
  seeds(over_ranges, {.form = Form::kMost, .box = kSmall, .ranges = 2, .among_seeds = kLast});
  seeds(over_one_range, {.form = Form::kNearMiss, .box = kSmall, .count_only = true});

  const auto strip = [&](Spread spread, const Recipe& recipe) {
    add("long strips", spread, 0x1p32, recipe);
  };
  strip(over_a_row, {.box = kLargest, .x = INT32_MAX, .column = kLast});
  strip(over_a_row, {.box = kSmall,
                     .x = INT32_MIN,
                     .redraw = Redraw::kGained,
                     .region = {1, 2},
                     .column = kFirst,
                     .row = kLast,
                     .ranges = 2,
                     .among_seeds = kLast});
  strip(over_a_column, {.box = kLargest,
                        .z = INT32_MAX,
                        .redraw = Redraw::kLost,
                        .region = {2, 1},
                        .column = kLast,
                        .row = kLast});

  add("large regions", over_a_square, 0x1p44,
      {.form = Form::kMost, .box = kSmall, .redraw = Redraw::kGained});
  // A sieve pays once for all chunks that lie multiples of 2^17 apart, and this has 5 x 5 of each.
  add("large regions", over_a_square, 0x1p39,
      {.box = kLargest, .weight = 0, .column = kLast, .row = kLast});
  all.back().seconds_for_most = 1;
  for (const KnownHit& hit : {kLongRow, kLongColumn}) {
    all.push_back({"large regions", [hit](double n) { return hit.within(std::sqrt(n) / 2); },
                   0x1p44, kLargeEdgeSeconds});
  }
  return all;
}

std::vector<Scalable> sample_of_large_edges(uint64_t features, uint64_t variant) {
  std::vector<Scalable> sample;
  uint64_t number = variant;
  for (Scalable& scalable : large_edges(features, variant)) {
    if (number++ % 7 == 0) sample.push_back(std::move(scalable));
  }
  return sample;
}

}  // namespace slimelab::host::check
