#pragma once

#include "answer/facilities.hpp"

namespace slimelab::host {

/// This machine's threads and vectors, and nameless files on a disk, or in TMPDIR if that is set.
Facilities machine_facilities();

}  // namespace slimelab::host
