// What a save says, as a few lines of YAML, which a run folder keeps in place of the save.
#pragma once

#include "base/files.hpp"

namespace slimelab::host {

/// Has the seed, a centre and the keys of the game, as far as the save has them. Beside those,
/// `world-type` and `saved-by` are as in Save.
std::string summarize_save(const fs::path& path);

/// The same for a server.properties and the files beside it, without its world.
std::string summarize_server(const fs::path& properties);

}  // namespace slimelab::host
