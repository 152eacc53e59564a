// Which instructions a GPU counts bits with.
#pragma once

#include <string>

#include "slimelab/scanner.hpp"

namespace slimelab::density {

inline Option counting_option() {
  return Option::choice("counting", "auto|tensor|integer",
                        "whether bits are counted by tensor cores or by integer instructions");
}

/// `card` is the GPU's architecture, such as 86, and `code` the one that the kernels were compiled
/// for. Only Ampere, Ada and Hopper have the product of bit matrices. Turing has a poorer one or no
/// tensor cores at all, and later cards emulate it.
inline bool counts_on_tensor_cores(const std::string& counting, int card, int code) {
  if (counting != "auto") return counting == "tensor";
  return code >= 80 && card < 100;
}

}  // namespace slimelab::density
