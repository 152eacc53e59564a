// The base of a scanner that runs on an NVIDIA GPU.
#pragma once

#include <string>
#include <vector>

#include "slimelab/cuda/hits.cuh"
#include "slimelab/cuda/runtime.cuh"
#include "slimelab/scanner.hpp"

namespace slimelab::cuda {

struct Scanner {
  static constexpr const char* kDevice = "cuda";

  static Devices devices() {
    int driver = 0;
    SLIMELAB_CUDA(cudaDriverGetVersion(&driver));
    if (driver == 0) throw Declined("no NVIDIA driver is installed");

    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver) {
      throw Declined("the NVIDIA driver is older than CUDA " + version_text(CUDART_VERSION));
    }
    if (status != cudaSuccess) throw Declined(cudaGetErrorString(status));

    cudaDeviceProp first{};
    SLIMELAB_CUDA(cudaGetDeviceProperties(&first, 0));
    return {static_cast<uint32_t>(count),
            std::string(first.name) + " (driver for CUDA " + version_text(driver) + ")"};
  }

  static void select_device(uint32_t index) {
    SLIMELAB_CUDA(cudaSetDevice(static_cast<int>(index)));
  }

  static std::vector<Option> device_options() { return {HitBuffer::option()}; }
  static void check_device_options(const Options& options) { HitBuffer::capacity(options); }

  void prepare(const Query& /*query*/, const Options& /*options*/) {}

 private:
  static std::string version_text(int version) {
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
  }
};

}  // namespace slimelab::cuda
