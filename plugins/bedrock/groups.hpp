// The traces of large groups (see slimelab/peeling.hpp), in columns of bits.
#pragma once

#include <cstdint>

#include "bedrock/bitmap.hpp"
#include "slimelab/peeling.hpp"

namespace slimelab::bedrock {

/// A trace depends on the chunks this far away.
inline constexpr int32_t kPeelReach = peeling::kMostRounds;

/// The query to draw bitmaps for. A group's trace lies in the middle of an anchor's square.
inline Query drawn_for(Query query) {
  if (!query.stencil().is_for_groups()) return query;
  query.region = peeling::Finder(query, peeling::Finder::rounds_for(query)).watched();
  query.region.x0 -= kPeelReach;
  query.region.z0 -= kPeelReach;
  query.stencils = {{2 * kPeelReach + 1, 2 * kPeelReach + 1, {{0, 0, 1}}, 2}};
  return query;
}

struct GroupSearch {
  uint32_t rounds;
  int32_t threshold;

  /// Calls report(x, z) for the traces of a word's anchors whose groups may be large.
  template <class Report>
  SLIMELAB_HD void in_word(const Bitmap& bitmap, uint32_t column, uint32_t word,
                           Report report) const {
    for (uint32_t left = traces(bitmap, column, word); left != 0; left &= left - 1) {
      const uint32_t row = 32 * word + lowest_bit(left);
      if (!contains(bitmap.anchors, bitmap.anchors.x0, bitmap.top + row)) continue;
      peeling::Flood flood;
      flood.add(kPeelReach, kPeelReach);
      if (flood.may_reach(threshold, [&](int32_t dx, int32_t dz) {
            return is_slime_at(bitmap, column + dx, row + dz);
          }))
        report(bitmap.anchors.x0 + column + kPeelReach, bitmap.top + row + kPeelReach);
    }
  }

 private:
  SLIMELAB_HD uint32_t traces(const Bitmap& bitmap, uint32_t column, uint32_t word) const {
    constexpr uint32_t side = 2 * kPeelReach + 1;
    uint64_t columns[side];
    for (uint32_t dx = 0; dx < side; ++dx) {
      const uint32_t* words = bitmap.words + ((column + dx) * bitmap.pitch + word);
      columns[dx] = uint64_t{words[1]} << 32 | words[0];
    }
    // Each round moves the chunks one step to the north-west.
    for (uint32_t round = 0; round < kPeelReach; ++round) {
      for (uint32_t dx = 0; dx + 2 * (round + 1) < side; ++dx) {
        const uint64_t own = columns[dx + 1];
        columns[dx] =
            (round < rounds ? peeling::peeled(own, own << 1, own >> 1, columns[dx], columns[dx + 2])
                            : own) >>
            1;
      }
    }
    return static_cast<uint32_t>(columns[0]);
  }

  /// Also outside the bitmap.
  SLIMELAB_HD static bool is_slime_at(const Bitmap& bitmap, uint32_t column, uint32_t row) {
    if (column < bitmap.columns && row < bitmap.pages * kPageBits)
      return (bitmap.words[column * bitmap.pitch + row / 32] >> row % 32 & 1) != 0;
    return is_bedrock_slime(bedrock_key(bitmap.anchors.x0 + column, bitmap.top + row));
  }
};

}  // namespace slimelab::bedrock
