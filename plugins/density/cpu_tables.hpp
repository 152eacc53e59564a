// A bound that counts no bits: bytes, summed from table look-ups.
//
// A bound's cells fall on blocks of the bitmap. Most blocks are covered *whole* at the largest
// weight, so their worth is worked out once and shared by all the bounds that reach them. On the
// rim, each *nibble* (a row of a block) has a table of what its 16 values add.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "density/cpu_passed.hpp"
#include "density/planes.hpp"

namespace slimelab::density {

/// A row of blocks with a byte for each block, so that all lanes of a vector need the same table.
struct alignas(64) BlockRow {
  uint8_t nibbles[kBlockSide][kPitch];
  uint8_t whole[kPitch];  ///< the block's worth to a bound that covers it whole
};

/// A sum that would be larger stops here.
inline constexpr int32_t kLargestSum = UINT8_MAX;

struct TableBound {
  /// With weights of this many binary digits, a whole block fits in a byte.
  static constexpr int kMostDigits = 4;

  using Table = std::array<uint8_t, 16>;
  struct Lookup {
    alignas(16) Table table;
    uint32_t offset;  ///< of its nibble, in bytes from the start of the anchors' BlockRow
  };

  struct Range {
    uint8_t lowest, highest;
  };

  alignas(16) Table whole_table;  ///< for a nibble of a whole block
  std::vector<uint32_t> wholes;   ///< offsets, as above
  std::vector<Lookup> lookups;
  Range passing;  ///< the sums that may mean a hit

  /// The weights have one sign. Their sizes are summed in units of their greatest common divisor,
  /// in which they have kMostDigits at most.
  TableBound(const std::vector<Cell>& cells, int32_t threshold);
};

/// The cells, with each block of them made whole that lacks at most `lack` times the largest
/// weight. That saves look-ups, and no score falls. Negative weights stay as they are.
std::vector<Cell> filled(const std::vector<Cell>& cells, int32_t lack);

}  // namespace slimelab::density
