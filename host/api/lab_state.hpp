#pragma once

#include "api/engine_pool.hpp"
#include "experiment/inputs.hpp"
#include "slimelab/lab.hpp"

namespace slimelab {

struct [[gnu::visibility("hidden")]] Lab::State {
  std::optional<std::filesystem::path> runs;
  host::EnginePool engines{};

  /// A search that consists of settings alone. `command` is find, farm or run.
  Result search_by_settings(const std::string& command, const Settings& settings,
                            const Context& context);

  Result search_anew(host::Experiment experiment, const host::Inputs& inputs,
                     const Context& context);
};

}  // namespace slimelab
