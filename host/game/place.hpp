// A place, as the game shows or copies it.
#pragma once

#include <cstdint>
#include <optional>

#include "base/text.hpp"
#include "slimelab/lab/answers.hpp"

namespace slimelab::host {

/// The block of what F3+C copies, of F3's lines "XYZ:" and "Block:", of a /tp command, or of three
/// numbers with spaces or slashes between. Nothing for other text. Throws BadInput for another
/// dimension.
std::optional<Block> pasted_block(const Line& typed);

/// The block that holds a coordinate, unless that is no number or absurdly far out.
std::optional<int64_t> block_at(std::optional<double> coordinate);

}  // namespace slimelab::host
