// What a save says, as a few lines of YAML. A run folder keeps those, so a replay needs no save.
#pragma once

#include "base/files.hpp"

namespace slimelab::host {

/// Has the keys seed, game-version and world-type, and perhaps slime-salt, center-block and
/// warning.
std::string summarize_save(const fs::path& path);

}  // namespace slimelab::host
