#pragma once

#include "draw/picture.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// Where a result's hits are missing or extra, with the seams of its tiles.
Picture difference_map(const Question& question, const ScannerResult& result);

}  // namespace slimelab::host
