// Owners for CUDA resources. Every call is checked, and a failure is thrown with its place.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "slimelab/query.hpp"

#define SLIMELAB_CUDA(call) slimelab::cuda::check((call), #call)

namespace slimelab::cuda {

inline void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(std::string(cudaGetErrorString(status)) + ", in " + call);
}

/// The multiprocessors of the current device.
inline int multiprocessors() {
  int device = 0;
  int count = 0;
  SLIMELAB_CUDA(cudaGetDevice(&device));
  SLIMELAB_CUDA(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
  return count;
}

/// The blocks of `kernel` that the device can run at once. Asking also loads the kernel's code,
/// which CUDA would otherwise do during its first launch, so call it in `prepare`.
template <class Kernel>
int resident_blocks(Kernel kernel, int threads, size_t shared_bytes = 0) {
  int blocks = 0;
  SLIMELAB_CUDA(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes));
  return blocks * multiprocessors();
}

/// An array in device memory that grows when it must and never shrinks.
template <class T>
class Buffer {
 public:
  /// Makes room for `size` elements. What the buffer held may be lost.
  void resize(size_t size) {
    if (size > capacity_) {
      memory_.reset();
      capacity_ = 0;
      T* memory = nullptr;
      SLIMELAB_CUDA(cudaMalloc(&memory, size * sizeof(T)));
      memory_.reset(memory);
      capacity_ = size;
    }
    size_ = size;
  }

  void upload(const std::vector<T>& elements) {
    resize(elements.size());
    SLIMELAB_CUDA(cudaMemcpy(data(), elements.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }

  /// The first `count` elements, once all work so far is done.
  std::vector<T> download(size_t count) const {
    std::vector<T> elements(count);
    SLIMELAB_CUDA(cudaMemcpy(elements.data(), data(), count * sizeof(T), cudaMemcpyDeviceToHost));
    return elements;
  }

  void zero() { SLIMELAB_CUDA(cudaMemsetAsync(data(), 0, size_ * sizeof(T))); }

  T* data() const { return memory_.get(); }
  size_t size() const { return size_; }
  View<T> view() const { return {data(), static_cast<uint32_t>(size_)}; }

 private:
  struct Free {
    void operator()(T* memory) const { cudaFree(memory); }
  };
  std::unique_ptr<T, Free> memory_;
  size_t size_ = 0, capacity_ = 0;
};

/// Measures device time on the default stream.
class Timer {
 public:
  /// Runs `launch`, waits for the device, and returns the seconds that its work took.
  template <class Launch>
  double time(Launch launch) {
    SLIMELAB_CUDA(cudaEventRecord(start_.get()));
    launch();
    check(cudaGetLastError(), "a kernel launch");
    SLIMELAB_CUDA(cudaEventRecord(stop_.get()));
    check(cudaEventSynchronize(stop_.get()), "a kernel");
    float milliseconds = 0;
    SLIMELAB_CUDA(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
    return milliseconds / 1e3;
  }

 private:
  struct Destroy {
    void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  };
  using Event = std::unique_ptr<CUevent_st, Destroy>;

  static Event make_event() {
    cudaEvent_t event = nullptr;
    SLIMELAB_CUDA(cudaEventCreate(&event));
    return Event(event);
  }

  Event start_ = make_event(), stop_ = make_event();
};

}  // namespace slimelab::cuda
