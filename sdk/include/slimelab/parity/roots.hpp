// Counts the cells of a stencil that have an even draw (see slimelab/parity.hpp), for every *root*
// at once. A root is the low 18 bits of a seed. Give each cell a Reading of parity_table(), and sum
// what they read in Counts.
//
// Bit j of word w of the table tells whether the state w + 2^12 j has an even draw. Adding to all
// states is then a step along the words and a rotation of each. Adding 2^17 flips every draw's
// parity, so 4,096 words hold half the roots, and the other half has the opposite counts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "slimelab/bit_sums.hpp"
#include "slimelab/exact.hpp"
#include "slimelab/query.hpp"

namespace slimelab::parity {

inline constexpr uint32_t kWords = 1 << 12;
inline constexpr uint32_t kHalfOfRoots = 32 * kWords;
inline constexpr uint32_t kPlanes = 8;  // the bits of a count
inline constexpr uint32_t kMostCounted = (1 << kPlanes) - 1;

/// It is twice as long as kWords, so that no step wraps round.
inline std::vector<uint32_t> parity_table(Salt salt) {
  std::vector<uint32_t> table(size_t{2} * kWords);
  for (uint32_t word = 0; word < table.size(); ++word) {
    for (uint32_t bit = 0; bit < 32; ++bit)
      table[word] |= (~first_draw(word + bit * kWords, salt) & 1) << bit;
  }
  return table;
}

/// The cells that are counted, each as one: those with at least half the largest weight.
inline std::vector<Cell> counted_cells(const Stencil& stencil) {
  std::vector<Cell> cells = stencil.cells;
  const auto size = [](const Cell& cell) { return std::abs(cell.weight); };
  std::stable_sort(cells.begin(), cells.end(),
                   [&](const Cell& a, const Cell& b) { return size(a) > size(b); });
  std::erase_if(cells, [&, most = size(cells[0])](const Cell& c) { return 2 * size(c) < most; });
  cells.resize(std::min<size_t>(cells.size(), kMostCounted));
  return cells;
}

/// How one cell of an anchor reads the table.
struct alignas(16) Reading {
  uint32_t step, rotation;
  uint32_t flipped;  ///< the bits that have wrapped past 2^17
};

/// A cell of negative weight counts where its draw is odd, as it cannot be slime there.
SLIMELAB_HD inline Reading reading_of(const Cell& cell, int64_t x, int64_t z) {
  const auto state = static_cast<uint32_t>(chunk_state(0, x + cell.dx, z + cell.dz));
  const uint32_t rotation = state / kWords % 32;
  const bool is_opposite = (state / kHalfOfRoots % 2 != 0) != (cell.weight < 0);
  const uint32_t kept = ~0U >> rotation;
  return {state % kWords, rotation, is_opposite ? kept : ~kept};
}

/// The counts of the roots in some words of the table.
template <class Bits>
class Counts {
 public:
  /// `read(i, bits)` gives the bits of cell i.
  template <class Read>
  [[gnu::always_inline]] SLIMELAB_HD Counts(uint32_t cells, Read read) : cells_(cells) {
    sums_.add(0, cells, read);
  }

  /// Calls take(word, above, count) for each root with a count of `least`, which is from half the
  /// cells to all. The root is that word's place in the table, plus `above`.
  template <class Take>
  [[gnu::always_inline]] SLIMELAB_HD void for_each_reaching(uint32_t least, Take take) const {
    Bits high;
    Bits not_low;
    sums_.find_reaching(least, high);
    sums_.find_reaching(cells_ - least + 1, not_low);
    const Bits extreme = high | ~not_low;
    uint32_t any = 0;
    for (uint32_t word = 0; word < kWordsInBits; ++word) any |= extreme[word];
    if (any == 0) return;
    const Counts copy = *this;  // which need not stay in registers
    for (uint32_t word = 0; word < kWordsInBits; ++word) {
      for (uint32_t left = extreme[word]; left != 0; left &= left - 1) {
        const uint32_t bit = lowest_bit(left);
        uint32_t count = 0;
        for (uint32_t plane = 0; plane < kPlanes; ++plane)
          count |= (copy.sums_.planes[plane][word] >> bit & 1) << plane;
        if (count >= least) take(word, bit * kWords, count);
        if (cells_ - count >= least) take(word, bit * kWords + kHalfOfRoots, cells_ - count);
      }
    }
  }

 private:
  static constexpr uint32_t kWordsInBits = sizeof(Bits) / sizeof(uint32_t);

  uint32_t cells_;
  BitSums<Bits, kPlanes> sums_;
};

}  // namespace slimelab::parity
