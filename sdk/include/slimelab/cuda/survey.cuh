// Gathers the facts that cards.hpp judges. A card for which the plugin has machine code is not
// started, and any other is stopped again.
#pragma once

#include <cuda_runtime.h>
#include <dlfcn.h>
#include <glob.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string>

#include "slimelab/cuda/cards.hpp"
#include "slimelab/cuda/runtime.cuh"

#ifndef SLIMELAB_CUDA_CODE  // slimelab_add_plugin() defines it with the target's architectures
#define SLIMELAB_CUDA_CODE ""
#endif

namespace slimelab::cuda::detail {

inline Code own_code() {
  return {CUDART_VERSION, SLIMELAB_CUDA_CODE};
}

/// It is compiled as the plugin's kernels are, so it loads where they do.
template <class = void>
__global__ void empty_kernel() {}

/// Why a kernel does not load in the current context. A lack of memory is no fault of the code.
inline std::string load_error() {
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, empty_kernel<>);
  cudaGetLastError();
  const bool is_fine = status == cudaSuccess || status == cudaErrorMemoryAllocation;
  return is_fine ? "" : cudaGetErrorString(status);
}

/// The same in a context of its own. The runtime has only one for each card, which other plugins in
/// the process may be using, so this asks the driver that the runtime has loaded.
inline std::string load_error_on(int card) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (driver == nullptr) return "";
  auto* create = reinterpret_cast<int (*)(void**, unsigned, int)>(dlsym(driver, "cuCtxCreate_v2"));
  auto* destroy = reinterpret_cast<int (*)(void*)>(dlsym(driver, "cuCtxDestroy_v2"));
  void* context = nullptr;
  if (create == nullptr || destroy == nullptr || create(&context, 0, card) != 0) return "";
  std::string error = load_error();
  destroy(context);
  return error;
}

/// Whether the PCI bus has a display controller by NVIDIA.
inline bool has_card_on_bus() {
  const auto text_of = [](const std::string& file) {
    std::string word;
    std::ifstream(file) >> word;
    return word;
  };
  glob_t devices{};
  glob("/sys/bus/pci/devices/*", 0, nullptr, &devices);
  const bool found = std::any_of(
      devices.gl_pathv, devices.gl_pathv + devices.gl_pathc, [&](const std::string& at) {
        return text_of(at + "/vendor") == "0x10de" && text_of(at + "/class").starts_with("0x03");
      });
  globfree(&devices);
  return found;
}

inline Machine survey(const Code& code) {
  Machine machine;
  SLIMELAB_CUDA(cudaDriverGetVersion(&machine.driver));
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    const bool is_hidden = status == cudaErrorNoDevice && std::getenv("CUDA_VISIBLE_DEVICES");
    machine.error = cudaGetErrorString(status);
    machine.has_card = !is_hidden && (has_card_on_bus() || access("/dev/nvidiactl", F_OK) == 0);
    machine.is_wsl = !is_hidden && access("/dev/dxg", F_OK) == 0;
    return machine;
  }
  for (int i = 0; i < count; ++i) {
    cudaDeviceProp properties{};
    SLIMELAB_CUDA(cudaGetDeviceProperties(&properties, i));
    const int architecture = 10 * properties.major + properties.minor;
    machine.cards.push_back(
        {properties.name, architecture, needs_trial(code, architecture) ? load_error_on(i) : ""});
  }
  return machine;
}

inline const Machine& this_machine() {
  static const Machine machine = survey(own_code());
  return machine;
}

}  // namespace slimelab::cuda::detail
