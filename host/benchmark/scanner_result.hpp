// How one scanner fared in one case. Records store these types field by field.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "answer/row_source.hpp"
#include "engine/scan_session.hpp"
#include "plugin/device_kind.hpp"
#include "schedule/scanner_spec.hpp"

namespace slimelab::host {

enum class Status { kOk, kDeclined, kSkipped, kOverBudget, kFailed, kWrong };

inline constexpr std::array kStatusTexts = {"ok",          "declined", "skipped",
                                            "over budget", "failed",   "wrong"};

inline const char* status_text(Status status) {
  return kStatusTexts.at(static_cast<size_t>(status));
}

/// One round. Where it repeated a short search, its times are the means of those.
struct Sample {
  double setup_seconds = 0, wall_seconds = 0, device_seconds = 0, total_seconds = 0;
  bool warmup = false, resumed = false;
  uint64_t count = 0;
  std::string hits_digest;
  std::optional<GpuRecord> gpu{};
  double cpu_seconds = 0, busy_seconds = 0;  ///< inside the plugin, over all threads
  uint32_t searches = 1;
  std::map<std::string, double> phases{};
  Coverage coverage{};
  std::vector<NewBest> bests{};  ///< of a farm search that may be stopped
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
  Axes axes{};

  bool is_at_fault() const { return status == Status::kFailed || status == Status::kWrong; }
  bool lacks_its_gpu() const { return status == Status::kSkipped && is_accelerator(device); }
  bool is_best_effort() const { return !samples.empty() && samples[0].coverage.is_best_effort; }

  /// Whether its times stand for more than it has scanned.
  bool is_projected() const {
    return std::ranges::any_of(samples, [](const Sample& one) {
      return one.coverage.end != Coverage::End::kFinished && !one.coverage.is_best_effort;
    });
  }

  /// Its label without the axes.
  std::string base_label() const {
    const std::string end = axes_text(axes);
    return label.ends_with(end) ? label.substr(0, label.size() - end.size()) : label;
  }

  /// The one that did most of the work, or null.
  const PluginRecord* plugin() const { return plugins.empty() ? nullptr : &plugins.back(); }

  /// Its kind, also where the choice was left to `auto`.
  const std::string& device_used() const {
    return plugins.empty() ? device : plugins.back().device;
  }
  std::string title() const { return label + " on " + device_used(); }
};

}  // namespace slimelab::host
