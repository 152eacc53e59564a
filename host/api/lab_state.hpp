#pragma once

#include "api/engine_pool.hpp"
#include "slimelab/lab.hpp"

namespace slimelab {

struct Lab::State {
  std::optional<std::filesystem::path> runs;
  host::EnginePool engines{};
};

}  // namespace slimelab
