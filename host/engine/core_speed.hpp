// Plugins price their work for one recent core. These turn that into this machine's time. They go
// by what the processor is, not by a timing, so an estimate is the same each time.
#pragma once

#include <cstdint>

namespace slimelab::host {

/// How many times as long a thread takes here, while so many run.
double thread_slowness(uint32_t threads);

}  // namespace slimelab::host
