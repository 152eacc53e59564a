// Owners for CUDA resources. Every call is checked, and a failure is thrown with its place.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "slimelab/query.hpp"

#define SLIMELAB_CUDA(call) slimelab::cuda::check((call), #call)

namespace slimelab::cuda {

inline void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::string text = std::string(cudaGetErrorString(status)) + ", in " + call;
  if (status == cudaErrorMemoryAllocation) text += ": close other programs that use the GPU";
  throw std::runtime_error(text);
}

/// A property of the current device.
inline int device_attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  SLIMELAB_CUDA(cudaGetDevice(&device));
  SLIMELAB_CUDA(cudaDeviceGetAttribute(&value, which, device));
  return value;
}

/// The multiprocessors of the current device.
inline int multiprocessors() {
  return device_attribute(cudaDevAttrMultiProcessorCount);
}

/// The memory of the current device that no process has taken.
inline size_t free_device_bytes() {
  size_t free = 0;
  size_t total = 0;
  SLIMELAB_CUDA(cudaMemGetInfo(&free, &total));
  return free;
}

/// What a Buffer throws if the device has no room for it.
struct OutOfDeviceMemory : std::runtime_error {
  using std::runtime_error::runtime_error;
};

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
      size_ = capacity_ = 0;
      T* memory = nullptr;
      const cudaError_t status = cudaMalloc(&memory, size * sizeof(T));
      if (status == cudaErrorMemoryAllocation) throw no_room_for(size * sizeof(T));
      check(status, "cudaMalloc");
      memory_.reset(memory);
      capacity_ = size;
    }
    size_ = size;
  }

  /// For work that can do with less: makes room for `wanted` elements, or for those that fit in a
  /// third of the free memory, but for `least` in any case. size() tells how many.
  void resize_to_fit(size_t wanted, size_t least) {
    const size_t room = wanted > capacity_ ? free_device_bytes() / 3 / sizeof(T) : 0;
    resize(std::min(wanted, std::max({room, least, capacity_})));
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
  static OutOfDeviceMemory no_room_for(size_t bytes) {
    cudaGetLastError();  // or the next launch would be blamed
    return OutOfDeviceMemory("the GPU is out of memory: it has " +
                             std::to_string(free_device_bytes() >> 20) + " MiB free, and " +
                             std::to_string(ceil_div(bytes, size_t{1} << 20)) +
                             " MiB are needed. Close other programs that use it");
  }

  struct Free {
    void operator()(T* memory) const { cudaFree(memory); }
  };
  std::unique_ptr<T, Free> memory_;
  size_t size_ = 0, capacity_ = 0;
};

namespace detail {

struct DestroyEvent {
  void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
};
using Event = std::unique_ptr<CUevent_st, DestroyEvent>;

inline Event make_event() {
  cudaEvent_t event = nullptr;
  SLIMELAB_CUDA(cudaEventCreate(&event));
  return Event(event);
}

inline double seconds_between(const Event& start, const Event& stop) {
  float milliseconds = 0;
  SLIMELAB_CUDA(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
  return milliseconds / 1e3;
}

}  // namespace detail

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
    wait();
    last_ = detail::seconds_between(start_, stop_);
    longest_lately_ = std::max(last_, longest_lately_ / 2);
    return last_;
  }

 private:
  static constexpr double kShortWait = 0.01;  // seconds
  static constexpr double kAlert = 0.001;     // seconds around a likely end
  static constexpr std::chrono::microseconds kNap{100};

  /// CUDA's own wait spins, and its blocking one wakes half a millisecond late. So where waits are
  /// long this naps, and stays awake only when the end is likely: at once, or as late as last time.
  void wait() const {
    const auto start = std::chrono::steady_clock::now();
    while (longest_lately_ > kShortWait && cudaEventQuery(stop_.get()) == cudaErrorNotReady) {
      const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
      const double from_likely_end = std::min(waited.count(), std::abs(waited.count() - last_));
      if (from_likely_end > kAlert) std::this_thread::sleep_for(kNap);
    }
    check(cudaEventSynchronize(stop_.get()), "a kernel");
  }

  detail::Event start_ = detail::make_event(), stop_ = detail::make_event();
  double last_ = 0, longest_lately_ = 0;
};

}  // namespace slimelab::cuda
