// Finds the roots of a row of classes with one strip for each column of the pattern.
//
// In one row, the cells of a column lie a fixed number of states apart. So their strips can be
// merged once, in shared memory, and a 5x5 then reads 4 strips where it would read 20. That pays
// where a row is swept for thousands of low states.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "solver/rows.cuh"

namespace slimelab::solver {

constexpr uint32_t kMergingThreads = 1024;

/// The columns whose strips are merged, and the cells that are left with their own.
struct Merging {
  static constexpr uint32_t kMostColumns = 6;

  uint32_t columns = 0, words = 0;
  Strip merged[kMostColumns] = {};   ///< in shared memory
  uint32_t cells[kMostStrips] = {};  ///< by column, and then the others
  uint32_t ends[kMostColumns + 1] = {};

  Merging() = default;

  /// For a block with so many bytes of shared memory.
  Merging(const Pattern& pattern, const Strips& strips, size_t room) {
    constexpr size_t kOtherBytes = 1024;
    std::vector<uint32_t> left;
    for (uint32_t i = 0; i < pattern.slime && left.size() < kMostStrips; ++i) {
      if (Strips::has_strip(pattern, i, 0)) left.push_back(i);
    }
    uint32_t taken = 0;
    for (int32_t step = 2; step < 2 * kReach + 2 && columns < kMostColumns; ++step) {
      const int32_t distance = step % 2 == 0 ? step / 2 : -step / 2;
      const auto is_in_column = [&](uint32_t i) {
        return pattern.cells[i].dx == pattern.cells[0].dx + distance;
      };
      Strip strip = strips.by_distance[distance + kReach];
      if (std::count_if(left.begin(), left.end(), is_in_column) < 2 ||
          (words + strip.words()) * sizeof(uint64_t) + kOtherBytes > room)
        continue;
      taken = std::copy_if(left.begin(), left.end(), cells + taken, is_in_column) - cells;
      std::erase_if(left, is_in_column);
      strip.first_word = words;
      words += strip.words();
      merged[columns] = strip;
      ends[columns++] = taken;
    }
    ends[columns] = std::copy(left.begin(), left.end(), cells + taken) - cells;
  }

  size_t bytes() const { return words * sizeof(uint64_t); }
  __device__ uint32_t first_of(uint32_t column) const { return column == 0 ? 0 : ends[column - 1]; }
};

/// The whole block writes one merged strip, from the strips of the column's cells.
__device__ inline void merge_column(const Strips& even, View<CellStrip> cells, const Strip& strip,
                                    uint64_t* merged) {
  for (uint32_t i = threadIdx.x; i < strip.words(); i += kMergingThreads) {
    uint64_t word = ~uint64_t{0};
    for (CellStrip cell : cells) {
      cell.key += i / strip.line_words();
      word &= even.find(cell, 0, i % strip.line_words() * 64).read();
    }
    merged[strip.first_word + i] = word;
  }
}

/// A block takes a row of classes, and needs merging.bytes() of dynamic shared memory.
__global__ void __launch_bounds__(kMergingThreads, 1)
    find_roots_by_columns(Pattern pattern, const __grid_constant__ Strips even,
                          const __grid_constant__ Merging merging, Piece piece, RootWriter out) {
  extern __shared__ __align__(16) char spaces[];
  __shared__ LeadColumn lead;
  __shared__ CellStrip cells[kMostStrips];
  __shared__ CellStrip columns[Merging::kMostColumns];
  __shared__ uint32_t next_low;
  auto* merged = reinterpret_cast<uint64_t*>(spaces);
  const int64_t z = piece.z.at(blockIdx.x);

  if (threadIdx.x == 0) {
    lead.set(pattern, z);
    next_low = piece.lows.first;
  }
  if (threadIdx.x < merging.ends[merging.columns])
    cells[threadIdx.x] = even.of_cell(pattern, merging.cells[threadIdx.x], 0, piece.x.first, z);
  if (threadIdx.x < merging.columns) columns[threadIdx.x] = {merging.merged[threadIdx.x], 0};
  __syncthreads();
  const auto cells_of = [&](uint32_t column) {
    return View<CellStrip>{cells + merging.first_of(column),
                           merging.ends[column] - merging.first_of(column)};
  };
  for (uint32_t i = 0; i < merging.columns; ++i)
    merge_column(even, cells_of(i), merging.merged[i], merged);
  __syncthreads();

  const View<CellStrip> unmerged = cells_of(merging.columns);
  const auto sweep_row = [&](uint32_t low) {
    for (uint32_t stretch = 0; stretch < Sweep::stretches(piece.x.classes); ++stretch) {
      Sweep sweep(piece.x.classes, stretch, low);
      sweep.keep(merged, {columns, merging.columns});
      sweep.keep(even.words, unmerged);
      sweep.for_each([&](bool passes, uint32_t index) {
        if (passes) out.offer(pattern, piece, low, index);
      });
    }
  };

  constexpr uint32_t kLowsAtOnce = 16 * kWarpSize;
  while (true) {
    const uint32_t start =
        __shfl_sync(kWholeWarp, lane() == 0 ? atomicAdd(&next_low, kLowsAtOnce) : 0, 0);
    if (start >= piece.lows.end) return;
    for (uint32_t first = start; first < start + kLowsAtOnce; first += kWarpSize) {
      const bool suits =
          first + lane() < piece.lows.end && allows_all(lead, low_state(first + lane()));
      for (uint32_t lanes = __ballot_sync(kWholeWarp, suits); lanes != 0; lanes &= lanes - 1)
        sweep_row(low_state(first + __ffs(lanes) - 1));
    }
  }
}

}  // namespace slimelab::solver
