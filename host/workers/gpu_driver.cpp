#include "workers/gpu_driver.hpp"

#include <array>
#include <condition_variable>
#include <optional>
#include <utility>

#include "os/system.hpp"

namespace slimelab::host {
namespace {

/// A library of C functions that return 0 for success. The host is built without their headers.
struct DriverLibrary {
  const char* file;

  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    std::string why_not;
    void* function = function_in(file, name, why_not);
    return function != nullptr &&
           reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
  }
};

constexpr DriverLibrary kCudaDriver{"libcuda.so.1"}, kNvml{"libnvidia-ml.so.1"};

std::vector<int> cuda_devices() {
  int count = 0;
  if (!kCudaDriver.call("cuInit", 0U) || !kCudaDriver.call("cuDeviceGetCount", &count)) return {};
  std::vector<int> devices(count);
  for (int index = 0; index < count; ++index)
    kCudaDriver.call("cuDeviceGet", &devices[index], index);
  return devices;
}

/// NVML's handle of the card on which this process has started CUDA, or null.
void* card_in_use() {
  for (const int device : cuda_devices()) {
    unsigned flags = 0;
    int is_active = 0;
    std::array<char, 32> bus{};
    void* card = nullptr;
    if (kCudaDriver.call("cuDevicePrimaryCtxGetState", device, &flags, &is_active) &&
        is_active != 0 &&
        kCudaDriver.call("cuDeviceGetPCIBusId", bus.data(), int{bus.size()}, device) &&
        kNvml.call("nvmlInit_v2") &&
        kNvml.call("nvmlDeviceGetHandleByPciBusId_v2", bus.data(), &card))
      return card;
  }
  return nullptr;
}

GpuState reading_of(void* card) {
  constexpr int kMultiprocessorClock = 1;
  constexpr size_t kBytesOfAProcess = 24;
  GpuState reading;
  unsigned clock = 0;
  if (card == nullptr || !kNvml.call("nvmlDeviceGetClockInfo", card, kMultiprocessorClock, &clock))
    return reading;
  reading.readings = 1;
  reading.clock_mhz = clock;
  kNvml.call("nvmlDeviceGetMaxClockInfo", card, kMultiprocessorClock, &reading.max_clock_mhz);
  kNvml.call("nvmlDeviceGetCurrentClocksThrottleReasons", card, &reading.throttling);
  unsigned processes = 256;
  std::vector<std::byte> list(processes * kBytesOfAProcess);
  if (kNvml.call("nvmlDeviceGetComputeRunningProcesses_v3", card, &processes, list.data()))
    reading.processes = processes;
  return reading;
}

}  // namespace

// The kernels are bound by the instructions that a card can issue, and every multiprocessor since
// Volta issues four a cycle.
std::vector<double> gpu_slowness(const std::vector<std::string>& names) {
  constexpr int kClockKilohertz = 13, kMultiprocessors = 16;
  constexpr double kOfAnH100 = 132 * 1.98e6;
  std::vector<double> slowness(names.size(), 1);
  for (const int device : cuda_devices()) {
    std::array<char, 256> name{};
    int kilohertz = 0;
    int multiprocessors = 0;
    kCudaDriver.call("cuDeviceGetName", name.data(), int{name.size() - 1}, device);
    kCudaDriver.call("cuDeviceGetAttribute", &kilohertz, kClockKilohertz, device);
    kCudaDriver.call("cuDeviceGetAttribute", &multiprocessors, kMultiprocessors, device);
    for (size_t index = 0; index < names.size() && kilohertz > 0 && multiprocessors > 0; ++index) {
      if (names[index] == name.data() || names[index].starts_with(name.data() + std::string(" (")))
        slowness[index] = kOfAnH100 / kilohertz / multiprocessors;
    }
  }
  return slowness;
}

GpuState GpuMonitor::take_state() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(state_, {});
}

void GpuMonitor::watch(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kInterval(200);
  std::optional<void*> card;
  std::unique_lock lock(mutex_);
  std::condition_variable_any stopping;
  const auto is_stopped = [&] { return stop.stop_requested(); };
  for (bool was_busy = false; !stopping.wait_for(lock, stop, kInterval, is_stopped);) {
    // A card that has only just left its idle clock would seem throttled.
    if (!std::exchange(was_busy, is_busy_()) || !was_busy) continue;
    lock.unlock();
    if (!card) card = card_in_use();
    const GpuState reading = reading_of(*card);
    lock.lock();
    if (is_busy_()) state_.add(reading);
  }
}

}  // namespace slimelab::host
