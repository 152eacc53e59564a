// The scanners that are linked into the page.
#pragma once

#include "plugin/catalog.hpp"
#include "plugin/messages.hpp"
#include "web/calls.hpp"

namespace slimelab::host::web {

/// Each one's name and device stand for its file.
Catalog& linked_catalog();

/// How many times as long as their plans they take, as Pace reads it: with vectors of 128 bits, and
/// on a card for games.
inline constexpr const char* kBrowserPace =
    "cpu direct 1.5\ncpu tiled 5\ncpu probe 13\ncpu sieve 4\ncpu density 4\ncpu groups 4\ncpu "
    "solver 4\ncpu arc 4\ncpu bedrock 3\nwebgpu density 10\nwebgpu groups 10";

/// What a scanner reports for some parts, true or not, as run_parts() replies. `ticket` is an
/// encoded AskPlan.
Reply run_batch(std::string_view ticket, Batch batch, int32_t threshold);

}  // namespace slimelab::host::web
