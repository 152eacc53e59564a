#pragma once

#include <vector>

#include "experiment/experiment.hpp"

namespace slimelab::host {

/// Each scanner that the case names, on each device, with each tile size. Throws BadInput for a
/// scanner or, if `strict`, an option that does not exist.
std::vector<ScannerSpec> resolve_scanners(const Case& this_case, Catalog& catalog, bool strict);

}  // namespace slimelab::host
