// What the manual says that a search answers, worked out by brute force. It shares nothing with the
// host but the slime rule.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "reference/reference.hpp"

namespace slimelab::test::model {

/// A line of hits.csv: seed, x, z, score, block_x, block_z and stencil.
struct Hit {
  int64_t seed, x, z, score, block_x, block_z, stencil;
  auto operator<=>(const Hit&) const = default;
};

/// Weights by the offset of their chunk.
using Weights = std::map<std::pair<int64_t, int64_t>, int64_t>;

struct Where {
  std::vector<int64_t> seeds;
  int64_t x0, z0, width, height;

  template <class Visit>
  void for_each(Visit visit) const {
    for (const int64_t seed : seeds) {
      for (int64_t i = 0; i < width * height; ++i) visit(seed, x0 + i / height, z0 + i % height);
    }
  }

  /// The answers of its seeds, one after another.
  template <class Goal>
  std::vector<Hit> per_seed(const Goal& goal) const {
    std::vector<Hit> rows;
    for (const int64_t seed : seeds)
      std::ranges::copy(goal.answer({{seed}, x0, z0, width, height}), std::back_inserter(rows));
    return rows;
  }

  auto nearness(const Hit& hit) const {
    const int64_t dx = hit.x - (x0 + width / 2);
    const int64_t dz = hit.z - (z0 + height / 2);
    return std::tuple(dx * dx + dz * dz, hit.x, hit.z, hit.seed, hit.stencil);
  }
};

struct Pattern {
  std::vector<Weights> stencils;
  int64_t mismatches = 0;
  std::optional<size_t> nearest;

  std::vector<Hit> answer(const Where& where) const {
    std::vector<Hit> hits;
    where.for_each([&](int64_t seed, int64_t x, int64_t z) {
      for (size_t index = 0; index < stencils.size(); ++index) {
        int64_t score = 0;
        int64_t wrong = 0;
        for (const auto& [at, weight] : stencils[index]) {
          const bool slime = host::reference::is_slime(seed, x + at.first, z + at.second);
          score += slime ? weight : 0;
          wrong += slime != (weight > 0);
        }
        if (wrong <= mismatches)
          hits.push_back({seed, x, z, score, 16 * x, 16 * z, static_cast<int64_t>(index)});
      }
    });
    if (!nearest) return hits;
    std::ranges::sort(hits, {}, [&](const Hit& hit) { return where.nearness(hit); });
    hits.resize(std::min(*nearest, hits.size()));
    return hits;
  }
};

struct Farm {
  /// For each chunk around the player's, its weight from each block, by x and then z. A mask of
  /// chunks has one block.
  std::map<std::pair<int64_t, int64_t>, std::vector<int64_t>> mask{};
  bool fewest = false, all_positions = false, frontier = false;
  std::optional<int64_t> limit{};
  std::optional<size_t> best{};

  void set_ring(int64_t inner, int64_t outer, int64_t y) {
    for (int64_t dx = -outer; dx <= outer; ++dx) {
      for (int64_t dz = -outer; dz <= outer; ++dz) {
        const int64_t squared = dx * dx + dz * dz + y * y;
        if (squared <= inner * inner || squared > outer * outer) continue;
        for (int64_t block = 0; block < 256; ++block) {
          auto& weights = mask[{(block / 16 + dx) >> 4, (block % 16 + dz) >> 4}];
          weights.resize(256);
          ++weights[block];
        }
      }
    }
  }

  Hit position(int64_t seed, int64_t x, int64_t z) const {
    std::vector<int64_t> scores(mask.begin()->second.size());
    for (const auto& [at, weights] : mask) {
      if (!host::reference::is_slime(seed, x + at.first, z + at.second)) continue;
      std::transform(weights.begin(), weights.end(), scores.begin(), scores.begin(), std::plus());
    }
    const auto top = fewest ? std::ranges::min_element(scores) : std::ranges::max_element(scores);
    const int64_t block = top - scores.begin();
    return {seed, x, z, *top, 16 * x + block / 16, 16 * z + block % 16, 0};
  }

  std::vector<Hit> answer(const Where& where) const {
    std::vector<Hit> ranked;
    where.for_each(
        [&](int64_t seed, int64_t x, int64_t z) { ranked.push_back(position(seed, x, z)); });
    return frontier ? frontier_among(ranked, where) : rows_among(ranked, where);
  }

  std::vector<Hit> frontier_among(std::vector<Hit> all, const Where& where) const {
    const auto merit = [&](int64_t score) { return fewest ? -score : score; };
    std::ranges::sort(all, {}, [&](const Hit& hit) {
      return std::tuple(std::get<0>(where.nearness(hit)), -merit(hit.score), hit.x, hit.z,
                        hit.seed);
    });
    std::vector<Hit> rows;
    int64_t to_beat = limit ? merit(*limit) - 1 : INT64_MIN;
    for (const Hit& hit : all) {
      if (merit(hit.score) > to_beat) rows.push_back(hit);
      to_beat = std::max(to_beat, merit(hit.score));
    }
    return rows;
  }

  std::vector<Hit> rows_among(std::vector<Hit> ranked, const Where& where) const {
    std::ranges::sort(ranked, {}, [&](const Hit& hit) {
      return std::pair(fewest ? hit.score : -hit.score, where.nearness(hit));
    });

    std::vector<Hit> rows;
    std::map<int64_t, std::vector<Hit>> better;  // by seed
    for (const Hit& hit : ranked) {
      if (limit && (fewest ? hit.score > *limit : hit.score < *limit)) break;
      if (rows.size() == best.value_or(limit ? SIZE_MAX : 10)) break;
      const auto is_near = [&](const Hit& other) {
        return std::abs(other.x - hit.x) <= 8 && std::abs(other.z - hit.z) <= 8;
      };
      if (all_positions || std::ranges::none_of(better[hit.seed], is_near)) rows.push_back(hit);
      better[hit.seed].push_back(hit);
    }
    return rows;
  }
};

}  // namespace slimelab::test::model
