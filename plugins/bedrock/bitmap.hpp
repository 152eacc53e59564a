// Some columns of chunks as bits, 32 rows to a word, and the search in them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <vector>

#include "slimelab/bedrock/table.hpp"
#include "slimelab/bit_sums.hpp"
#include "slimelab/exact.hpp"

namespace slimelab::bedrock {

inline constexpr int32_t kLongestSide = 128;  // of a stencil

/// The chunks that some anchors need, column by column.
struct Bitmap {
  Region anchors;
  int64_t top;  ///< the row of a column's first bit, where a page starts
  uint32_t columns, pages;
  uint32_t pitch;  ///< words; a search may read a page beyond what is drawn
  uint32_t* words;

  Bitmap(const Region& its_anchors, const Stencil& stencil, uint32_t* memory)
      : anchors(its_anchors),
        top(anchors.z0 & -int64_t{kPageBits}),
        columns(anchors.width + stencil.width - 1),
        pages(ceil_div<int64_t>(anchors.z0 + anchors.height + stencil.height - 1 - top, kPageBits)),
        pitch((pages + 1) * kPageWords),
        words(memory) {}

  /// For any anchors of that size or less.
  static size_t words_for(int64_t width, int64_t height, const Stencil& stencil) {
    const Bitmap worst({0, kPageBits - 1, width, height}, stencil, nullptr);
    return size_t{worst.columns} * worst.pitch;
  }

  /// The words of a column in which anchors lie end here.
  SLIMELAB_HD uint32_t anchor_words() const {
    return ceil_div<int64_t>(anchors.z0 + anchors.height - top, 32);
  }

  /// Gives a Sink or a cuda::ThreadSink those `hits` of a word that are anchors.
  template <class Out>
  SLIMELAB_HD void report(uint32_t hits, uint32_t column, uint32_t word, View<Cell> cells,
                          int64_t seed, Out& out) const {
    for (; hits != 0; hits &= hits - 1) {
      const uint32_t row = 32 * word + lowest_bit(hits);
      if (!contains(anchors, anchors.x0, top + row)) continue;
      int32_t score = 0;
      for (const Cell& cell : out.count_only() ? View<Cell>{} : cells) {
        const uint32_t bits = words[(column + cell.dx) * pitch + (row + cell.dz) / 32];
        score += static_cast<int32_t>(bits >> (row + cell.dz) % 32 & 1) * cell.weight;
      }
      out.hit(seed, anchors.x0 + column, top + row, score);
    }
  }
};

/// A cell that counts for one binary digit of its weight.
struct alignas(16) Term {
  uint32_t dx, dz;
  uint32_t flip;  ///< all ones if it counts where there is no slime
};

inline constexpr uint32_t kMostDigits = 9;

/// A score less the lowest is a sum of terms. An exact pattern needs all of them.
struct Scoring {
  const Term* terms;
  uint32_t ends[kMostDigits];  ///< of the terms of each digit
  uint32_t digits;             ///< 0 for an exact pattern, whose terms end at ends[0]
  uint32_t wanted;             ///< of the sum
};

class Terms {
 public:
  Terms(const Stencil& stencil, int32_t threshold) {
    scoring_.wanted = std::max(threshold, stencil.lowest_score()) - stencil.lowest_score();
    const bool is_exact = threshold == stencil.highest_score();
    const std::vector<Cell> cells = slime_cells_first(stencil);
    for (uint32_t digit = 0; digit < (is_exact ? 1 : kMostDigits); ++digit) {
      for (const auto& [dx, dz, weight] : cells) {
        if (!is_exact && (std::abs(weight) >> digit & 1) == 0) continue;
        list_.push_back(
            {static_cast<uint32_t>(dx), static_cast<uint32_t>(dz), weight < 0 ? ~0U : 0});
        scoring_.digits = is_exact ? 0 : digit + 1;
      }
      scoring_.ends[digit] = list_.size();
    }
  }

  const std::vector<Term>& list() const { return list_; }

  /// `terms` is the list, on the host or the device.
  Scoring scoring(const Term* terms) const {
    Scoring result = scoring_;
    result.terms = terms;
    return result;
  }

  /// About how many of them a search reads for so many anchors together.
  double read(double together) const {
    double count = 0;
    for (const Term& term : list_) {
      if (scoring_.digits == 0 && together < 0.3) break;
      together *= term.flip == 0 ? 0.1 : 0.9;
      ++count;
    }
    return count;
  }

 private:
  std::vector<Term> list_;
  Scoring scoring_{};
};

/// Sets the bits of the anchors that are hits. read(i, bits) gives term i for each of them, and
/// any(bits) whether one is set.
template <class Bits, class Read, class Any>
[[gnu::always_inline]] SLIMELAB_HD inline void find_hits(const Scoring& scoring, Read read, Any any,
                                                         Bits& hits) {
  hits = ~Bits{};
  if (scoring.digits == 0) {
    for (uint32_t i = 0; i < scoring.ends[0] && any(hits); ++i) {
      Bits bits;
      read(i, bits);
      hits &= bits;
    }
    return;
  }
  // The sum is compared from its lowest digit up, as each becomes final.
  constexpr uint32_t kPlanes = 13;  // for 4,096 terms, and as many carried
  BitSums<Bits, kPlanes> sums;
  uint32_t wanted = scoring.wanted;
  const auto compare = [&](const Bits& digit) __attribute__((always_inline)) {
    hits = wanted % 2 != 0 ? hits & digit : hits | digit;
    wanted /= 2;
  };
  sums.add(0, scoring.ends[0], read);
  for (uint32_t digit = 1; digit < scoring.digits; ++digit) {
    compare(sums.planes[0]);
    for (uint32_t plane = 1; plane < kPlanes; ++plane) sums.planes[plane - 1] = sums.planes[plane];
    sums.planes[kPlanes - 1] = Bits{};
    sums.add(scoring.ends[digit - 1], scoring.ends[digit], read);
  }
  for (const Bits& plane : sums.planes) compare(plane);
}

}  // namespace slimelab::bedrock
