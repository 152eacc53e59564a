// A scanner along its axes: each option with several values, the tiles, and the threads.
#pragma once

#include "experiment/experiment.hpp"

namespace slimelab::host {

/// A spec for each combination of values. `spec` has its device, and no options or label yet.
std::vector<ScannerSpec> sweep(const ScannerSpec& spec, const ScannerRequest& request,
                               const Case& this_case, Catalog& catalog);

[[noreturn]] void refuse_too_many_settings(const SourceLocation& location);

}  // namespace slimelab::host
