// The redraw pass (see slimelab/redraw.hpp) on the GPU.
#pragma once

#include <algorithm>
#include <cstdint>

#include "slimelab/cuda/hits.cuh"
#include "slimelab/cuda/runtime.cuh"
#include "slimelab/redraw.hpp"

namespace slimelab::cuda {

namespace detail {

inline constexpr int kRedrawThreads = 128;

/// A thread looks along one row of one seed. Overturned chunks are rare, so the whole warp then
/// shares out the cells that can lie on each.
static __global__ void __launch_bounds__(kRedrawThreads)
    redraw_rows(const __grid_constant__ RedrawPass pass, View<SeedRun> seeds, uint64_t first_seed,
                int64_t first_row, uint64_t rows, uint64_t items, int32_t threshold,
                HitWriter out) {
  const uint32_t lane = threadIdx.x % 32;
  const uint64_t stride = uint64_t{gridDim.x} * kRedrawThreads;
  const auto visit_item = [&](uint64_t item, auto visit) {
    const int64_t seed = seed_at(seeds, first_seed + item / rows);
    pass.for_each_chunk(seed, first_row + static_cast<int64_t>(item % rows),
                        [&](int64_t x, int64_t z, int32_t sign) { visit(seed, x, z, sign); });
  };
  for (uint64_t base = uint64_t{blockIdx.x} * kRedrawThreads + threadIdx.x - lane; base < items;
       base += stride) {
    bool found = false;
    if (base + lane < items) {
      visit_item(base + lane, [&](int64_t, int64_t, int64_t, int32_t) { found = true; });
    }
    for (uint32_t lanes = __ballot_sync(~0U, found); lanes != 0; lanes &= lanes - 1) {
      visit_item(base + __ffs(lanes) - 1, [&](int64_t seed, int64_t x, int64_t z, int32_t sign) {
        for (uint32_t i = lane; i < pass.cells.size; i += 32) {
          pass.try_cell(seed, x, z, sign, i, threshold, [&](const Hit& hit) { out.push(hit); });
        }
      });
    }
  }
}

}  // namespace detail

/// A RedrawTable in device memory, uploaded on first use.
class DeviceRedrawTable {
 public:
  RedrawView view(const RedrawTable& table) {
    if (states_.size() == 0 || salt_ != table.salt()) {
      states_.upload(table.states());
      starts_.upload(table.starts());
      salt_ = table.salt();
    }
    return {states_.view(), starts_.view()};
  }

 private:
  Salt salt_;
  Buffer<uint64_t> states_;
  Buffer<uint32_t> starts_;
};

class Redraws {
 public:
  void prepare(const Query& query) {
    pass_ = redraw_pass(query.stencil(), query.region, query.salt());
    if (pass_.gained.states.size != 0)
      pass_.gained = gained_.view(RedrawTable::gained(query.salt()));
    if (pass_.lost.states.size != 0) pass_.lost = lost_.view(RedrawTable::lost(query.salt()));
    cells_.upload(query.stencil().cells);
    pass_.cells = cells_.view();
    seeds_.upload(query.seeds.runs());
    blocks_ = resident_blocks(detail::redraw_rows, detail::kRedrawThreads);
  }

  /// The stencil and the seeds in device memory, which the main pass needs too.
  View<Cell> cells() const { return cells_.view(); }
  View<SeedRun> seeds() const { return seeds_.view(); }

  int64_t rows() const { return pass_.rows(); }

  /// Starts rows `first_row` up to `end_row` for `seed_count` seeds, from index `first_seed` on.
  void launch(uint64_t first_seed, uint64_t seed_count, int64_t first_row, int64_t end_row,
              int32_t threshold, HitWriter out) const {
    if (end_row <= first_row) return;
    const auto rows = static_cast<uint64_t>(end_row - first_row);
    const uint64_t items = rows * seed_count;
    const auto blocks = std::min(blocks_, ceil_div<uint64_t>(items, detail::kRedrawThreads));
    detail::redraw_rows<<<blocks, detail::kRedrawThreads>>>(pass_, seeds(), first_seed, first_row,
                                                            rows, items, threshold, out);
  }

 private:
  RedrawPass pass_{};
  DeviceRedrawTable gained_, lost_;
  Buffer<Cell> cells_;
  Buffer<SeedRun> seeds_;
  uint64_t blocks_ = 1;
};

}  // namespace slimelab::cuda
