// What NVIDIA's driver says of the cards. Its libraries are loaded when they are first needed, and
// where they or their answers are missing, nothing is known.
#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "plugin/gpu_state.hpp"

namespace slimelab::host {

/// For each device that a plugin has named, how many times as long as an H100 it takes, or 1.
std::vector<double> gpu_slowness(const std::vector<std::string>& names);

/// Watches the GPU on which this process computes. A scan of less than 0.2 s is
/// not seen, and pays nothing.
class GpuMonitor {
 public:
  /// `is_busy` is called on the monitor's own thread.
  explicit GpuMonitor(std::function<bool()> is_busy) : is_busy_(std::move(is_busy)) {}

  /// What it has seen since the last call.
  GpuState take_state();

 private:
  void watch(const std::stop_token& stop);

  std::function<bool()> is_busy_;
  std::mutex mutex_;

  GpuState state_;
  std::jthread thread_{[this](const std::stop_token& stop) { watch(stop); }};
};

}  // namespace slimelab::host
