// How one scanner fared in one case. Records store these types field by field.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "answer/difference.hpp"
#include "engine/round_stats.hpp"

namespace slimelab::host {

enum class Status { kOk, kDeclined, kSkipped, kOverBudget, kFailed, kWrong };

inline constexpr std::array kStatusTexts = {"ok",          "declined", "skipped",
                                            "over budget", "failed",   "wrong"};

inline const char* status_text(Status status) {
  return kStatusTexts.at(static_cast<size_t>(status));
}

/// One round.
struct Sample {
  double setup_seconds = 0, wall_seconds = 0, device_seconds = 0, total_seconds = 0;
  bool warmup = false, resumed = false;
  uint64_t count = 0;
  std::string hits_digest;
  std::optional<GpuRecord> gpu{};
};

struct ScannerResult {
  std::string label, scanner, device;
  Status status = Status::kOk;
  std::string message;
  std::vector<PluginRecord> plugins;  ///< the one that did most of the work comes last
  uint64_t parts = 0, parts_run = 0;
  double anchors = 0;
  std::vector<Sample> samples;
  std::map<std::string, double> figures;
  Difference difference;

  bool is_at_fault() const { return status == Status::kFailed || status == Status::kWrong; }
  bool is_projected() const { return parts_run < parts; }

  /// cpu or cuda, also where the choice was left to `auto`.
  const std::string& device_used() const {
    return plugins.empty() ? device : plugins.back().device;
  }
};

}  // namespace slimelab::host
