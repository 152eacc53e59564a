// The best place for a farm, for one who knows only the odds of each chunk.
#pragma once

#include "query/chunk_odds.hpp"
#include "query/mask.hpp"

namespace slimelab::host {

/// The block with the highest expected score. The odds cover the mask from each of `positions`.
LikelySite likely_site(const ChunkOdds& odds, const Mask& mask, const Region& positions,
                       const Context& context);

}  // namespace slimelab::host
