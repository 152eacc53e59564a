// Chunks, masks and patterns as other tools save them: in JSON. They become the lines that our own
// files have.
#pragma once

#include <optional>
#include <vector>

#include "experiment/sightings.hpp"
#include "experiment/value.hpp"
#include "query/chunk_list.hpp"

namespace slimelab::host {

/// The text's value, if it starts as only JSON does: with an object, or with a list of lists or of
/// objects.
std::optional<Value> json_in(const std::string& text, const std::string& source);

/// Each of [[x, z], ...] or [{"x": x, "z": z}, ...], which may stand under "slimeChunks". With a
/// height they are blocks, as JourneyMap's waypoints are.
std::vector<Sighting> sightings_in(const Value& json);

/// A line for each row of [[0, 1], [1, 1]], as parse_weights() takes it.
std::vector<Line> grid_lines(const Value& json);

}  // namespace slimelab::host
