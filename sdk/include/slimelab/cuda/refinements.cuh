// A stencil's refinements (see slimelab/refinements.hpp) on the GPU.
#pragma once

#include <cstdint>

#include "slimelab/cuda/runtime.cuh"
#include "slimelab/cuda/warp.cuh"
#include "slimelab/exact.hpp"
#include "slimelab/refinements.hpp"

namespace slimelab::cuda {

/// A stencil in device memory.
struct StencilView {
  View<Cell> cells;
  View<int16_t> refinements;

  /// All lanes of a warp call it together. They test a cell each, and then sum a refinement each.
  template <class IsSlime>
  __device__ BestRefinement best_refinement(IsSlime is_slime_under) const {
    const uint32_t own = lane() % kRefinements;
    uint32_t score = 0;
    for (uint32_t first = 0; first < cells.size; first += kWarpSize) {
      const bool is_slime = first + lane() < cells.size && is_slime_under(cells[first + lane()]);
      for (uint32_t bits = __ballot_sync(kWholeWarp, is_slime); bits != 0; bits &= bits - 1)
        score += refinements[(first + lowest_bit(bits)) * kRefinements + own];
    }
    uint32_t best = score * kRefinements + (kRefinements - 1 - own);
    for (uint32_t distance = kRefinements / 2; distance > 0; distance /= 2)
      best = max(best, __shfl_xor_sync(kWholeWarp, best, distance));
    return {kRefinements - 1 - best % kRefinements, static_cast<int32_t>(best / kRefinements)};
  }
};

class DeviceStencil {
 public:
  void upload(const Stencil& stencil) {
    cells_.upload(stencil.cells);
    refinements_.upload(stencil.refinements);
  }

  StencilView view() const { return {cells_.view(), refinements_.view()}; }

 private:
  Buffer<Cell> cells_;
  Buffer<int16_t> refinements_;
};

}  // namespace slimelab::cuda
