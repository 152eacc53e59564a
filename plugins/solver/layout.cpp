#include "solver/layout.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "slimelab/tiling.hpp"

namespace slimelab::solver {
namespace {

constexpr double kHitsPerPart = 1e6;
constexpr double kRootsPerPart = 8e6;
constexpr double kMostHitsPerRoot = 2e6;
constexpr double kSlowestRoot = 0.4;  // seconds
constexpr double kMostCrossSlices = kLowStates / 8.0;
constexpr double kWantedParts =
    512;                            // unless they would be shorter or longer than the Prices allow
constexpr uint64_t kManyTops = 16;  // seeds to try for each middle; see Method::many_tops

/// A row of classes is long if it has more than so many reads of a strip, and costs more than so
/// many times what an empty row does. It can then be halved at little loss.
constexpr double kLongRowReads = 32;
constexpr double kLongRowCost = 100;

/// The ways to solve a query that the options allow.
std::vector<Method> methods(const Query& query, const Pattern& pattern, const Options& options,
                            const Prices& prices) {
  const bool all_seeds = query.seeds.ranges().size() == 1 && query.seeds.size() > kStateMask;
  const bool all_on_circle =
      pattern.cells.size == pattern.slime && pattern.slime <= kMostCircleCells;
  const std::string& bits = options.text("bits");
  const std::string& share = options.text("share");
  std::vector<Method> list;
  for (const uint32_t solved : {kLowBits, kTopShift, kStateBits}) {
    if (bits != "auto" && bits != std::to_string(solved)) continue;
    const bool counts_arcs = solved == kStateBits && query.count_only && all_seeds && all_on_circle;
    const bool many_tops =
        solved == kStateBits ? !counts_arcs : query.seeds.size() >> kTopShift >= kManyTops;
    const auto add = [&](Sharing sharing) {
      list.push_back({solved, sharing, counts_arcs, many_tops});
    };
    if (solved == kLowBits || share == "auto" || share == "roots") add(Sharing::kRoots);
    if (solved == kLowBits) continue;
    if (share == "auto" || share == "lead") add(Sharing::kLead);
    if (share == "cross" || (share == "auto" && prices.pair != 0)) add(Sharing::kCross);
  }
  return list;
}

/// The least size that covers `whole` in as many steps as `size` does.
int64_t evened(int64_t size, int64_t whole) {
  return ceil_div(whole, ceil_div(whole, std::clamp<int64_t>(size, 1, whole)));
}

Slice slice_of(uint64_t whole, uint64_t slice, uint64_t slices) {
  return {static_cast<uint32_t>(whole * slice / slices),
          static_cast<uint32_t>(whole * (slice + 1) / slices)};
}

}  // namespace

Description description(const Prices& prices) {
  return {
      .name = "solver",
      .version = "1.2",
      .summary = "solves for the seed's bits; patterns over huge ranges of seeds",
      .features = kCount,
      .options = {
          Option::choice("bits", "auto|18|35|48",
                         "the seed's low bits to solve for; the rest are tried"),
          Option::choice("share", prices.pair != 0 ? "auto|roots|lead|cross" : "auto|roots|lead",
                         "what anchors of one class share: their roots, or also the "
                         "solutions of their lead column, or of a cross"),
          Option::integer("tile", kPeriodZ, "the most classes along a side of a part")}};
}

Layout::Axis::Axis(int64_t first, int64_t size, int64_t period, int64_t most_classes)
    : first(first),
      size(size),
      classes(std::min(size, period)),
      repeats(ceil_div(size, period)),
      tile(evened(most_classes, classes)),
      block(evened(kMostRepeats, repeats)) {}

double Layout::Axis::anchors_per_class() const {
  return static_cast<double>(size) / classes / ceil_div(repeats, block);
}

template <int64_t kPeriod>
Span<kPeriod> Layout::Axis::span(uint64_t index) const {
  const int64_t tiles = ceil_div(classes, tile);
  const int64_t first_class = static_cast<int64_t>(index) % tiles * tile;
  const int64_t first_repeat = static_cast<int64_t>(index) / tiles * block;
  return {first + first_class + first_repeat * kPeriod, first + size,
          static_cast<uint32_t>(std::min(tile, classes - first_class)),
          static_cast<uint32_t>(std::min(block, repeats - first_repeat))};
}

Layout::Layout(const Query& query, const Options& options, const Prices& prices)
    : cells_(query.stencil()),
      score_(query.stencil().threshold),
      x_(query.region.x0, query.region.width, kPeriodX, options.integer("tile", 1, INT32_MAX)),
      z_(query.region.z0, query.region.height, kPeriodZ, options.integer("tile")) {
  if (cells_.cells().empty()) throw Declined("every hit must have at least one slime cell");

  double least = std::numeric_limits<double>::infinity();
  for (const Method& method : methods(query, cells_.pattern(), options, prices)) {
    const Cost cost(query, cells_, method, prices);
    if (cost.listed_hits_per_root() > kMostHitsPerRoot) {
      throw Declined("the pattern has too many seeds to list; add slime cells, or only count them");
    }
    if (cost.root_latency() > kSlowestRoot || cost.seconds(extent()) >= least) continue;
    least = cost.seconds(extent());
    method_ = method;
  }
  if (std::isinf(least)) {
    throw Declined("the pattern has too few slime cells for these seeds; add some");
  }
  cut(Cost(query, cells_, method_, prices), prices);
}

Extent Layout::extent() const {
  return {static_cast<double>(x_.tile), static_cast<double>(z_.tile), x_.anchors_per_class(),
          z_.anchors_per_class()};
}

void Layout::cut(const Cost& cost, const Prices& prices) {
  const auto total_seconds = [&] { return cost.seconds(extent()) * x_.spans() * z_.spans(); };
  const double seconds = std::max(
      cost.root_latency(),
      std::clamp(total_seconds() / kWantedParts, prices.shortest_part, prices.longest_part));
  const auto load = [&] {  // of one rectangle with all its slices, in parts
    const Extent rectangle = extent();
    const double hits = rectangle.anchors() * cost.roots_per_class() * cost.listed_hits_per_root();
    return std::max({cost.seconds(rectangle) / seconds, hits / kHitsPerPart,
                     rectangle.classes() * cost.roots_per_class() / kRootsPerPart});
  };
  const bool crosses = method_.sharing == Sharing::kCross;
  const double most_slices = crosses ? kMostCrossSlices : prices.slices;
  const auto halve = [&](int64_t& size, int64_t whole, auto allowed) {
    while (size > 1 && load() > most_slices && allowed()) size = evened((size + 1) / 2, whole);
  };
  const auto rows_are_long = [&] {
    const Extent rectangle = extent();
    return rectangle.classes_x > kLongRowReads * prices.strip_width &&
           cost.seconds(rectangle) >
               kLongRowCost * rectangle.classes_z * cost.row_seconds(rectangle.repeats_z);
  };
  const auto always = [] { return true; };

  // A few rows have most of the roots. So a part takes a thin slice of many rows rather than the
  // whole of a few, and parts cost alike. The more classes it has, the more roots share an arm.
  if (!crosses) z_.tile = evened(std::min(z_.tile, prices.rows), z_.classes);
  halve(x_.tile, x_.classes, rows_are_long);
  halve(z_.tile, z_.classes, always);
  halve(x_.tile, x_.classes, always);
  halve(z_.block, z_.repeats, always);
  halve(x_.block, x_.repeats, always);
  slices_ = static_cast<uint64_t>(std::clamp<double>(std::ceil(load()), 1, kLowStates));

  roots_per_part_ = extent().classes() * cost.roots_per_class() / slices_;

  plan_.parts = count_parts(count_parts(x_.spans(), z_.spans()), slices_);
  const double stragglers = prices.warps > 1 ? cost.root_latency() : 0;
  plan_.seconds = total_seconds() + plan_.parts * (prices.part + stragglers);
  plan_.setup_seconds = prices.setup;
}

Piece Layout::operator[](uint64_t part) const {
  const uint64_t slice = part % slices_;
  const uint64_t rectangle = part / slices_;
  return {x_.span<kPeriodX>(rectangle % x_.spans()), z_.span<kPeriodZ>(rectangle / x_.spans()),
          slice_of(kLowStates, slice, slices_),
          slice_of(RedrawTable::gained().states().size(), slice, slices_)};
}

Piece Layout::redraw_piece(uint64_t part) const {
  Piece piece = (*this)[part];
  if (piece.z.classes < slices_) return piece;
  const Slice rows = slice_of(piece.z.classes, part % slices_, slices_);
  piece.z = piece.z.only(rows.first, rows.end);
  piece.gained = slice_of(RedrawTable::gained().states().size(), 0, 1);
  return piece;
}

Search Layout::search(View<Cell> cells, View<SeedRange> ranges) const {
  Pattern pattern = cells_.pattern();
  pattern.cells = cells;
  return {pattern, ranges, score_, method_};
}

}  // namespace slimelab::solver
