// A site's plan in the forms that the game can show or build.
#pragma once

#include "export/site_plan.hpp"

namespace slimelab::host {

/// For Litematica. Its origin is the block at which the player's feet are.
std::string litematic_of(const SitePlan& plan);

/// Commands for a data pack, in the world's own coordinates.
std::string commands_of(const SitePlan& plan);

}  // namespace slimelab::host
