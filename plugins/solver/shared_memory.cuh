// How much shared memory a block may have, on this card or on a smaller one.
#pragma once

#include <algorithm>

#include "slimelab/cuda/runtime.cuh"
#include "slimelab/scanner.hpp"

namespace slimelab::solver {

inline Option shared_memory_option() {
  return Option::choice(
      "shared-kb", "auto|100|64",
      "the most shared memory to use on a multiprocessor, as a smaller card would");
}

/// The shared memory that one block can have.
inline size_t shared_room(const Options& options) {
  const size_t bytes = cuda::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  if (options.text("shared-kb") == "auto") return bytes;
  return std::min<size_t>(bytes, options.integer("shared-kb") << 10);
}

template <class Kernel>
void allow_all_shared_memory(Kernel kernel) {
  cudaFuncAttributes code{};
  SLIMELAB_CUDA(cudaFuncGetAttributes(&code, kernel));
  const size_t most =
      cuda::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - code.sharedSizeBytes;
  SLIMELAB_CUDA(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
}

}  // namespace slimelab::solver
