// A threshold below the highest score, as the sieve sees it: so many of these cells must be slime.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sieve/pattern.hpp"
#include "slimelab/bit_sums.hpp"
#include "slimelab/parity.hpp"
#include "slimelab/quorum.hpp"
#include "slimelab/redraw.hpp"

namespace slimelab::sieve {

inline constexpr uint32_t kCountBits = 5;

/// The heaviest slime cells, of which a hit needs `least`. That is more than half of them, so a
/// class is worth a visit in its white repeats or in its black ones, but never in both.
struct Quorum : Box {
  static constexpr uint32_t kMostCells = (1 << kCountBits) - 1;

  Offset cells[kMostCells]{};
  uint32_t size = 0, least = 0;

  Quorum() = default;

  Quorum(const Stencil& stencil, int32_t threshold, Salt of_query = {}) : Box(stencil, of_query) {
    const std::vector<Cell> all = heaviest_slime_cells(stencil);
    const uint32_t spare = all.size() - fewest_slime_cells(stencil, threshold);
    size = std::min<uint32_t>(all.size(), kMostCells);
    if (2 * spare >= size) throw Declined("a hit must need more than half of the slime cells");
    least = size - spare;
    for (uint32_t i = 0; i < size; ++i) cells[i] = offset_of(all[i]);
  }

  /// Finds the classes in which `wanted` cells or more have one parity, and that parity.
  /// `odd_cells` has counted the parities under all cells.
  template <class Bits>
  [[gnu::always_inline]] SLIMELAB_HD void find_classes(const BitSums<Bits, kCountBits>& odd_cells,
                                                       uint32_t wanted, Bits& classes,
                                                       Bits& odd) const {
    odd_cells.find_reaching(wanted, odd);
    odd_cells.find_reaching(size - wanted + 1, classes);
    classes = odd | ~classes;
  }

  /// Whether a cell has an even draw in the repeats of a class that are worth a visit.
  SLIMELAB_HD bool is_even_in(const Class& found, Offset from_anchor) const {
    const auto state = static_cast<uint32_t>(
        chunk_state(found.seed, found.x + from_anchor.dx, found.z + from_anchor.dz));
    return draw_is_even(state, salt) == (found.parity == 0);
  }

  /// A bit for each such cell, or for the first `most` of them.
  SLIMELAB_HD uint32_t even_cells(const Class& found, uint32_t most = kMostCells) const {
    uint32_t even = 0;
    for (uint32_t c = 0; c < size && most > 0; ++c) {
      const uint32_t is_even = is_even_in(found, from_anchor(cells[c]));
      even |= is_even << c;
      most -= is_even;
    }
    return even;
  }
};

/// The repeats of a class that have not yet lost more cells than they can spare.
template <class Bits>
class Survivors {
 public:
  /// A count starts so high that one loss too many sets its top bit.
  SLIMELAB_HD Survivors(const Bits& repeats, uint32_t spare) : alive_(repeats) {
    for (uint32_t plane = 0; plane + 1 < kCountBits; ++plane)
      lost_.planes[plane] = (spare >> plane & 1) != 0 ? Bits{} : ~Bits{};
  }

  SLIMELAB_HD const Bits& alive() const { return alive_; }

  /// Takes one more cell, which is slime in these repeats.
  SLIMELAB_HD void test(const Bits& slime) {
    lost_.add(~slime);
    alive_ = alive_ & ~lost_.planes[kCountBits - 1];
  }

 private:
  Bits alive_;
  BitSums<Bits, kCountBits> lost_;
};

/// The exact test of a threshold.
struct Judge {
  View<Cell> cells;  ///< from slime_cells_first()
  int32_t highest_score, threshold;
  Salt salt;

  template <class Out>
  SLIMELAB_HD void report(int64_t seed, int32_t x, int32_t z, Out& out) const {
    if (!loses_at_most(highest_score - threshold, cells, seed, x, z, salt)) return;
    const Judgement judged = judge(cells, seed, x, z, salt);
    if (judged.is_plain_hit(threshold)) out.hit(seed, x, z, judged.score);
  }
};

}  // namespace slimelab::sieve
