// What each step of the solver is expected to cost.
#pragma once

#include <cstdint>

#include "slimelab/query.hpp"
#include "solver/search.hpp"

namespace slimelab::solver {

/// In a shorter row, a warp that sweeps it would leave too many lanes idle.
inline constexpr uint32_t kFewestClassesToSweep = 768;

/// Whether a row of so many classes reads enough strips for so many low states, that it pays to
/// merge those of each column first.
bool pays_to_merge(const Pattern& pattern, double classes, double lows);

/// How many boxes suit a line of so many cells, on average.
double boxes_of_line(uint32_t cells);

/// A device's speed, in seconds for one of each thing.
struct Rates {
  double lead_test;    ///< one lead cell's parity
  double column_test;  ///< a gained state in a family's column
  double strip;        ///< one strip, for `strip_width` classes
  double strip_width;
  double swept_strip;  ///< the same in a long row, if the device sweeps and merges those
  double cell_test;    ///< a cell whose offset has to be worked out
  double listing;      ///< a root's way through the list, which only the GPU has
  double doubling;     ///< a root's doubled points
  double look_ups;     ///< all rough middles of a root, in the NearTable
  double rough;        ///< a rough middle that passes the NearTable
  double box;          ///< a box at all repeats
  double arm_cell;     ///< a cell of an arm in all slots, if the device solves by crosses
  double pair;         ///< two boxes in one slot, with their share of what follows
  double hit;          ///< one that is listed
  double part;         ///< starting and ending a part
  double setup;

  double threads, warps;  ///< that run at once; a root is the work of one or the other
  double shortest_part, longest_part;
  int64_t rows;   ///< the most rows of classes in a part
  double slices;  ///< the most slices that are cut for the sake of taking so many rows
};

inline constexpr Rates kCpuRates{.lead_test = 1.5e-10,
                                 .column_test = 2e-9,
                                 .strip = 4e-9,
                                 .strip_width = 1024,
                                 .swept_strip = 0,
                                 .cell_test = 5e-9,
                                 .listing = 0,
                                 .doubling = 1.5e-7,
                                 .look_ups = 1.4e-6,
                                 .rough = 1e-8,
                                 .box = 2e-7,
                                 .arm_cell = 0,
                                 .pair = 0,
                                 .hit = 5e-9,
                                 .part = 1e-6,
                                 .setup = 0.015,
                                 .threads = 1,
                                 .warps = 1,
                                 .shortest_part = 0.005,
                                 .longest_part = 0.1,
                                 .rows = 512,
                                 .slices = 4096};

inline constexpr Rates kCudaRates{.lead_test = 3e-13,
                                  .column_test = 3e-12,
                                  .strip = 1.6e-12,
                                  .strip_width = 64,
                                  .swept_strip = 6e-13,
                                  .cell_test = 4e-12,
                                  .listing = 2.5e-10,
                                  .doubling = 5e-10,
                                  .look_ups = 3.5e-9,
                                  .rough = 5e-12,
                                  .box = 3.5e-10,
                                  .arm_cell = 4e-10,
                                  .pair = 7e-13,
                                  .hit = 2e-8,
                                  .part = 1e-4,
                                  .setup = 0.02,
                                  .threads = 135'000,
                                  .warps = 4224,
                                  .shortest_part = 0.1,
                                  .longest_part = 0.1,
                                  .rows = 8192,
                                  .slices = 64};

/// A rectangle of classes, and the average number of their repeats.
struct Extent {
  double classes_x = 1, classes_z = 1, repeats_x = 1, repeats_z = 1;

  double classes() const { return classes_x * classes_z; }
  double anchors() const { return classes() * repeats_x * repeats_z; }
};

class Cost {
 public:
  Cost(const Query& query, const OrderedCells& cells, const Method& method, const Rates& rates);

  double roots_per_class() const { return roots_; }
  double listed_hits_per_root() const { return listed_; }

  /// How long one root at one anchor takes from start to end, which no part can be shorter than.
  double root_latency() const;

  /// What a row of classes costs however short it is.
  double row_seconds(double repeats_z) const;

  double seconds(const Extent& extent) const;

 private:
  double finishing_seconds(const Query& query) const;
  double root_seconds(double repeats) const;
  double boxes_seconds(double repeats) const;
  double cross_seconds(const Extent& extent) const;
  double strip_seconds(double chance, uint32_t strips, double classes) const;
  double redraw_seconds(const Extent& extent) const;

  const OrderedCells& cells_;
  Pattern pattern_;
  Method method_;
  Rates rates_;
  uint32_t strips_ = 0;  ///< cells that have a strip, seen from the pivot
  double kinship_ = 1, roots_ = 0, listed_ = 0, finishing_ = 0, gained_fits_ = 0;
};

}  // namespace slimelab::solver
