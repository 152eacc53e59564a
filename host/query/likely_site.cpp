#include "query/likely_site.hpp"

#include <algorithm>

#include "base/long_work.hpp"
#include "reference/reference.hpp"

namespace slimelab::host {
namespace {

/// The north-west corners of the mask, with a score that no block there exceeds, the highest first.
std::vector<std::pair<double, Point>> bounded_corners(const ChunkOdds& odds, const Mask& mask,
                                                      const Region& positions) {
  const Stencil bound = mask.bound(1);
  std::vector<std::pair<double, Point>> corners;
  for (int64_t index = 0; index < positions.width * positions.height; ++index) {
    const Point corner{positions.x0 + index / positions.height - mask.player_dx(),
                       positions.z0 + index % positions.height - mask.player_dz()};
    double most = 0;
    for (const auto& [dx, dz, weight] : bound.cells)
      most += weight * odds.at({corner.x + dx, corner.z + dz});
    corners.emplace_back(most, corner);
  }
  std::ranges::stable_sort(corners, std::greater(), &std::pair<double, Point>::first);
  return corners;
}

std::vector<double> expected_by_block(const ChunkOdds& odds, const Mask& mask, Point corner) {
  std::vector<double> sums(mask.blocks);
  for (int32_t cell = 0; cell < mask.width * mask.height; ++cell) {
    const double chance = odds.at({corner.x + cell % mask.width, corner.z + cell / mask.width});
    const auto weights = mask.weights_at(cell % mask.width, cell / mask.width);
    for (size_t block = 0; chance > 0 && block < sums.size(); ++block)
      sums[block] += chance * weights[block];
  }
  return sums;
}

}  // namespace

LikelySite likely_site(const ChunkOdds& odds, const Mask& mask, const Region& positions,
                       const Context& context) {
  LikelySite site{{}, -1, INT32_MAX, INT32_MIN};
  Point best_corner;
  int32_t best_block = 0;
  for (const auto& [most, corner] : bounded_corners(odds, mask, positions)) {
    if (most <= site.expected) break;
    const std::vector<double> sums = expected_by_block(odds, mask, corner);
    const auto best = std::ranges::max_element(sums);
    if (*best <= site.expected) continue;
    std::tie(site.expected, best_corner, best_block) =
        std::tuple(*best, corner, best - sums.begin());
  }
  site.block = {(best_corner.x + mask.player_dx()) * kBlocksPerChunk + best_block / 16,
                (best_corner.z + mask.player_dz()) * kBlocksPerChunk + best_block % 16};

  // Only the chunks on which the seeds differ need a test in each.
  Stencil open = mask.stencil_at(best_block);
  int32_t sure = 0;
  std::erase_if(open.cells, [&](const Cell& cell) {
    const double chance = odds.at({best_corner.x + cell.dx, best_corner.z + cell.dz});
    sure += chance == 1 ? cell.weight : 0;
    return chance == 0 || chance == 1;
  });
  LongWork work(context, "the site's score in each seed", odds.seed_count());
  for (const auto& [seeds, weight] : odds.groups()) {
    for (uint64_t index = 0; index < seeds.size(); ++index, work.advance()) {
      const int32_t score =
          sure + (open.cells.empty() ? 0
                                     : reference::score(open, seeds[index], best_corner.x,
                                                        best_corner.z, odds.rule()));
      site.lowest = std::min(site.lowest, score);
      site.highest = std::max(site.highest, score);
    }
  }
  return site;
}

}  // namespace slimelab::host
