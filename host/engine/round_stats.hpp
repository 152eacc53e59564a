#pragma once

#include <map>
#include <string>
#include <vector>

#include "answer/hit_verifier.hpp"
#include "engine/checkpoint.hpp"
#include "schedule/coverage.hpp"

namespace slimelab::host {

/// A plugin that has run.
struct PluginRecord {
  std::string name, device, version, file, hash, build;
  std::map<std::string, std::string> options;
  std::string hardware;  ///< the GPU; empty for the CPU
  uint32_t lanes = 0;    ///< threads or GPUs
};

/// What a round has used and found, beside the answer.
struct RoundStats {
  Timings timings;
  bool resumed = false;  ///< in the middle of a scan
  bool has_stored_parts = false;
  uint64_t parts = 0, parts_run = 0;
  double anchors = 0;
  std::vector<double> covered;  ///< by each query: the anchors that are done, times its stencils
  std::vector<NewBest> bests;
  std::vector<PluginRecord> plugins;  ///< in the order of their last use
  std::optional<GpuRecord> gpu;
  RejectedHits rejected;
};

}  // namespace slimelab::host
