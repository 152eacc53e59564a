// Draws a tile without repeats on the CPU, by the exact rule, a row of words at a time.
// Link slimelab::bitmap for it. cpu_bitmap.hpp is the easy way to use it.
#pragma once

#include <array>
#include <cstdint>

#include "slimelab/bitmap/cpu_bedrock.hpp"
#include "slimelab/bitmap/cpu_shares.hpp"
#include "slimelab/bitmap/tiles.hpp"

namespace slimelab::bitmap {

/// What a tile's columns of chunks add to their draws.
struct ExactColumns {
  /// Those of kColumnGrain words.
  struct alignas(64) Strip {
    Summands<std::array<int16_t, kColumnGrain>> summands[kRowKinds][kWordWidth];
  };

  Strip strips[kPitch / kColumnGrain];
  uint64_t terms[kWordWidth][kPitch];  ///< the seed plus F(x)
  uint32_t count;                      ///< of words, padding included
  bool is_mirrored;                    ///< the terms then add up to the complement of the state
  Salt salt;                           ///< never negative

  ExactColumns(const Tile& tile, const Seeds& seeds);
};

/// Writes `columns.count` words, whose first row of chunks is z.
void draw_exact(const ExactColumns& columns, int64_t z, uint32_t* words);

/// Calls use(draw) once, where draw(z, words) does that for the tile under the rule of the seeds,
/// which may be Bedrock Edition's.
template <class Use>
void with_exact_rows(const Tile& tile, const Seeds& seeds, Use use) {
  if (seeds.rule().is_bedrock) {
    BedrockColumns columns(tile);
    use([&](int64_t z, uint32_t* words) { columns.draw(z, words); });
  } else {
    const ExactColumns columns(tile, seeds);
    use([&](int64_t z, uint32_t* words) { draw_exact(columns, z, words); });
  }
}

}  // namespace slimelab::bitmap
