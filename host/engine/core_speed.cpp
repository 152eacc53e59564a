#include "engine/core_speed.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/lazy.hpp"

namespace slimelab::host {
namespace {

/// A processor's vectors tell its age. docs/performance.md has what was measured.
double core_slowness() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vpopcntdq")) return __builtin_cpu_is("amd") ? 1 : 1.5;
  if (__builtin_cpu_supports("avx2")) return __builtin_cpu_is("amd") ? 1.7 : 2.5;
  return 5;
#else
  return 2.5;
#endif
}

double physical_cores() {
  bool has_two_threads_a_core = false;
  std::ifstream("/sys/devices/system/cpu/smt/active") >> has_two_threads_a_core;
  return static_cast<double>(sysconf(_SC_NPROCESSORS_ONLN)) / (has_two_threads_a_core ? 2 : 1);
}

}  // namespace

double thread_slowness(uint32_t threads) {
  constexpr double kOfASecondThread = 0.25;  // what it adds to a core
  static constinit Lazy cores(physical_cores);
  const double sharing = std::max(threads - cores.get(), 0.0);
  return core_slowness() * threads / (threads - (1 - kOfASecondThread) * sharing);
}

}  // namespace slimelab::host
