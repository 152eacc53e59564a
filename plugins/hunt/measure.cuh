// Measures heat and sifts combs on the GPU. Each lane of a warp takes a middle.
#pragma once

#include "hunt/groups.hpp"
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

  /// Calls visit(bin, score) with the weights in each bin and the next.
  template <class Visit>
  __device__ void score(uint32_t middle, uint32_t size, Salt salt, Visit visit) {
    const auto own = [&](uint32_t bin) -> int32_t& { return bins[bin][cuda::lane()]; };
    for (uint32_t bin = 0; bin < kBins; ++bin) own(bin) = 0;
    for (uint32_t i = 0; i < size; ++i) {
      const comb::EvenCell cell = cells[i];
      const uint32_t point = cell.circle.point(middle, salt.scramble >> comb::kLowBits);
      atomicAdd(&own(__umulhi(point, kBins)), cell.weight);  // one instruction, and no wait
    }
    for (uint32_t bin = 0; bin < kBins; ++bin) visit(bin, own(bin) + own((bin + 1) % kBins));
  }

  __device__ float heat_at(uint32_t middle, uint32_t size, const Gauge& gauge) {
    float heat = 0;
    score(middle, size, gauge.salt,
          [&](uint32_t /*bin*/, int32_t weights) { heat += gauge.heat_of(weights); });
    return heat;
  }
};

/// A warp takes a run.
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

/// So many blocks share a comb, as a hot one has thousands of dense patches.
inline constexpr uint32_t kSiftBlocks = 16;
static_assert(Sifting::kLaps == cuda::kWarpSize);

/// The grid's x counts the combs. The lanes take each dense patch together, with a lap each.
template <class Report>
__global__ void __launch_bounds__(kMeasureThreads)
    sift_combs(View<Cell> cells, const Comb* combs, Sifting sifting, Report report) {
  __shared__ Desk desks[kMeasureWarps];
  Desk& desk = desks[threadIdx.x / cuda::kWarpSize];
  const Comb comb = combs[blockIdx.x];
  const uint32_t size = desk.load(cells, run_of(comb), sifting.salt);
  for (uint32_t step = blockIdx.y * kMeasureThreads + threadIdx.x; step < comb::kMiddles;
       step += kSiftBlocks * kMeasureThreads) {
    uint32_t bins = 0;
    desk.score(Sifting::middle_of(comb, step), size, sifting.salt,
               [&](uint32_t bin, int32_t score) {
                 bins |= score >= sifting.least_density ? 1U << bin : 0;
               });
    while (const uint32_t lanes = __ballot_sync(cuda::kWholeWarp, bins != 0)) {
      const uint32_t lane = lowest_bit(lanes);
      const uint32_t bin = lowest_bit(__shfl_sync(cuda::kWholeWarp, bins, static_cast<int>(lane)));
      if (cuda::lane() == lane) bins &= bins - 1;
      sifting.try_lap(comb, step - cuda::lane() + lane, bin, cuda::lane(), report);
    }
  }
}

}  // namespace slimelab::hunt
