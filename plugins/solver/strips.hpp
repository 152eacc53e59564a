// Tests the low 18 bits of a state at 64 anchors of a row at once.
//
// Hold one cell's state fixed and move the anchor one chunk along x. The state of a cell j columns
// away then moves by 2 j 4987142, mod 2^18, wherever the anchor is. A *strip* lists a property of
// all 2^18 low states in that order, so the answers for neighbouring anchors are neighbouring bits.
// Strips depend on j alone.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "slimelab/parity.hpp"
#include "slimelab/redraw.hpp"
#include "solver/pattern.hpp"

namespace slimelab::solver {

using parity::draw_is_even;
using parity::kLowBits;
using parity::kLowStates;

inline constexpr int32_t kReach = 8;           ///< cells more columns away than this have no strip
inline constexpr uint32_t kLinePadding = 96;   ///< words, so that a read never has to wrap
inline constexpr uint32_t kStripsPerLook = 4;  ///< between looks at whether any anchor is left
inline constexpr uint32_t kMostStrips = 32;

/// Clears the lowest set bit, of which there must be one, and returns its index.
SLIMELAB_HD inline uint32_t take_bit(uint64_t& bits) {
#ifdef __CUDA_ARCH__
  const uint32_t index = __ffsll(static_cast<long long>(bits)) - 1;
#else
  const uint32_t index = std::countr_zero(bits);
#endif
  bits &= bits - 1;
  return index;
}

/// A word with its low `count` bits set, or all if there are more.
SLIMELAB_HD constexpr uint64_t low_bits(uint32_t count) {
  return count < 64 ? (uint64_t{1} << count) - 1 : ~uint64_t{0};
}

/// With a step of 2^a times an odd number, the states fall into 2^a cycles, each a *line* of the
/// strip. A state's *key* is the state over that odd number: its low a bits name the line.
struct Strip {
  uint32_t first_word;
  uint32_t line_bits;   ///< a
  uint32_t multiplier;  ///< the inverse of the odd number

  SLIMELAB_HD uint32_t line_length() const { return kLowStates >> line_bits; }
  SLIMELAB_HD uint32_t line_words() const { return line_length() / 64 + kLinePadding; }
  SLIMELAB_HD uint32_t words() const { return line_words() << line_bits; }
};

/// One cell's strip, lined up with the first anchor of a row.
struct alignas(16) CellStrip {
  Strip strip;
  uint32_t key;  ///< of the cell's offset from the cell that is held fixed

  /// Where its answers start among the strips' bits, for the anchors from `first` on, if the held
  /// cell has `state`.
  SLIMELAB_HD uint32_t first_bit(uint32_t state, uint32_t first) const {
    const uint32_t own = state * strip.multiplier + key;
    const uint32_t line = own & ((1U << strip.line_bits) - 1);
    const uint32_t bit = ((own >> strip.line_bits) + first) & (strip.line_length() - 1);
    return 64 * (strip.first_word + line * strip.line_words()) + bit;
  }
};

struct BitPointer {
  const uint64_t* word;
  uint32_t bit;

  /// The 64 bits that start here.
  SLIMELAB_HD uint64_t read() const { return word[0] >> bit | word[1] << 1 << (63 - bit); }
};

/// The strips of one property, in host or device memory.
struct Strips {
  const uint64_t* words;
  Strip by_distance[2 * kReach + 1];
  uint32_t later_words;  ///< from those to the strips for the cells after the one that is held

  SLIMELAB_HD static bool has_strip(const Pattern& pattern, uint32_t cell, uint32_t held) {
    const int32_t distance = pattern.cells[cell].dx - pattern.cells[held].dx;
    return distance != 0 && distance >= -kReach && distance <= kReach;
  }

  SLIMELAB_HD CellStrip of_cell(const Pattern& pattern, uint32_t cell, uint32_t held, int64_t x,
                                int64_t z) const {
    Strip strip = by_distance[pattern.cells[cell].dx - pattern.cells[held].dx + kReach];
    if (cell > held) strip.first_word += later_words;
    const auto offset =
        static_cast<uint32_t>(pattern.terms(cell, x, z) - pattern.terms(held, x, z));
    return {strip, offset * strip.multiplier};
  }

