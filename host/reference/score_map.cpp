#include "reference/score_map.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "reference/reference.hpp"

namespace slimelab::host {

StencilRows::StencilRows(const Stencil& stencil) : width(stencil.width), height(stencil.height) {
  for (const auto& [dx, dz, weight] : stencil.cells) {
    Run* last = runs.empty() ? nullptr : &runs.back();
    if (last != nullptr && last->dz == dz && last->end_dx == dx && last->weight == weight) {
      ++last->end_dx;
    } else {
      runs.push_back({dz, dx, dx + 1, static_cast<int16_t>(weight)});
    }
  }
}

ScoreMap::ScoreMap(const StencilRows& stencil, int64_t seed, const Region& anchors, Rule rule)
    : stencil_(stencil),
      anchors_(anchors),
      columns_(ceil_div<size_t>(anchors.width, kGroup) * kGroup),
      pitch_(columns_ + stencil.width),
      chunks_((anchors.height + stencil.height - 1) * pitch_),
      counts_(chunks_.size()),
      scores_(anchors.height * columns_, kUnknown) {
  const int64_t width = anchors.width + stencil.width - 1;
  const int64_t height = anchors.height + stencil.height - 1;
  reference::test_area(seed, {anchors.x0, anchors.z0, width, height}, rule, chunks_.data(), pitch_);
  for (int64_t row = 0; row < height; ++row) {
    const uint8_t* chunks = &chunks_[row * pitch_];
    int16_t* counts = &counts_[row * pitch_];
    int16_t count = 0;
    for (int64_t column = 0; column < width; ++column)
      counts[column + 1] = count = static_cast<int16_t>(count + chunks[column]);
  }
}

void ScoreMap::score_group_of(size_t index) {
  const size_t first = index - index % kGroup;
  const int16_t* corner = &counts_[first / columns_ * pitch_ + first % columns_];
  std::array<int32_t, kGroup> sums{};
  for (const StencilRows::Run& run : stencil_.runs) {
    const int16_t* west = corner + run.dz * pitch_ + run.first_dx;
    const int16_t* east = corner + run.dz * pitch_ + run.end_dx;
#pragma GCC unroll 1  // or it is unrolled before it can become vector instructions
    for (size_t i = 0; i < kGroup; ++i)
      sums[i] += run.weight * static_cast<int16_t>(east[i] - west[i]);
  }
  std::ranges::copy(sums, &scores_[first]);
}

std::vector<HitCluster> clusters_of(std::span<Hit> hits) {
  constexpr int kSideBits = 6;
  const auto square_of = [](const Hit& hit) {
    return std::tuple(hit.seed, hit.z >> kSideBits, hit.x >> kSideBits);
  };
  if (!std::ranges::is_sorted(hits, {}, square_of)) std::ranges::sort(hits, {}, square_of);

  std::vector<HitCluster> clusters;
  for (auto first = hits.begin(); first != hits.end();) {
    Point least{first->x, first->z};
    Point most = least;
    auto end = first;
    for (; end != hits.end() && square_of(*end) == square_of(*first); ++end) {
      least = {std::min<int64_t>(least.x, end->x), std::min<int64_t>(least.z, end->z)};
      most = {std::max<int64_t>(most.x, end->x), std::max<int64_t>(most.z, end->z)};
    }
    const Region anchors{least.x, least.z, most.x - least.x + 1, most.z - least.z + 1};
    clusters.push_back({first->seed, anchors, {first, end}});
    first = end;
  }
  return clusters;
}

}  // namespace slimelab::host
