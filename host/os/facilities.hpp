// The threads, the disk and the vectors that this machine lends to long answers.
#pragma once

#include "answer/facilities.hpp"

namespace slimelab::host {

/// Its scratch files have no names, and lie on a disk, or in TMPDIR if that is set.
Facilities machine_facilities();

/// The threads that its Tasks take when they are asked for so many: all cores for 0, and never
/// more.
uint32_t host_threads(uint32_t asked);

}  // namespace slimelab::host
