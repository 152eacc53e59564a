// The rows of a sheet on the CPU, which all its kernels share.
#pragma once

#include <cstdint>

namespace slimelab::density {

/// The words from one row of a sheet to the next, and so the most columns of a tile.
inline constexpr uint32_t kPitch = 256;

}  // namespace slimelab::density
