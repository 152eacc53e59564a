// A Sink's interface for one thread of a kernel, so that host and device can share reporting code.
// Where the query only counts, it adds up in a register, and a warp makes one atomic addition.
#pragma once

#include <cstdint>

#include "slimelab/cuda/hits.cuh"

namespace slimelab::cuda {

class ThreadSink {
 public:
  __device__ explicit ThreadSink(const HitWriter& out) : out_(out) {}

  __device__ bool count_only() const { return out_.count_only(); }

  __device__ void hit(int64_t seed, int64_t x, int64_t z, int32_t score, uint32_t stencil = 0) {
    if (count_only()) return count(1);
    out_.push(seed, x, z, score, stencil);
  }

  /// Counts hits without naming them, fewer than 2^32 in all. Only if count_only().
  __device__ void count(uint32_t number) { counted_ += number; }

  /// Every thread of the warp calls it once, after its last hit.
  __device__ void finish() const {
    if (!__any_sync(~0U, counted_ != 0)) return;
    unsigned long long sum = counted_;
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
    const uint32_t thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    if (thread % 32 == 0) out_.count(sum);
  }

 private:
  const HitWriter& out_;
  uint32_t counted_ = 0;
};

}  // namespace slimelab::cuda
