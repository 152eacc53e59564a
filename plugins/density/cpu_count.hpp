// Counts the slime chunks under a stencil's planes on the CPU.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "density/cpu_passed.hpp"
#include "density/planes.hpp"

namespace slimelab::density {

/// The low nibble of each byte.
inline constexpr uint32_t kNibbles = 0x0F0F0F0F;

/// Planes as masks for `kAnchors` evenly spaced anchors of a word.
template <uint32_t kAnchors>
struct Counter {
  /// The bit counts of this many words fit in bytes.
  static constexpr size_t kMostTerms = 31;

  struct Term {
    std::array<uint32_t, kAnchors> masks;
    uint32_t offset;  ///< of the word under them, in a sheet

    /// The masks' nibbles, each at the bottom of its byte, for counts by table look-up.
    std::array<uint32_t, kAnchors> low, high;
  };
  struct Group {
    int32_t weight;
    std::vector<Term> terms;
  };
  std::vector<Group> groups;

  Counter() = default;
  Counter(const std::vector<Plane>& planes, Window window) {
    for (const Plane& plane : planes) {
      groups.push_back({plane.weight, {}});
      for (const Term& term : terms_of(plane, window)) {
        if (term.masks == decltype(term.masks){}) continue;
        if (groups.back().terms.size() == kMostTerms) groups.push_back({plane.weight, {}});
        groups.back().terms.push_back(term);
      }
    }
  }

 private:
  static std::vector<Term> terms_of(const Plane& plane, Window window) {
    std::vector<Term> terms(window.size());
    for (uint32_t anchor = 0; anchor < kAnchors; ++anchor) {
      const Masks masks(plane.cells, window, anchor * kWordBits / kAnchors);
      for (uint32_t i = 0; i < window.size(); ++i) {
        const uint32_t mask = masks.at(i % window.columns, i / window.columns);
        terms[i].masks[anchor] = mask;
        terms[i].low[anchor] = mask & kNibbles;
        terms[i].high[anchor] = mask >> 4 & kNibbles;
        terms[i].offset = i / window.columns * kPitch + i % window.columns;
      }
    }
    return terms;
  }
};

using BoundCounter = Counter<kBlocksPerWord>;
using ScoreCounter = Counter<kWordBits>;

/// Whether this CPU has one instruction for that.
bool counts_bits_in_vectors();

/// The blocks among the first `columns` of `row` whose bounds reach `least`. `columns` is a
/// multiple of kColumnGrain.
Passed count_planes(const BoundCounter& bound, int32_t least, const uint32_t* row,
                    uint32_t columns);

/// Leaves only those blocks of `passed` in which an anchor reaches `threshold`.
void screen_blocks(const ScoreCounter& screen, int32_t threshold, const uint32_t* row,
                   Passed& passed);

/// Writes the scores of a word's anchors at `bits`, and perhaps of its others. Returns the bits of
/// those that reach `threshold`.
uint32_t score_word(const ScoreCounter& counter, int32_t threshold, const uint32_t* word,
                    BitRange bits, int32_t* scores);

}  // namespace slimelab::density
