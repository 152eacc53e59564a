// What a plan should add to the time of its kernels.
#pragma once

#include <cstdint>

#include "slimelab/chance.hpp"
#include "slimelab/query.hpp"

namespace slimelab::cuda {

/// The time that a HitBuffer takes to start each part and to bring the hits to the host.
inline double transfer_seconds(const Query& query, uint64_t parts) {
  return static_cast<double>(parts) * 3e-5 + (query.count_only ? 0 : expected_hits(query) * 7e-9);
}

}  // namespace slimelab::cuda
