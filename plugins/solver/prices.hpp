// The price table: what each step takes, in seconds unless it says otherwise. kCpuPrices is for one
// recent x86-64 core, and kCudaPrices for one H100.
#pragma once

#include <cstdint>

namespace slimelab::solver {

struct Prices {
  double lead_test;    ///< one lead cell's parity
  double column_test;  ///< a gained state in a family's column
  double strip;        ///< one strip, for `strip_width` classes
  double strip_width;  ///< not a time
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
  double setup;        ///< preparing a query

  double threads, warps;  ///< the number that run at once; a root is the work of one or the other
  double shortest_part, longest_part;  ///< how long one should last
  int64_t rows;                        ///< the most rows of classes in a part
  double slices;  ///< the most slices that are cut for the sake of taking so many rows

  // Work in units of `cell_test`.
  double tests_per_range = 0.25;      ///< to find the first seed of a range that has an ending
  double tests_per_false_root = 2;    ///< to reject a low state that has passed the strips
  double tests_per_root_cell = 0.25;  ///< to confirm one slime cell of a root
  double tests_to_fail = 1.5;         ///< of slime cells, until a tried seed fails
  double tests_to_fail_gained = 3.5;  ///< of slime cells, until a seed of the redraw pass fails
  double most_tests_to_fail = 10;     ///< of all cells, however many must not be slime

  // Work in units of `rough`.
  double roughs_per_arc = 0.5;       ///< to measure the arc of a middle that suits all cells
  double roughs_per_box_cell = 0.5;  ///< to test a lead cell at one rough middle of a box
};

inline constexpr Prices kCpuPrices{.lead_test = 1.5e-10,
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

inline constexpr Prices kCudaPrices{.lead_test = 3e-13,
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

}  // namespace slimelab::solver
