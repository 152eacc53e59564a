#include "plugin/gpu_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "base/text.hpp"

namespace slimelab::host {

void GpuState::add(const GpuState& more) {
  if (more.readings == 0) return;
  readings += more.readings;
  clock_mhz += (more.clock_mhz - clock_mhz) * more.readings / readings;
  max_clock_mhz = std::max(max_clock_mhz, more.max_clock_mhz);
  throttling |= more.throttling;
  processes = std::max(processes, more.processes);
}

std::optional<GpuRecord> record_of(const GpuState& state, uint32_t own_processes) {
  constexpr std::pair<uint64_t, const char*> kReasons[] = {{0x2 | 0x100, "setting"},
                                                           {0x4 | 0x80, "power"},
                                                           {0x8, "hardware"},
                                                           {0x10, "sync"},
                                                           {0x20 | 0x40, "heat"}};
  if (state.readings == 0) return std::nullopt;
  GpuRecord gpu{.clock_mhz = static_cast<uint32_t>(std::lround(state.clock_mhz)),
                .max_clock_mhz = state.max_clock_mhz,
                .other_processes = state.processes - std::min(state.processes, own_processes)};
  for (const auto& [bits, name] : kReasons) {
    if ((state.throttling & bits) != 0) gpu.throttled_by.emplace_back(name);
  }
  return gpu;
}

std::optional<std::string> why_slow(const GpuRecord& gpu) {
  constexpr double kUsualShare = 0.65;  // of its highest clock, which a laptop's card never holds
  std::vector<std::string> causes;
  if (gpu.clock_mhz < kUsualShare * gpu.max_clock_mhz) {
    causes.push_back(fmt::format(
        "ran at {} of {} MHz{}", grouped(gpu.clock_mhz), grouped(gpu.max_clock_mhz),
        gpu.throttled_by.empty() ? "" : " (throttled by: " + joined(gpu.throttled_by, ", ") + ")"));
  }
  if (gpu.other_processes > 0)
    causes.push_back("was shared with " + counted(gpu.other_processes, "other program"));
  return causes.empty() ? std::nullopt : std::optional("it " + joined(causes, " and "));
}

}  // namespace slimelab::host
