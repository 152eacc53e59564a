// From candidates to hits: the last bits of the seed, the seed ranges, and the exact check.
//
// `out` is anything with hit(seed, x, z, score) and count(number).
#pragma once

#include <cstdint>

#include "slimelab/rule.hpp"
#include "solver/points.hpp"

namespace slimelab::solver {

inline constexpr uint32_t kStateBits = 48;
inline constexpr uint32_t kTopShift = kLowBits + kMiddleBits;

/// A seed belongs to the redraw pass of its first gained slime cell, and to the main pass if it has
/// none. So each is reported once.
inline constexpr uint32_t kMainPass = ~0U;

/// What the anchors of a class share: their roots; also the boxes of the lead, among the repeats
/// along x; or those of both arms of a cross.
enum class Sharing { kRoots, kLead, kCross };

struct Method {
  uint32_t solved_bits = 0;  ///< 18, 35 or 48. The seeds of the ranges that end in them are tried.
  Sharing sharing = Sharing::kRoots;
  bool counts_arcs = false;  ///< whether hits are counted without a look at each
  bool many_tops = false;    ///< whether a middle leaves dozens of seeds to try
};

/// One of several threads that try seeds in turn.
struct Thread {
  uint32_t index = 0, of = 1;
};

struct Search {
  Pattern pattern;
  View<SeedRange> ranges;
  int32_t score;
  Method method;

  SLIMELAB_HD uint32_t circle_cells() const {
    return pattern.slime < kMostCircleCells ? pattern.slime : kMostCircleCells;
  }

  /// Whether the seed shows the pattern, by the exact rule, and belongs to `pass`.
  SLIMELAB_HD bool is_hit(uint64_t seed, int64_t x, int64_t z, uint32_t pass) const {
    for (uint32_t i = pattern.slime; i < pattern.cells.size; ++i) {
      if (is_slime(seed + pattern.terms(i, x, z))) return false;
    }
    uint32_t owner = kMainPass;
    for (uint32_t i = pattern.slime; i-- > 0;) {
      const uint64_t state = seed + pattern.terms(i, x, z);
      if (!is_slime(state)) return false;
      if (!is_multiple_of_ten(first_draw(state))) owner = i;
    }
    return owner == pass;
  }

  /// Tries a seed of which all 48 bits are known.
  template <class Out>
  SLIMELAB_HD void try_seed(uint64_t ending, int64_t x, int64_t z, uint32_t pass, Out& out) const {
    if (!is_hit(ending, x, z, pass)) return;
    for_each_seed(ending, kStateBits, {},
                  [&](uint64_t seed) { out.hit(static_cast<int64_t>(seed), x, z, score); });
  }

  /// Tries the seeds that give the pivot a state ending in the solved bits of `state`.
  template <class Out>
  SLIMELAB_HD void walk(uint64_t state, int64_t x, int64_t z, Out& out, Thread thread = {}) const {
    for_each_seed(state - pattern.terms(0, x, z), method.solved_bits, thread, [&](uint64_t seed) {
      if (is_hit(seed, x, z, kMainPass)) out.hit(static_cast<int64_t>(seed), x, z, score);
    });
  }

  /// Reports the hits that grow from a root and a rough middle. Only with `many_tops` may the work
  /// be shared.
  template <class Out>
  SLIMELAB_HD void finish(uint32_t root, uint32_t rough, View<CircleCell> cells, int64_t x,
                          int64_t z, Out& out, Thread thread = {}) const {
    for (uint32_t middle = rough; middle >> kMiddleBits == 0; middle += 1 << kRoughBits) {
      const Arc arc = arc_within(kArc, cells, middle, kMiddleScramble);
      if (arc.length() > kArc) continue;
      const uint64_t state = uint64_t{middle} << kLowBits | root;
      if (method.solved_bits == kStateBits) {
        turn(state, arc, x, z, out, thread);
      } else {
        walk(state, x, z, out, thread);
      }
    }
  }

 private:
  /// Calls visit(seed) for the seeds of the ranges whose low `bits` bits are those of `ending`.
  template <class Visit>
  SLIMELAB_HD void for_each_seed(uint64_t ending, uint32_t bits, Thread thread, Visit visit) const {
    const uint64_t period = uint64_t{1} << bits;
    for (const SeedRange& range : ranges) {
      const auto first = static_cast<uint64_t>(range.first);
      const uint64_t last = static_cast<uint64_t>(range.last) - first;
      uint64_t i = ((ending - first) & (period - 1)) + thread.index * period;
      for (; i <= last; i += thread.of * period) visit(first + i);
    }
  }

  /// The top 13 bits turn the arc by any whole number of notches. Tries each turn that leaves it
  /// between 0 and kArc.
  template <class Out>
  SLIMELAB_HD void turn(uint64_t state, const Arc& arc, int64_t x, int64_t z, Out& out,
                        Thread thread) const {
    constexpr uint32_t notch = 4 << kMiddleBits;                          // 1/8192 of the circle
    constexpr uint64_t one_notch = inverse_of(kStride / 4) << kTopShift;  // what it adds to a seed
    const uint32_t end = arc.start() % notch + arc.length();
    if (end > kArc) return;
    const uint32_t turns = (kArc - end) / notch + 1;
    const uint64_t seed = state - pattern.terms(0, x, z) - arc.start() / notch * one_notch;

    // A point right on kArc is the one multiple of ten that Java draws again.
    const uint32_t certain = method.counts_arcs ? turns - ((kArc - end) % notch == 0) : 0;
    if (certain != 0) out.count(certain);
    for (uint32_t i = certain + thread.index; i < turns; i += thread.of) {
      try_seed(seed + i * one_notch, x, z, kMainPass, out);
    }
  }
};

}  // namespace slimelab::solver
