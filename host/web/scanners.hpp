// The scanners that are linked into the page.
#pragma once

#include <vector>

#include "plugin/catalog.hpp"
#include "plugin/messages.hpp"

namespace slimelab::host::web {

/// Each one's name stands for its file.
Catalog& linked_catalog();

/// How many times as long as their plans they take with vectors of 128 bits, as Pace reads it.
inline constexpr const char* kBrowserPace =
    "cpu direct 1.5\ncpu tiled 5\ncpu probe 13\ncpu sieve 4\ncpu density 4\ncpu groups 4\ncpu "
    "solver 4\ncpu arc 4\ncpu bedrock 3";

/// What a scanner reports for some parts, true or not. `ticket` is an encoded AskPlan.
std::vector<Hit> run_batch(std::string_view ticket, Batch batch, int32_t threshold);

}  // namespace slimelab::host::web
