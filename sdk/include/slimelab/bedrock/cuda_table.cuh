// The whole of Bedrock's table in device memory, where it takes 512 MiB.
#pragma once

#include <cstdint>

#include "slimelab/bedrock/table.hpp"
#include "slimelab/cuda/pacer.hpp"
#include "slimelab/cuda/runtime.cuh"
#include "slimelab/cuda/warp.cuh"
#include "slimelab/prices.hpp"

namespace slimelab::bedrock {

inline constexpr uint32_t kFillThreads = 128;

/// A thread takes a key. It is a template so that several files of a plugin may include it.
template <class = void>
__global__ void __launch_bounds__(kFillThreads) fill_table(uint32_t first_key, uint32_t* table) {
  const uint32_t key = first_key + blockIdx.x * kFillThreads + threadIdx.x;
  uint32_t word = key;
#pragma unroll
  for (uint32_t index = 1; index <= kTwisterSteps; ++index) word = twister_step(word, index);
  const uint32_t bits = __ballot_sync(cuda::kWholeWarp, is_bedrock_slime_with(key, word));
  if (cuda::lane() == 0) table[key / 32] = bits;
}

class CudaTable {
 public:
  /// Call it in `prepare`, after the pacer's own.
  void fill_once(cuda::Pacer& pacer) {
    if (is_filled_) return;
    words_.resize(kKeys / 32);
    cuda::Timer timer;
    pacer.cut({kKeys / kFillThreads, kCudaSdkPrices.bitmap.bedrock_setup},
              [&](uint64_t first, uint64_t end) {
                return timer.time([&] {
                  fill_table<><<<end - first, kFillThreads>>>(first * kFillThreads, words_.data());
                });
              });
    is_filled_ = true;
  }

  const uint32_t* words() const { return words_.data(); }

 private:
  static constexpr uint64_t kKeys = uint64_t{1} << 32;

  cuda::Buffer<uint32_t> words_;
  bool is_filled_ = false;
};

}  // namespace slimelab::bedrock
