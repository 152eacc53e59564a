// The easy way to a fast bitmap on the CPU. Link slimelab::bitmap for it.
//
// A CpuBitmap cuts a query into parts, and draws each by the exact rule, of either edition. It
// hands you one row of words at a time, while that is in the cache. words.hpp has the packing.
//
//   const CpuBitmap map(query, word_seconds);
//   map.plan();                                                       // in plan()
//   map.for_each_row(query, part, [&](const Row& row) { ... });       // in run()
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <vector>

#include "slimelab/bitmap/cpu_exact.hpp"
#include "slimelab/bitmap/layout.hpp"
#include "slimelab/chance.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::bitmap {

/// The anchors of a block. That at `index` lies index % 4 east and index / 4 south of the first.
inline constexpr uint32_t kBlockAnchors = kBlockSide * kBlockSide;
using BlockScores = std::array<int32_t, kBlockAnchors>;

/// Weighted cells as masks for each anchor of a word. It is quick if they have few different
/// weights.
class Scorer {
 public:
  struct Term {
    uint32_t offset = 0;                      ///< of a word, from the anchors' own
    std::array<uint32_t, kWordBits> masks{};  ///< the cells in it, for each anchor
  };
  struct Group {
    int32_t weight;
    std::vector<Term> terms;
  };

  Scorer() = default;

  /// The cells must not reach beyond the window of the query's stencil, from any anchor that is
  /// scored. Its own cells do not, and neither does their block_maximum() from a block's first.
  explicit Scorer(const std::vector<Cell>& cells) {
    std::map<int32_t, std::map<uint32_t, Term>> terms;  // by weight and offset
    for (const Cell& cell : cells) {
      for (uint32_t bit = 0; bit < kWordBits; ++bit) {
        const Place place = place_of(cell, bit);
        terms[cell.weight][place.row * kPitch + place.column].masks[bit] |= 1U << place.bit;
      }
    }
    for (const auto& [weight, by_offset] : terms) {
      Group& group = groups_.emplace_back(Group{weight, {}});
      for (const auto& [offset, term] : by_offset) group.terms.push_back({offset, term.masks});
      size_ += by_offset.size();
    }
  }

  const std::vector<Group>& groups() const { return groups_; }

  /// The bit counts that one score takes, at most.
  size_t size() const { return size_; }

  /// Of the north (0) or the south (1) half of a word, in a sheet whose rows lie kPitch apart.
  BlockScores scores(const uint32_t* word, uint32_t half) const;

  /// A bit for each of so many words in a row: whether its anchor at `bit` scores `least` or more.
  /// `columns` is a multiple of kColumnGrain.
  std::array<uint64_t, kPitch / 64> reaching(int32_t least, const uint32_t* words, uint32_t columns,
                                             uint32_t bit) const;

 private:
  std::vector<Group> groups_;
  size_t size_ = 0;
};

/// 4 x 4 anchors in a Row: the north (0) or the south (1) half of a word.
struct Block {
  uint32_t column, half;
};

/// A row of words with anchors. The words that their stencils reach are drawn too.
class Row {
 public:
  Row(const Query& query, const Tile& tile, uint32_t index, const uint32_t* words)
      : query_(query), tile_(tile), index_(index), words_(words) {}

  /// Some columns are only a margin, or the gap between two seeds. report() drops their anchors.
  uint32_t columns() const { return tile_.pitch(); }

  /// The words of this row, or of one so many further south that the stencil reaches.
  const uint32_t* words(uint32_t rows_down = 0) const { return words_ + rows_down * kPitch; }

  /// Calls visit(block) for each block of anchors whose first scores `least` or more. It scores a
  /// vector of blocks at once.
  template <class Visit>
  void for_each_block(const Scorer& scorer, int32_t least, Visit visit) const {
    for (uint32_t half = 0; half < kBlocksPerWord; ++half) {
      const auto bits = scorer.reaching(least, words_, columns(), half * kBlockAnchors);
      for (uint32_t i = 0; i < bits.size(); ++i) {
        for (uint64_t left = bits[i]; left != 0; left &= left - 1) {
          const uint32_t column = 64 * i + std::countr_zero(left);
          if (tile_.has_anchors(column)) visit(Block{column, half});
        }
      }
    }
  }

  BlockScores scores(const Scorer& scorer, Block block) const {
    return scorer.scores(words_ + block.column, block.half);
  }

  /// Those of a word that lie in the part.
  Anchors anchors(uint32_t column) const {
    return tile_.has_anchors(column) ? tile_.anchors({0, 0, column, index_}) : Anchors{};
  }

  /// Reports an anchor of a block as a hit, unless it lies outside the part.
  void report(Block block, uint32_t index, int32_t score, Sink& sink) const {
    const Anchors own = anchors(block.column);
    const uint32_t bit = block.half * kBlockAnchors + index;
    if ((own.bits >> bit & 1) != 0) sink.hit(own.hit(query_.seeds[own.seed_index], bit, score));
  }

 private:
  const Query& query_;
  const Tile& tile_;
  uint32_t index_;
  const uint32_t* words_;
};

class CpuBitmap {
 public:
  CpuBitmap() = default;

  /// `word_seconds` is about what you take for a word of 32 anchors, on one recent core. It sets
  /// the size of the parts. Throws Declined for a stencil of more than 128 chunks across.
  CpuBitmap(const Query& query, double word_seconds)
      : layout_(query,
                {window_of(checked(query.stencil()).cells), word_seconds * kCpuDevice.prices.lead,
                 hit_chance(query.stencil(), query.stencil().threshold), 0},
                kCpuDevice, false) {}

  /// With the time for drawing and for listing the hits.
  Plan plan() const { return layout_.plan(); }

  /// Draws a part, and calls visit(row) for each Row of it. Each anchor lies in one row of one
  /// part.
  template <class Visit>
  void for_each_row(const Query& query, const Part& part, Visit visit) const {
    alignas(64) std::array<uint32_t, kBandWords> band{};
    layout_.for_each_tile(layout_.piece(part.index), [&](const Tile& tile) {
      with_exact_rows(tile, query.seeds, [&](auto draw) {
        const uint32_t margin = tile.window.rows - 1;
        uint32_t* next = band.data();
        for (uint32_t row = 0; row < tile.rows(); ++row, next += kPitch) {
          if (next == band.data() + kBandRows * kPitch)  // only the last rows are still needed
            next = std::copy_n(next - margin * kPitch, margin * kPitch, band.data());
          draw(tile.z.at(0, row * kWordHeight), next);
          if (row >= margin) visit(Row(query, tile, row - margin, next - margin * kPitch));
        }
      });
    });
  }

 private:
  /// Twice the largest margin. One more row takes what a Scorer reads past the end of the last.
  static constexpr uint32_t kBandRows = 2 * kLongestSide / kWordHeight;
  static constexpr size_t kBandWords = (kBandRows + 1) * kPitch;

  Layout layout_;
};

}  // namespace slimelab::bitmap
