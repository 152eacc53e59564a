// How a GPU fared while it scanned. That explains a slow run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace slimelab::host {

struct GpuState {
  uint32_t readings = 0;  ///< with none, nothing is known
  double clock_mhz = 0;   ///< the mean
  uint32_t max_clock_mhz = 0;
  uint64_t throttling = 0;  ///< NVML's bit for each reason that was seen
  uint32_t processes = 0;   ///< the most that computed on it at once

  void add(const GpuState& more);
};

/// The same, as a record has it.
struct GpuRecord {
  uint32_t clock_mhz = 0, max_clock_mhz = 0;
  std::vector<std::string> throttled_by{};
  uint32_t other_processes = 0;
};

/// `own_processes` are the workers that this run has on the card.
std::optional<GpuRecord> record_of(const GpuState& state, uint32_t own_processes);

/// What makes its times longer than the card's best: "it ran at 690 of 1,980 MHz (power)".
std::optional<std::string> why_slow(const GpuRecord& gpu);

}  // namespace slimelab::host
