// The few functions of NVIDIA's two libraries that the host calls, for the cards of mock_gpu.cpp.
// The first is as fast as an H100 and the second a sixth of that. MOCK_GPU may be "hot" or
// "shared".
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

bool is(std::string_view card) {
  const char* chosen = std::getenv("MOCK_GPU");
  return chosen != nullptr && chosen == card;
}

template <class T, class Value>
int answer(T* to, Value value) {
  *to = static_cast<T>(value);
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int cuInit(unsigned /*flags*/) {
  return 0;
}
int cuDeviceGetCount(int* count) {
  return answer(count, 2);
}
int cuDeviceGet(int* device, int index) {
  return answer(device, index);
}
int cuDeviceGetName(char* name, int size, int device) {
  return std::snprintf(name, size, "%s Card", device == 0 ? "First" : "Second") < 0;
}
int cuDeviceGetAttribute(int* value, int attribute, int device) {
  return answer(value, attribute == 13 ? 1'980'000 : device == 0 ? 132 : 22);
}
int cuDevicePrimaryCtxGetState(int device, unsigned* /*flags*/, int* is_active) {
  return answer(is_active, device == 0);
}
int cuDeviceGetPCIBusId(char* bus, int size, int device) {
  return std::snprintf(bus, size, "%d", device) < 0;
}

int nvmlInit_v2() {
  return 0;
}
int nvmlDeviceGetHandleByPciBusId_v2(char* bus, void** card) {
  return answer(card, bus);
}
int nvmlDeviceGetClockInfo(void* /*card*/, int /*type*/, unsigned* clock) {
  return answer(clock, is("hot") ? 690 : 1980);
}
int nvmlDeviceGetMaxClockInfo(void* /*card*/, int /*type*/, unsigned* clock) {
  return answer(clock, 1980);
}
int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*card*/, uint64_t* reasons) {
  return answer(reasons, is("hot") ? 0x20 : 0);
}
int nvmlDeviceGetComputeRunningProcesses_v3(void* /*card*/, unsigned* count, std::byte* /*list*/) {
  return answer(count, is("shared") ? 3 : 1);
}
}
// NOLINTEND(readability-identifier-naming)