  /// Fills `lined_up` for the slime cells within reach of the cell `held`, and returns how many
  /// there are. The last is copied up to a multiple of kStripsPerLook.
  SLIMELAB_HD uint32_t line_up(const Pattern& pattern, uint32_t held, int64_t x, int64_t z,
                               CellStrip* lined_up) const {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pattern.slime && count < kMostStrips; ++i) {
      if (has_strip(pattern, i, held)) lined_up[count++] = of_cell(pattern, i, held, x, z);
    }
    for (; count % kStripsPerLook != 0; ++count) lined_up[count] = lined_up[count - 1];
    return count;
  }

  SLIMELAB_HD BitPointer find(const CellStrip& cell, uint32_t state, uint32_t first) const {
    const uint32_t bit = cell.first_bit(state, first);
    return {words + bit / 64, bit % 64};
  }

  /// A bit for each of the 64 anchors from `first` on: whether it lies before `end`, and every
  /// lined-up cell has the property.
  SLIMELAB_HD uint64_t fits(View<CellStrip> lined_up, uint32_t state, uint32_t first,
                            uint32_t end) const {
    uint64_t fits = low_bits(end - first);
    for (uint32_t i = 0; i < lined_up.size && fits != 0; i += kStripsPerLook) {
      for (uint32_t j = 0; j < kStripsPerLook; ++j)
        fits &= find(lined_up[i + j], state, first).read();
    }
    return fits;
  }
};

/// Owns the strips of one property. They are built on first use, in a few milliseconds.
class StripTable {
 public:
  /// The first draw is even.
  static const StripTable& even() {
    static const StripTable table({});
    return table;
  }

  /// The same or, for a cell after the held one, some state with these low bits is gained. The
  /// first gained cell of a hit reports it, so none before that is gained.
  static const StripTable& even_or_gained() {
    static const StripTable table = [] {
      StripTable both = even();
      const StripTable later(RedrawTable::gained().states());
      both.strips_.later_words = both.words_.size();
      both.words_.insert(both.words_.end(), later.words_.begin(), later.words_.end());
      return both;
    }();
    return table;
  }

  const std::vector<uint64_t>& words() const { return words_; }

  /// `words` is words() or a copy of it.
  Strips view(const uint64_t* words) const {
    Strips strips = strips_;
    strips.words = words;
    return strips;
  }

 private:
  explicit StripTable(const std::vector<uint64_t>& also) {
    std::vector<uint8_t> holds(kLowStates);
    for (uint32_t state = 0; state < kLowStates; ++state) holds[state] = draw_is_even(state);
    for (const uint64_t state : also) holds[state % kLowStates] = 1;
    for (int32_t distance = -kReach; distance <= kReach; ++distance) {
      if (distance != 0) strips_.by_distance[distance + kReach] = add_strip(holds, distance);
    }
  }

  Strip add_strip(const std::vector<uint8_t>& holds, int32_t distance) {
    const uint32_t step = 2 * kXSquared * distance;
    const uint32_t line_bits = std::countr_zero(step);
    const uint32_t odd = step >> line_bits;
    const Strip strip{static_cast<uint32_t>(words_.size()), line_bits,
                      static_cast<uint32_t>(inverse_of(odd))};
    for (uint32_t line = 0; line >> line_bits == 0; ++line) {
      uint32_t state = line * odd;
      for (uint32_t i = 0; i < strip.line_words(); ++i) {
        uint64_t word = 0;
        for (uint32_t bit = 0; bit < 64; ++bit, state += step) {
          word |= uint64_t{holds[state % kLowStates]} << bit;
        }
        words_.push_back(word);
      }
    }
    return strip;
  }

  std::vector<uint64_t> words_;
  Strips strips_{};
};

}  // namespace slimelab::solver
