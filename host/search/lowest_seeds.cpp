#include "search/lowest_seeds.hpp"

#include "query/seeds.hpp"

namespace slimelab::host {
namespace {

/// The centre alone would mostly do. But seeds come in families, so an anchor may have no row at
/// all.
constexpr int64_t kRadius = 4;

/// The region's anchors in a circle around the centre, in the order of their rank.
std::vector<Row> nearest_anchors(const Question& question) {
  const Ranking nearer{Ranking::By::kDistance, question.center};
  const Region square = intersection(square_around(question.center, kRadius), question.region);
  std::vector<Row> anchors;
  for (int64_t x = square.x0; x < square.x0 + square.width; ++x) {
    for (int64_t z = square.z0; z < square.z0 + square.height; ++z) {
      const Row anchor{.x = static_cast<int32_t>(x), .z = static_cast<int32_t>(z)};
      if (nearer.distance_squared(anchor) <= kRadius * kRadius) anchors.push_back(anchor);
    }
  }
  std::ranges::sort(anchors, nearer);
  return anchors;
}

}  // namespace

bool lowest_seeds_suffice(const Question& question, const TopK& top, double rows_per_anchor,
                          const ScanInto& scan) {
  const auto keep = static_cast<double>(question.keep());
  if (rows_per_anchor < 16 * keep + 100) return false;
  const uint64_t all = question.seeds.size();
  const auto likely_enough = static_cast<uint64_t>(4 * keep * all / rows_per_anchor + 1);

  for (Row frontier : nearest_anchors(question)) {
    for (uint64_t count = 0; count < all;) {
      count = std::min(count == 0 ? likely_enough : 8 * count, all);
      scan(first_seeds(question.seeds, count), {frontier.x, frontier.z, 1, 1});
      const std::optional<Row> last = top.last();
      if (!last) continue;
      // Every row that ranks no lower than this one has now been offered.
      frontier = {question.seeds[count - 1], frontier.x, frontier.z, last->score, UINT16_MAX};
      if (!question.ranking()(frontier, *last)) return true;
    }
  }
  return false;
}

}  // namespace slimelab::host
