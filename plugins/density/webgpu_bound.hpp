// The steps of search.wgsl that rule out whole blocks. Their masks are written into the shader, so
// that all loads of a word's window go out at once. A small query is not worth a shader of its own,
// and does without them.
#pragma once

#include <algorithm>
#include <bit>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "density/scoring.hpp"

namespace slimelab::density {

/// A word of the window, with what each plane counts in it.
struct WordOfBound {
  struct Term {
    int32_t weight;
    uint32_t north, south;  ///< the masks of the two blocks
  };

  uint32_t column, row;
  std::vector<Term> terms{};
};

inline std::vector<WordOfBound> words_of(const std::vector<Cell>& cells, Window window) {
  std::vector<WordOfBound> words;
  words.reserve(window.size());
  for (uint32_t i = 0; i < window.size(); ++i)
    words.push_back({i % window.columns, i / window.columns});
  for (const Plane& plane : planes_of(cells)) {
    const Masks north(plane.cells, window, 0);
    const Masks south(plane.cells, window, kWordBits / kBlocksPerWord);
    for (auto& [column, row, terms] : words) {
      if ((north.at(column, row) | south.at(column, row)) != 0)
        terms.push_back({plane.weight, north.at(column, row), south.at(column, row)});
    }
  }
  std::erase_if(words, [](const WordOfBound& word) { return word.terms.empty(); });
  return words;
}

/// A function in WGSL that gives the sums of a word's four blocks.
inline std::string function_for(const char* name, const std::vector<WordOfBound>& words) {
  std::ostringstream code;
  code << "fn " << name
       << "(layer: u32, word: vec2u) -> vec4u {\nvar sums = vec4u();\nvar sheets: vec2u;\n";
  for (const auto& [column, row, terms] : words) {
    code << "sheets = sheets_at(layer, word + vec2u(" << column << "u, " << row << "u));\n";
    for (const auto& [weight, north, south] : terms)
      code << "sums += " << static_cast<uint32_t>(weight) << "u * counts_under(sheets, vec2u("
           << north << "u, " << south << "u));\n";
  }
  code << "return sums;\n}\n";
  return code.str();
}

/// The whole blocks that the positive cells of a bound reach.
class Box {
 public:
  explicit Box(const std::vector<Cell>& bound) {
    constexpr int32_t kSide = kBlockSide;
    constexpr int32_t kMostBlocks = 8;  // along a side, or a count would not fit a byte
    const auto is_too_far = [](const Cell& cell) {
      return cell.weight > 0 && std::max(cell.dx, cell.dz) >= kMostBlocks * kSide;
    };
    if (std::ranges::any_of(bound, is_too_far)) return;
    std::set<std::pair<int32_t, int32_t>> reached;
    for (const auto& [dx, dz, weight] : bound) {
      if (weight <= 0) continue;
      reached.emplace(dx, dz);
      width_ = std::max(width_, dx / kSide + 1);
      height_ = std::max(height_, dz / kSide + 1);
      largest_weight_ = std::max(largest_weight_, weight);
    }
    for (int32_t dx = 0; dx < width_ * kSide; ++dx) {
      for (int32_t dz = 0; dz < height_ * kSide; ++dz)
        (reached.contains({dx, dz}) ? reached_ : corners_).push_back({dx, dz, 1});
    }
  }

  uint32_t width() const { return width_; }

  /// That a hit needs in the box. With 0, the box rules nothing out.
  int32_t least_chunks(int32_t threshold) const {
    return largest_weight_ == 0 || threshold <= 0
               ? 0
               : std::min(ceil_div(threshold, largest_weight_), 128);
  }

  /// The share of the words that are left to bound. It is 1 where counting boxes does not pay.
  double marked_share(int32_t threshold) const {
    constexpr double kMostMarked = 0.1;
    const double share = 2 * kBlocksPerWord * Odds(reached_).of_reaching(least_chunks(threshold));
    return share > kMostMarked ? 1 : share;
  }

  /// Its sides, and corners_of(): a count of chunks that the bound does not reach, in the four
  /// words that have most of them.
  std::string code() const {
    constexpr size_t kWords = 4;
    std::vector<WordOfBound> words = words_of(corners_, {width(), height_ / 2U + 1});
    std::ranges::stable_sort(words, std::greater(), [](const WordOfBound& word) {
      return std::popcount(word.terms[0].north) + std::popcount(word.terms[0].south);
    });
    words.resize(std::min(words.size(), kWords));
    return "const BOX_WIDTH = " + std::to_string(width_) +
           "u;\nconst BOX_HEIGHT = " + std::to_string(height_) + "u;\n" +
           function_for("corners_of", words);
  }

 private:
  int32_t width_ = 1, height_ = 1, largest_weight_ = 0;
  std::vector<Cell> reached_, corners_;
};

/// Empty for a small query.
inline std::vector<Cell> bound_for(const Query& query) {
  constexpr uint32_t kSmallShader = 64;  // words of a window
  const std::vector<Cell>& cells = query.stencil().cells;
  if (query.anchors() < (window_of(cells).size() <= kSmallShader ? 1e6 : 1e9)) return {};
  return block_maximum(cells);
}

}  // namespace slimelab::density
