// The forms in which people keep the places where they have seen slimes.
#pragma once

#include "query/chunk_list.hpp"

namespace slimelab::host {

/// From pairs, a table, places from the game, or a minimap's waypoints. docs/keys.md has the
/// forms.
std::vector<Sighting> sightings_in(const std::string& text, const std::string& source);

}  // namespace slimelab::host
