// Hits as a journal stores them (see docs/formats.md): a few bytes each, as those of one batch
// differ in few bits.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "slimelab/query.hpp"

namespace slimelab::host {

inline constexpr size_t kMostPackedHits = 1 << 16;

/// Takes any hits, true or not, up to kMostPackedHits.
std::string pack_hits(std::span<const Hit> hits);

/// Nothing, if the bytes are not packed hits.
std::optional<std::vector<Hit>> unpack_hits(std::string_view bytes);

}  // namespace slimelab::host
