// Rates the rows and the columns of anchors by parity. In a few of them, the cells that lie in one
// line of the stencil tend to be even together. Where such a row and such a column cross, the best
// roots have far more even cells than chance would give.
#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include "slimelab/parity.hpp"
#include "slimelab/query.hpp"

namespace slimelab::hunt {

class LineRanker {
 public:
  /// For each distance between two states, it samples how often their parities agree.
  explicit LineRanker(Salt salt) : by_distance_(parity::kLowStates) {
    constexpr uint32_t kSamples = 250, kSpread = 162'013;
    std::vector<int8_t> is_even(size_t{2} * parity::kLowStates);
    for (uint32_t state = 0; state < is_even.size(); ++state)
      is_even[state] = parity::draw_is_even(state, salt) ? 1 : 0;
    for (uint32_t sample = 0; sample < kSamples; ++sample) {
      const int8_t* from = &is_even[sample * kSpread % parity::kLowStates];
      std::transform(from, from + parity::kLowStates, by_distance_.begin(), by_distance_.begin(),
                     [own = *from](int8_t other, uint8_t sum) { return sum + (own == other); });
    }
  }

  /// So many rows from `first` on, the best first.
  std::vector<int32_t> rows(const std::vector<Cell>& cells, int64_t first, int64_t count) const {
    return ranked(pairs_in_line(cells, &Cell::dz, &Cell::dx), z_term, first, count);
  }

  std::vector<int32_t> columns(const std::vector<Cell>& cells, int64_t first, int64_t count) const {
    return ranked(pairs_in_line(cells, &Cell::dx, &Cell::dz), x_term, first, count);
  }

 private:
  struct Pair {
    int32_t one, other;  ///< along the line
    int32_t weight;
  };

  /// The heaviest, summed over all lines.
  static std::vector<Pair> pairs_in_line(const std::vector<Cell>& cells, int32_t Cell::*along,
                                         int32_t Cell::*across) {
    constexpr size_t kMostPairs = 128;
    std::map<std::pair<int32_t, int32_t>, int32_t> weights;
    for (const Cell& a : cells) {
      for (const Cell& b : cells) {
        if (a.*across == b.*across && a.*along < b.*along)
          weights[{a.*along, b.*along}] += a.weight * b.weight;
      }
    }
    std::vector<Pair> pairs;
    pairs.reserve(weights.size());
    for (const auto& [places, weight] : weights)
      pairs.push_back({places.first, places.second, weight});
    std::ranges::stable_sort(pairs, std::greater(),
                             [](const Pair& pair) { return std::abs(pair.weight); });
    pairs.resize(std::min(pairs.size(), kMostPairs));
    return pairs;
  }

  template <class Term>
  std::vector<int32_t> ranked(const std::vector<Pair>& pairs, Term term, int64_t first,
                              int64_t count) const {
    std::vector<std::pair<int64_t, int32_t>> rated;
    for (int64_t line = first; line < first + count; ++line) {
      int64_t rating = 0;
      for (const auto& [one, other, weight] : pairs) {
        const uint64_t distance = term(line + other) - term(line + one);
        rating += int64_t{weight} * by_distance_[distance % parity::kLowStates];
      }
      rated.emplace_back(-rating, line);
    }
    std::ranges::sort(rated);
    std::vector<int32_t> lines;
    lines.reserve(rated.size());
    for (const auto& [rating, line] : rated) lines.push_back(line);
    return lines;
  }

  std::vector<uint8_t> by_distance_;
};

}  // namespace slimelab::hunt
