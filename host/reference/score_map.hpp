// The scores of neighbouring anchors. They share most of their chunks, so each chunk is tested
// once, by the plain reference, and a run of equal weights is the difference of two running counts.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "game/regions.hpp"

namespace slimelab::host {

/// A stencil as runs of equal weights along its rows.
struct StencilRows {
  struct Run {
    int32_t dz, first_dx, end_dx;
    int16_t weight;
  };

  explicit StencilRows(const Stencil& stencil);

  int32_t width, height;
  std::vector<Run> runs;
};

class ScoreMap {
 public:
  /// `stencil` must outlive it.
  ScoreMap(const StencilRows& stencil, int64_t seed, const Region& anchors, Rule rule);

  /// The score of one of the anchors.
  int32_t at(int64_t x, int64_t z) {
    const size_t index = (z - anchors_.z0) * columns_ + (x - anchors_.x0);
    if (scores_[index] == kUnknown) score_group_of(index);
    return scores_[index];
  }

  /// The chunk under an anchor's cell (dx, dz) is slime if this has a 1 at dz * pitch() + dx.
  const uint8_t* chunks_from(int64_t x, int64_t z) const {
    return &chunks_[(z - anchors_.z0) * pitch_ + (x - anchors_.x0)];
  }
  size_t pitch() const { return pitch_; }

 private:
  static constexpr size_t kGroup = 8;  ///< anchors of a row, which are scored as one vector
  static constexpr int32_t kUnknown = INT32_MIN;

  void score_group_of(size_t index);

  const StencilRows& stencil_;
  Region anchors_;
  size_t columns_, pitch_;  ///< of scores_, and of the others
  std::vector<uint8_t> chunks_;
  std::vector<int16_t> counts_;  ///< of the slime chunks to the west of each chunk
  std::vector<int32_t> scores_;
};

/// Hits of one seed that lie close enough together to share a ScoreMap.
struct HitCluster {
  int64_t seed;
  Region anchors;  ///< the smallest that holds them
  std::span<Hit> hits;
};

/// Reorders the hits, so that each lies in one cluster.
std::vector<HitCluster> clusters_of(std::span<Hit> hits);

}  // namespace slimelab::host
