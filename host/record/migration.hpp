// The one place that knows how earlier releases read their inputs.
#pragma once

#include "experiment/inputs.hpp"

namespace slimelab::host {

/// For a folder that has no questions.json: its inputs, with the questions that its release made of
/// them. The folder is not changed. `reading` is that of its manifest.
Inputs migrated(Inputs inputs, int reading, const fs::path& folder);

}  // namespace slimelab::host
