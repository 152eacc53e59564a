// The mutants. Each has one line that is wrong, and only for some class of query.
#pragma once

#include <string_view>

#include "traits.hpp"

namespace slimelab::mutants {

struct Mutant {
  std::string_view name;
  void (*misreads)(Query&, Stencil&) = [](Query&, Stencil&) {};
  bool (*is_blind)(const Scan&) = [](const Scan&) { return false; };
  bool (*loses)(const Scan&, const Hit&) = [](const Scan&, const Hit&) { return false; };
  void (*misreports)(Hit&) = [](Hit&) {};
};

// clang-format off

/// Changes its copy of the `query`, or of the first `stencil`.
#define MISREADS(title, ...) \
  {.name = (title), .misreads = []([[maybe_unused]] Query& query, [[maybe_unused]] Stencil& stencil) { __VA_ARGS__; }}
/// Finds nothing if this holds for the Scan `s`.
#define BLIND(title, ...) {.name = (title), .is_blind = [](const Scan& s) { return __VA_ARGS__; }}
/// Leaves out each `hit` for which this holds.
#define LOSES(title, ...) \
  {.name = (title), .loses = []([[maybe_unused]] const Scan& s, const Hit& hit) { return __VA_ARGS__; }}
/// Changes each `hit`.
#define MISREPORTS(title, ...) {.name = (title), .misreports = [](Hit& hit) { __VA_ARGS__; }}

inline constexpr Mutant kMutants[] = {
    {"plain"}, {"exact"}, {"solver"}, {"sieve"},

    // Cells side by side
    BLIND("plain:six-in-a-row", s.stencil.is_exact() && row_run(s.stencil) >= 6),
    BLIND("plain:nine-in-a-column", s.stencil.is_exact() && column_run(s.stencil) >= 9),
    BLIND("plain:over-16-in-a-column", s.stencil.is_exact() && column_run(s.stencil) > 16),
    BLIND("plain:32-bare-in-a-row", s.stencil.is_exact() && row_run(s.stencil, -1) == 32),
    BLIND("plain:diagonal", s.stencil.cells.size() >= 5 && std::ranges::all_of(s.stencil.cells, is_on_diagonal)),

    // The stencil's size
    BLIND("plain:32-wide", s.stencil.width == 32),
    BLIND("plain:65-high", s.stencil.height == 65),
    BLIND("plain:exact-64-wide", s.stencil.is_exact() && s.stencil.width == 64),
    BLIND("plain:loose-over-64-wide", slack(s.stencil) > 0 && s.stencil.width > 64),
    MISREADS("plain:dx-in-8-bits", for (Cell& c : stencil.cells) c.dx = uint8_t(c.dx)),
    MISREADS("plain:dz-in-16-bits", for (Cell& c : stencil.cells) c.dz = uint16_t(c.dz)),
    BLIND("plain:empty-first-rows", s.stencil.cells.front().dz > 8),

    // The number of cells
    BLIND("plain:4096-cells", s.stencil.cells.size() == 4096),
    BLIND("plain:33-slime-cells", s.stencil.is_exact() && slime_count(s.stencil) == 33),
    BLIND("plain:over-512-slime-cells", s.stencil.is_exact() && slime_count(s.stencil) > 512),
    MISREADS("plain:first-2048-cells", keep_first(stencil.cells, 2048)),
    MISREADS("plain:late-bare-cells", if (stencil.is_exact()) forget_bare(stencil, 256)),

    // Weights and thresholds
    MISREADS("plain:weight-256", for (Cell& c : stencil.cells) c.weight = std::min(c.weight, 255)),
    BLIND("plain:exact-with-weight-minus-256", s.stencil.is_exact() && has_weight(s.stencil, -256)),
    MISREADS("plain:threshold-in-16-bits", stencil.threshold = int16_t(stencil.threshold)),
    MISREPORTS("plain:score-in-16-bits", hit.score = int16_t(hit.score)),
    MISREPORTS("plain:score-in-20-bits", hit.score %= 1 << 20),
    BLIND("plain:threshold-far-below", s.stencil.threshold < s.stencil.lowest_score() - 1),
    BLIND("plain:eight-mismatches", bare_count(s.stencil) > 0 && slack(s.stencil) == 8),
    BLIND("plain:raised-to-exact", s.raise > 1 && s.raise == slack(s.stencil)),
    BLIND("plain:raised-past-zero", s.stencil.threshold < 0 && s.stencil.threshold + s.raise > 0),
    BLIND("plain:raised-count", s.raise > 0 && s.query.count_only),

    // Several stencils
    MISREADS("plain:first-8-stencils", keep_first(query.stencils, 8)),
    MISREPORTS("plain:stencil-in-7-bits", hit.stencil %= 128),
    LOSES("plain:later-wider-stencil", s.query.stencils[hit.stencil].width > s.stencil.width),
    LOSES("plain:equal-stencils", hit.stencil > 0 && has_same_cells(s.query.stencils[hit.stencil], s.stencil)),
    LOSES("plain:raised-with-several", s.raise > 0 && hit.stencil > 0),

    // Seeds
    MISREADS("plain:long-seed-lists", keep_ranges(query, 64)),
    MISREADS("plain:ranges-in-16-bits", keep_ranges(query, 65535)),
    BLIND("plain:256-seeds", s.seeds() == 256),
    LOSES("plain:last-of-many-seeds", s.seeds() > 4096 && s.is_last_seed(hit)),
    LOSES("plain:least-seed", hit.seed == INT64_MIN),
    LOSES("plain:greatest-seed", hit.seed == INT64_MAX),
    LOSES("plain:seed-zero", hit.seed == 0),
    LOSES("plain:same-world-twice", hit.seed > 0 && s.query.seeds.contains(hit.seed - (int64_t{1} << 48))),
    LOSES("plain:list-across-zero", s.ranges().size() > 8 && s.ranges().front().first < 0 && hit.seed > 0),

    // Regions
    BLIND("plain:region-1024-wide", s.region.width == 1024),
    LOSES("plain:last-anchor-of-a-column", s.region.width == 1 && s.region.height > 4096 && s.is_last_anchor(hit)),
    LOSES("plain:last-of-many-hits", area(s.region) > 65536 && s.stencil.threshold <= 0 && s.is_last_anchor(hit)),
    LOSES("plain:greatest-x", hit.x == INT32_MAX),
    LOSES("plain:least-x-and-z", hit.x == INT32_MIN && hit.z == INT32_MIN && !s.stencil.is_exact()),
    LOSES("plain:origin", hit.x == 0 && hit.z == 0 && slack(s.stencil) > 0),
    LOSES("plain:wide-across-zero", s.region.width > 256 && hit.x == -1),

    // Redraws
    LOSES("plain:redraw-in-a-wide-stencil", s.stencil.width > 64 && s.helped(hit) > 0),
    LOSES("plain:redraw-in-a-later-stencil", hit.stencil > 0 && s.helped(hit) > 0),
    LOSES("plain:redraw-in-a-count", s.query.count_only && s.helped(hit) > 0),
    LOSES("plain:two-redraws", s.helped(hit) > 1),

    // Options
    BLIND("plain:other-choice", s.options.text("order") == "columns" && bare_count(s.stencil) > 0),
    LOSES("plain:other-boolean", s.options.boolean("unroll") && s.region.width % 4 != 0 && s.is_last_anchor(hit)),

    // Exact patterns alone, with few anchors
    BLIND("exact:six-in-a-row", row_run(s.stencil) >= 6),
    BLIND("exact:over-64-wide", s.stencil.width > 64),
    BLIND("exact:over-32-slime-cells", slime_count(s.stencil) > 32),
    BLIND("exact:weighted", s.stencil.highest_score() > slime_count(s.stencil)),
    BLIND("exact:counts", s.query.count_only),
    BLIND("exact:one-cell-for-many-seeds", s.stencil.cells.size() == 1 && s.seeds() > 1000),
    MISREADS("exact:long-seed-lists", keep_ranges(query, 100)),
    LOSES("exact:last-anchor", s.region.width > 2 && s.region.height > 2 && s.is_last_anchor(hit)),

    // Exact patterns alone, in large queries
    BLIND("solver:six-in-a-row", row_run(s.stencil) >= 6),
    LOSES("solver:negative-seeds", s.seeds() > UINT32_MAX && hit.seed < 0),
    LOSES("solver:redraws", s.seeds() > UINT32_MAX && s.helped(hit) > 0),
    BLIND("solver:many-long-ranges", s.seeds() > UINT32_MAX && s.ranges().size() > 16),
    BLIND("solver:several-rows", s.seeds() > UINT32_MAX && s.region.height > 1),
    BLIND("sieve:wide-patterns", s.region.width > 1 << 17 && s.stencil.width > 32),
    LOSES("sieve:end-of-int32", s.region.width > 1 << 17 && hit.x > INT32_MAX - 64),
    LOSES("sieve:later-seeds", s.region.width > 1 << 17 && hit.seed != s.ranges().front().first),
};
// clang-format on

}  // namespace slimelab::mutants
