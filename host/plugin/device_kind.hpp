// The kinds of device that a plugin can be for. The rest of the host asks this table, and names no
// kind but the CPU.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/lists.hpp"

namespace slimelab::host {

struct DeviceKind {
  const char* name;        ///< as the ABI, experiments and records spell it
  const char* alias = "";  ///< which experiments take too

  /// It has a worker for each card, with one thread, and tells its own time. If `auto` cannot use
  /// it, the CPU takes over.
  bool is_accelerator = false;

  double start_seconds =
      0;  ///< of its first worker. Its plugins are not loaded for a shorter search
  double check_seconds =
      5;  ///< the time limit of `check`; a driver may have to compile kernels first

  /// The start of the names of its libraries. A plugin that lacks one is unavailable, not broken.
  const char* libraries = nullptr;

  /// If one of these is there, the machine has such a device, and a build without plugins for it
  /// gets the advice.
  std::array<const char*, 2> driver_files{};
  const char* missing = "";
  const char* advice = "";

  /// NVIDIA's driver tells how fast its cards are, and how they fare.
  bool has_nvidia_driver = false;

  /// It stands in for another kind. `auto` takes it only where that has no device, and an
  /// experiment has rows for it only if it is named, or can run. Its drivers are of all makes, so
  /// `auto` goes on with the CPU whenever it fails.
  const char* stands_in_for = nullptr;

  bool has_driver() const {
    std::error_code unreadable;
    return std::ranges::any_of(driver_files, [&](const char* file) {
      return file != nullptr && std::filesystem::exists(file, unreadable);
    });
  }
};

inline constexpr const char* kCpu = "cpu";

/// The CPU comes first.
inline constexpr std::array kDeviceKinds = {
    DeviceKind{kCpu},
    DeviceKind{.name = "cuda",
               .alias = "gpu",
               .is_accelerator = true,
               .start_seconds = 0.3,
               .check_seconds = 20,
               .libraries = "libcu",
               .driver_files = {"/dev/nvidiactl", "/usr/lib/wsl/lib/libcuda.so.1"},
               .missing = "slimelab was built without CUDA",
               .advice = "install the CUDA Toolkit, and run ./dev build",
               .has_nvidia_driver = true},
    DeviceKind{.name = "webgpu",
               .is_accelerator = true,
               .start_seconds = 0.6,
               .check_seconds = 20,
               .libraries = "libwgpu",
               .missing = "slimelab was built without WebGPU",
               .advice = "install micromamba, and run ./dev build",
               .stands_in_for = "cuda"}};

inline std::vector<std::string> device_names() {
  return mapped(kDeviceKinds, [](const DeviceKind& kind) { return std::string(kind.name); });
}

/// By its name or alias. Any other word, such as auto, stands for the CPU.
inline const DeviceKind& device_kind(std::string_view name) {
  for (const DeviceKind& kind : kDeviceKinds) {
    if (name == kind.name || name == kind.alias) return kind;
  }
  return kDeviceKinds[0];
}

inline bool is_accelerator(std::string_view device) {
  return device_kind(device).is_accelerator;
}

}  // namespace slimelab::host
