#pragma once

#include <cstdint>

namespace slimelab {

/// A line of the answer to a search with `count-by`.
struct Count {
  int64_t key = 0;  ///< the seed, the stencil's number or the score
  uint64_t count = 0;
  double expected = 0;  ///< if each chunk were slime by itself, with a chance of 1 in 10
};

}  // namespace slimelab
