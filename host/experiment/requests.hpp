// Commands that more than one front puts together, from their settings to what is asked.
#pragma once

#include <optional>

#include "experiment/readers.hpp"

namespace slimelab::host {

/// A search that consists of settings alone. The command of `inputs` is find, farm, largest or run,
/// and they get the settings as their experiment.
Experiment read_search(Value settings, Inputs& inputs);

struct RecoveryRequest {
  ListedChunks chunks;
  int32_t most_mismatches;
  Rule rule;
  std::optional<int64_t> seed;  ///< to check, in place of a search
  Region view;                  ///< the chunks to give odds for
  bool has_center;              ///< otherwise the view is to lie around the chunks
};

RecoveryRequest read_recovery(const Value& settings, Reading reading);

void refuse_too_large_a_map(const Region& view);

}  // namespace slimelab::host
