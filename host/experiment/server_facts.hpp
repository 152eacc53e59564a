// What a server's settings change about its slimes.
#pragma once

#include "game/save_layout.hpp"
#include "game/version.hpp"

namespace slimelab::host {

/// The texts of some keys of the game.
using Facts = std::map<std::string, std::string>;

/// For the world in the folder `world`. A range or a height that is the game's own is left out.
/// Throws BadInput for a setting that cannot be read.
Facts facts_of_server(const Server& server, const fs::path& world, GameVersion version,
                      const SaveFiles& files);

}  // namespace slimelab::host
