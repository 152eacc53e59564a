// The plain reference: the game's rule, spelt as Java spells it. It shares no code with the SDK or
// with any scanner, and everything is checked against it.
#pragma once

#include <cstdint>
#include <vector>

#include "slimelab/query.hpp"

namespace slimelab::reference {

bool is_slime(int64_t seed, int64_t x, int64_t z);

int32_t score(const Stencil& stencil, int64_t seed, int64_t x, int64_t z);

/// Every hit of a small query, in the order of hit_key().
std::vector<Hit> hits(const Query& query);

}  // namespace slimelab::reference
