// Pieces for scanners that take exact patterns and filter them by their slime cells.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

#include "slimelab/query.hpp"
#include "slimelab/rule.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab {

/// Declines anything but an exact pattern with a slime cell.
inline void require_exact_pattern(const Stencil& stencil) {
  if (!stencil.is_exact()) throw Declined("it takes exact patterns only, without mismatches");
  if (stencil.highest_score() == 0) throw Declined("the pattern needs at least one slime cell");
}

inline std::vector<Cell> slime_cells(const Stencil& stencil) {
  std::vector<Cell> cells;
  std::copy_if(stencil.cells.begin(), stencil.cells.end(), std::back_inserter(cells),
               [](const Cell& cell) { return cell.weight > 0; });
  return cells;
}

/// All cells, those that fail most often first.
inline std::vector<Cell> slime_cells_first(const Stencil& stencil) {
  std::vector<Cell> cells = stencil.cells;
  std::stable_partition(cells.begin(), cells.end(), [](const Cell& c) { return c.weight > 0; });
  return cells;
}

/// The smallest rectangle around some cells, as offsets from the anchor.
inline Region bounds_of(const std::vector<Cell>& cells) {
  const auto [west, east] = std::minmax_element(
      cells.begin(), cells.end(), [](const Cell& a, const Cell& b) { return a.dx < b.dx; });
  const auto [north, south] = std::minmax_element(
      cells.begin(), cells.end(), [](const Cell& a, const Cell& b) { return a.dz < b.dz; });
  return {west->dx, north->dz, int64_t{east->dx} - west->dx + 1,
          int64_t{south->dz} - north->dz + 1};
}

/// The index of the lowest set bit, of which there must be one.
SLIMELAB_HD inline uint32_t lowest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

SLIMELAB_HD inline uint32_t lowest_bit_of_64(uint64_t bits) {
  const auto low = static_cast<uint32_t>(bits);
  return low != 0 ? lowest_bit(low) : 32 + lowest_bit(bits >> 32);
}

/// A helped match is one that the redraw pass reports (see redraw.hpp).
enum class Match { kNone, kPlain, kHelped };

/// The exact test of a pattern.
struct Matcher {
  View<Cell> cells;  ///< from slime_cells_first()
  int32_t score;     ///< of every hit
  Salt salt{};

  /// Leaves at the first cell that fails.
  SLIMELAB_HD Match at(int64_t seed, int32_t x, int32_t z) const {
    Match match = Match::kPlain;
    for (const Cell& cell : cells) {
      const uint64_t state = chunk_state(seed, x + cell.dx, z + cell.dz);
      const bool slime = is_slime(state, salt);
      if (slime != (cell.weight > 0)) return Match::kNone;
      if (slime != is_multiple_of_ten(first_draw(state, salt))) match = Match::kHelped;
    }
    return match;
  }

  /// Reports a plain match to a Tally or a cuda::ThreadSink.
  template <class Out>
  SLIMELAB_HD void report(int64_t seed, int32_t x, int32_t z, Out& out) const {
    if (at(seed, x, z) == Match::kPlain) out.hit(seed, x, z, score);
  }
};

/// Stands before a Sink. Where the query only counts, it adds up hits without calling the host.
class Tally {
 public:
  explicit Tally(Sink& sink) : sink_(sink) {}

  void hit(int64_t seed, int32_t x, int32_t z, int32_t score) {
    if (sink_.count_only()) {
      ++counted_;
    } else {
      sink_.hit(seed, x, z, score);
    }
  }

  /// Call it once, after the last hit.
  void finish() {
    if (counted_ != 0) sink_.count(counted_);
  }

 private:
  Sink& sink_;
  uint64_t counted_ = 0;
};

}  // namespace slimelab
