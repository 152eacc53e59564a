// The early-exit test on a tile's axis terms, for host and device.
//
// A chunk's state is seed + F(x) + G(z). With F known for each column of a tile and G for each row,
// a state costs one addition. The unit of work is a strip: up to 32 anchors of one column, which
// are the bits of a word. Each cell in turn is tested on the anchors that are still alive.
#pragma once

#include <algorithm>
#include <cstdint>

#include "slimelab/query.hpp"
#include "slimelab/rule.hpp"

namespace slimelab::tiled {

inline constexpr int32_t kLongestSide = 64;  // of a pattern
inline constexpr uint32_t kStripRows = 32;

/// F of each column and G of each row that a pattern can cover from a tile's anchors.
struct AxisTerms {
  const uint64_t* x;
  const uint64_t* z;
  Salt salt;  ///< by which their sums are tested
};

/// Where a strip lies in its tile.
struct Strip {
  uint32_t column, row;
  uint32_t rows;  ///< from 1 to kStripRows
};

SLIMELAB_HD inline uint32_t first_rows(uint32_t rows) {
  return ~0U >> (kStripRows - rows);
}

SLIMELAB_HD inline Strip strip_at(uint32_t column, uint32_t row, uint32_t tile_height) {
  return {column, row, tile_height - row < kStripRows ? tile_height - row : kStripRows};
}

SLIMELAB_HD inline uint32_t highest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(bits));
#else
  return 31 - __builtin_clz(bits);
#endif
}

SLIMELAB_HD inline uint32_t count_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

/// Those of the `wanted` rows of a column whose chunks are slime. `column` is seed + F(x).
SLIMELAB_HD inline uint32_t slime_bits_among(uint64_t column, const uint64_t* z_terms,
                                             uint32_t wanted, Salt salt) {
  uint32_t bits = 0;
  while (wanted != 0) {
    const uint32_t row = highest_bit(wanted);
    wanted ^= 1U << row;
    if (is_slime(column + z_terms[row], salt)) bits |= 1U << row;
  }
  return bits;
}

/// The same for the first `rows` rows, without a branch: first draws decide unless one is redrawn.
SLIMELAB_HD inline uint32_t slime_bits(uint64_t column, const uint64_t* z_terms, uint32_t rows,
                                       Salt salt) {
  uint32_t bits = 0;
  uint32_t largest = 0;
  for (uint32_t row = 0; row < rows; ++row) {
    const uint32_t draw = first_draw(column + z_terms[row], salt);
    largest = std::max(largest, draw);
    if (is_multiple_of_ten(draw)) bits |= 1U << row;
  }
  return largest < kFirstRedrawn ? bits : slime_bits_among(column, z_terms, first_rows(rows), salt);
}

/// The anchors of a strip where the pattern matches.
SLIMELAB_HD inline uint32_t matches(View<Cell> cells, AxisTerms terms, int64_t seed, Strip strip) {
  uint32_t alive = first_rows(strip.rows);
  for (uint32_t i = 0; i < cells.size && alive != 0; ++i) {
    const Cell cell = cells[i];
    const uint64_t column = static_cast<uint64_t>(seed) + terms.x[strip.column + cell.dx];
    const uint64_t* z_terms = terms.z + strip.row + cell.dz;
    const bool all_alive = i == 0 && strip.rows == kStripRows;
    const uint32_t slime = all_alive ? slime_bits(column, z_terms, kStripRows, terms.salt)
                                     : slime_bits_among(column, z_terms, alive, terms.salt);
    alive &= cell.weight > 0 ? slime : ~slime;
  }
  return alive;
}

/// Gives a strip's matches to a Sink or a cuda::ThreadSink.
template <class Out>
SLIMELAB_HD void report(uint32_t matched, int64_t seed, const Region& tile, Strip strip,
                        int32_t score, Out& out) {
  if (matched == 0) return;
  if (out.count_only()) return out.count(count_bits(matched));
  for (; matched != 0; matched ^= 1U << highest_bit(matched)) {
    out.hit(seed, tile.x0 + strip.column, tile.z0 + strip.row + highest_bit(matched), score);
  }
}

}  // namespace slimelab::tiled
