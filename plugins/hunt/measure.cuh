// Measures heat on the GPU. A warp takes a run, and each lane a middle.
#pragma once

#include "hunt/heat.hpp"
#include "slimelab/cuda/warp.cuh"

namespace slimelab::hunt {

inline constexpr uint32_t kMeasureWarps = 4, kMeasureThreads = kMeasureWarps * cuda::kWarpSize;
static_assert(kMiddlesAtOnce == cuda::kWarpSize);

/// A warp's share of shared memory.
struct Desk {
  comb::EvenCell cells[kMostWeighed];
  int32_t bins[kBins][cuda::kWarpSize];

  /// Returns how many cells of the comb are even.
  __device__ uint32_t load(View<Cell> all, const Run& comb, Salt salt) {
    __syncwarp();
    uint32_t size = 0;
    for (uint32_t first = 0; first < all.size; first += cuda::kWarpSize) {
      const uint32_t own = first + cuda::lane();
      const Cell cell = all[std::min(own, all.size - 1)];
      const uint64_t state = comb.state(cell);
      const bool is_even = own < all.size && parity::draw_is_even(state, salt);
      const cuda::Vote vote(is_even);
      if (is_even)
        cells[size + vote.rank()] = {circle::circle_cell(0, state, salt), cell.weight, 0};
      size += vote.count();
    }
    __syncwarp();
    return size;
  }

  __device__ float heat_at(uint32_t middle, uint32_t size, const Gauge& gauge) {
    const auto own = [&](uint32_t bin) -> int32_t& { return bins[bin][cuda::lane()]; };
    for (uint32_t bin = 0; bin < kBins; ++bin) own(bin) = 0;
    for (uint32_t i = 0; i < size; ++i) {
      const comb::EvenCell cell = cells[i];
      const uint32_t point = cell.circle.point(middle, gauge.salt.scramble >> comb::kLowBits);
      atomicAdd(&own(__umulhi(point, kBins)), cell.weight);  // one instruction, and no wait
    }
    float heat = 0;
    for (uint32_t bin = 0; bin < kBins; ++bin)
      heat += gauge.heat_of(own(bin) + own((bin + 1) % kBins));
    return heat;
  }
};

__global__ void __launch_bounds__(kMeasureThreads)
    measure_runs(View<Cell> cells, View<Run> runs, Gauge gauge, Heat* heats) {
  __shared__ Desk desks[kMeasureWarps];
  Desk& desk = desks[threadIdx.x / cuda::kWarpSize];
  const uint32_t index = blockIdx.x * kMeasureWarps + threadIdx.x / cuda::kWarpSize;
  if (index >= runs.size) return;
  const Run run = runs[index];
  Heat heat;
  for (uint32_t repeat = 0; repeat < run.repeats; ++repeat) {
    const uint32_t size = desk.load(cells, run[repeat], gauge.salt);
    float sum = 0;
    for (uint32_t i = cuda::lane(); i < gauge.middles; i += cuda::kWarpSize)
      sum += desk.heat_at(gauge.middle(i), size, gauge);
    for (uint32_t distance = cuda::kWarpSize / 2; distance > 0; distance /= 2)
      sum += __shfl_xor_sync(cuda::kWholeWarp, sum, static_cast<int>(distance));
    heat.add(repeat, sum);
  }
  if (cuda::lane() == 0) heats[index] = heat;
}

}  // namespace slimelab::hunt
