// The solver puts a pattern's slime cells on the SDK's circle, and uses its names as its own.
#pragma once

#include <cstdint>

#include "slimelab/circle.hpp"
#include "solver/strips.hpp"

#ifdef __CUDA_ARCH__
#define SLIMELAB_UNROLL _Pragma("unroll")
#else
#define SLIMELAB_UNROLL
#endif

namespace slimelab::solver {

using namespace circle;

/// The solver puts this many slime cells on the circle, and leaves any others to the exact check.
inline constexpr uint32_t kMostCircleCells = 32;

}  // namespace slimelab::solver
