// Finds the hits in a band of a sheet on the CPU: it bounds, scores and reports.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "density/cpu_count.hpp"
#include "density/cpu_lookup.hpp"
#include "density/cpu_refine.hpp"
#include "slimelab/bitmap/tiles.hpp"
#include "slimelab/redraw.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::density {

/// The filters and the threshold of one part.
struct BandSearch {
  const Query& query;
  std::span<const BoundCounter> bounds;  ///< one for each square of a block
  std::span<const TableBound> tables;    ///< take the place of `bounds`, if there are any
  BlockRow* block_rows;  ///< room for the tables: a band with its margin, and one row more
  const ScoreCounter& screen;
  const ScoreCounter& exact;
  const Refiner& refiner;
  int32_t threshold;
  bool has_first_draws;  ///< and so leaves some hits to the redraw pass
  Sink& sink;

  /// Searches `rows` rows of `words`, of which the first lies at `position`.
  void operator()(const Tile& tile, WordPosition position, const uint32_t* words,
                  uint32_t rows) const {
    if (!tables.empty()) {
      split_rows(tables[0], words, rows + tile.window.rows - 1, tile.pitch(), block_rows);
    }
    for (uint32_t row = 0; row < rows; ++row, ++position.row) {
      Passed passed = bound_row(words, row, tile.pitch());
      if (!screen.groups.empty()) screen_blocks(screen, threshold, words + row * kPitch, passed);
      passed.for_each_word([&](uint32_t column, BitRange bits) {
        position.column = column;
        if (tile.has_anchors(column)) score(tile, position, words + row * kPitch + column, bits);
      });
    }
  }

  Passed bound_row(const uint32_t* words, uint32_t row, uint32_t columns) const {
    const auto square = [&](size_t i) {
      return tables.empty() ? count_planes(bounds[i], bounds[i].groups.empty() ? 0 : threshold,
                                           words + row * kPitch, columns)
                            : sum_tables(tables[i], block_rows + row * kBlocksPerWord, columns);
    };
    Passed passed = square(0);
    for (size_t i = 1; i < (tables.empty() ? bounds.size() : tables.size()); ++i)
      passed.include(square(i));
    return passed;
  }

  void score(const Tile& tile, WordPosition position, const uint32_t* word, BitRange bits) const {
    int32_t scores[kWordBits];

    const uint32_t hits =
        refiner.wanted(word, score_word(exact, threshold, word, bits, scores), threshold);
    if (hits != 0) report(tile.anchors(position), hits, scores);
  }

  void report(const Anchors& anchors, uint32_t bits, const int32_t* scores) const {
    bits &= anchors.bits;
    if (!has_first_draws && sink.count_only()) return sink.count(std::popcount(bits));
    if (!has_first_draws && sink.count_by() == CountBy::kScore) {
      for (; bits != 0; bits &= bits - 1) sink.count_under(scores[std::countr_zero(bits)], 1);
      return;
    }
    const int64_t seed = query.seeds[anchors.seed_index];
    if (!has_first_draws && sink.count_by() == CountBy::kSeed)
      return sink.count_under(seed, std::popcount(bits));
    std::array<Hit, kWordBits> hits;
    size_t count = 0;
    for (; bits != 0; bits &= bits - 1) {
      const int bit = std::countr_zero(bits);
      Hit hit = anchors.hit(seed, bit, scores[bit]);
      if (has_first_draws) {
        const Judgement judged =
            judge(view_of(query.stencil().cells), seed, hit.x, hit.z, query.salt());
        if (!judged.is_plain_hit(threshold)) continue;
        hit.score = judged.score;
      }
      hits[count++] = hit;
    }
    if (count != 0) sink.hits({hits.data(), count});
  }
};

}  // namespace slimelab::density
