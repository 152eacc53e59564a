// The forms in which people keep the places where they have seen slimes.
#pragma once

#include <optional>
#include <vector>

#include "experiment/value.hpp"
#include "query/chunk_list.hpp"

namespace slimelab::host {

/// From pairs, a table, places from the game, or a minimap's waypoints. docs/keys.md has the
/// forms.
std::vector<Sighting> sightings_in(const std::string& text, const std::string& source);

// Chunks, masks and patterns as other tools save them: in JSON. They become the lines that our own
// files have.

/// The text's value, if it starts as only JSON does: with an object, or with a list of lists or of
/// objects.
std::optional<Value> json_in(const std::string& text, const std::string& source);

/// Each of [[x, z], ...] or [{"x": x, "z": z}, ...], which may stand under "slimeChunks". With a
/// height they are blocks, as JourneyMap's waypoints are.
std::vector<Sighting> sightings_in(const Value& json);

/// A line for each row of [[0, 1], [1, 1]], as parse_weights() takes it.
std::vector<Line> grid_lines(const Value& json);

}  // namespace slimelab::host
