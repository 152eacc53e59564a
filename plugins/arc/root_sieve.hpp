// Rules out 64 roots at a time, for a stencil of which nearly every cell must be slime.
#pragma once

#include <cstdint>
#include <vector>

#include "slimelab/bit_sums.hpp"
#include "slimelab/comb/comb.hpp"
#include "slimelab/quorum.hpp"
#include "slimelab/redraw.hpp"

namespace slimelab::arc {

inline constexpr uint32_t kRootsInWord = 64;

/// The share of roots under which a cell has an even draw, or can be slime by a redraw.
inline constexpr double kMayBeSlime = 0.65;

/// A bit for each of those low states, and then the first word again.
inline std::vector<uint64_t> may_be_slime_table(Salt salt) {
  std::vector<uint64_t> table(comb::kRoots / kRootsInWord);
  const auto set = [&](uint64_t state, bool bit) {
    table[state % comb::kRoots / kRootsInWord] |= uint64_t{bit} << state % kRootsInWord;
  };
  for (uint32_t state = 0; state < comb::kRoots; ++state)
    set(state, parity::draw_is_even(state, salt));
  for (const uint64_t state : RedrawTable::gained(salt).states()) set(state, true);
  table.push_back(table.front());
  return table;
}

struct RootSieve {
  static constexpr uint32_t kPlanes = 8, kMostCells = (1 << kPlanes) - 1;

  const uint64_t* table;  ///< from may_be_slime_table()
  View<Cell> cells;       ///< the slime cells
  uint32_t least;         ///< of them, in a hit

  /// A bit for each of the roots from that of `first` on, which is set unless it has no hit.
  SLIMELAB_HD uint64_t passing(const comb::Comb& first) const {
    const auto read = [&](uint32_t i, uint64_t& bits) {
      const auto state = static_cast<uint32_t>(
          chunk_state(first.first_seed, first.x + cells[i].dx, first.z + cells[i].dz));
      const uint64_t* words = table + state % comb::kRoots / kRootsInWord;
      const uint32_t shift = state % kRootsInWord;
      bits = words[0] >> shift | words[1] << 1 << (kRootsInWord - 1 - shift);
    };
    BitSums<uint64_t, kPlanes> sums;
    sums.add(0, cells.size, read);
    uint64_t roots = 0;
    sums.find_reaching(least, roots);
    return roots;
  }
};

}  // namespace slimelab::arc
