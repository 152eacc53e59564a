// --export: an answer as files for the game and its mods. docs/formats.md describes them.
#pragma once

#include "report/results.hpp"

namespace slimelab::host {

/// Refuses, before the search, what could not be exported after it.
void check_exports(const Experiment& experiment);

/// Waypoints are for the first rows, and all else for the very first.
void write_exports(const Results& results, const Context& context);

}  // namespace slimelab::host
