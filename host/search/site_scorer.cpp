#include "search/site_scorer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "query/reference.hpp"

namespace slimelab::host {
namespace {

constexpr int64_t kReach = FarmGoal::kSiteReach;

/// The steps from a position to its neighbours. The nearest come first, as they settle most.
const std::vector<Point> kSteps = [] {
  std::vector<Point> steps;
  for (int64_t z = -kReach; z <= kReach; ++z) {
    for (int64_t x = -kReach; x <= kReach; ++x) {
      if (x != 0 || z != 0) steps.push_back({x, z});
    }
  }
  std::ranges::stable_sort(steps, {}, [](Point step) { return step.x * step.x + step.z * step.z; });
  return steps;
}();

struct BestBlock {
  int32_t shortfall = -1;  ///< until it is known
  uint16_t block = 0;
};

/// The first block with the least sum of shortfalls. Each loop over blocks becomes vector code.
template <class Sum>
BestBlock best_block_of(std::span<const int16_t* const> cells) {
  constexpr size_t kStretch = 64;  // of blocks, whose sums stay in registers
  std::array<Sum, kStretch> best;
  BestBlock found{INT32_MAX};
  for (size_t first = 0; first < 256; first += kStretch) {
    std::array<Sum, kStretch> sums{};
    for (const int16_t* shortfalls : cells) {
      for (size_t i = 0; i < kStretch; ++i) sums[i] += shortfalls[first + i];
    }
    Sum least = std::numeric_limits<Sum>::max();
    for (const Sum sum : sums) least = std::min(least, sum);
    if (least >= found.shortfall) continue;
    found = {least, static_cast<uint16_t>(first)};
    best = sums;
    if (least == 0) break;
  }
  found.block += std::ranges::find(best, found.shortfall) - best.begin();
  return found;
}

/// Holds rows against the plain reference, which shares none of the shortcuts here.
void confirm(const Question& question, std::span<const Row> rows) {
  const Mask& mask = question.farm()->mask;
  for (const Row& row : rows) {
    int32_t score = 0;
    for (int32_t dz = 0; dz < mask.height; ++dz) {
      for (int32_t dx = 0; dx < mask.width; ++dx) {
        if (reference::is_slime(row.seed, int64_t{row.x} - mask.player_dx() + dx,
                                int64_t{row.z} - mask.player_dz() + dz, question.rule))
          score += mask.weights_at(dx, dz)[row.block];
      }
    }
    if (score == row.score) continue;
    throw std::logic_error(
        fmt::format("slimelab has a fault: it scored ({},{}) of seed {} as {}, not {}", row.x,
                    row.z, row.seed, row.score, score));
  }
}

}  // namespace

/// Some anchors of one seed. It scores each of them once at most.
class SiteScorer::Neighbourhood {
 public:
  Neighbourhood(const SiteScorer& scorer, int64_t seed, const Region& anchors)
      : scorer_(scorer),
        outranks_(scorer.question_.ranking()),
        seed_(seed),
        anchors_(anchors),
        bounds_(scorer.bound_, seed, anchors, scorer.question_.rule),
        best_blocks_(scorer.edge_.empty() ? 0 : anchors.width * anchors.height),
        slime_(scorer.edge_.size()) {
    for (const EdgeCell& cell : scorer.edge_)
      offsets_.push_back(cell.dz * bounds_.pitch() + cell.dx);
  }

  /// The position of an anchor, at its best block.
  Row exact(int64_t x, int64_t z, int32_t bound) {
    if (best_blocks_.empty()) return scorer_.position_of(seed_, x, z, bound);
    BestBlock& best = best_blocks_[(z - anchors_.z0) * anchors_.width + (x - anchors_.x0)];
    if (best.shortfall < 0) best = best_block(bounds_.chunks_from(x, z));
    Row position = scorer_.position_of(seed_, x, z, bound - best.shortfall);
    position.block = best.block;
    return position;
  }

  /// Whether the position of the anchor `at` outranks those of all anchors within reach.
  bool is_site(Point at, const Row& position) {
    const int32_t merit = scorer_.goal_.sign() * position.score;
    return std::ranges::none_of(kSteps, [&](Point step) {
      const auto [x, z] = Point{at.x + step.x, at.z + step.z};
      if (!contains(anchors_, x, z)) return false;
      const int32_t bound = bounds_.at(x, z);
      return bound >= merit && outranks_(exact(x, z, bound), position);
    });
  }

 private:
  BestBlock best_block(const uint8_t* chunks) {
    size_t count = 0;
    for (size_t i = 0; i < offsets_.size(); ++i) {
      slime_[count] = scorer_.edge_[i].shortfalls.data();
      count += chunks[offsets_[i]];
    }
    const std::span cells(slime_.data(), count);
    return count * 256 <= INT16_MAX ? best_block_of<int16_t>(cells) : best_block_of<int32_t>(cells);
  }

  const SiteScorer& scorer_;
  Ranking outranks_;
  int64_t seed_;
  Region anchors_;
  ScoreMap bounds_;
  std::vector<BestBlock> best_blocks_;
  std::vector<size_t> offsets_;        ///< of each edge cell among the chunks
  std::vector<const int16_t*> slime_;  ///< room for the shortfalls of those that are slime
};

SiteScorer::SiteScorer(const FarmGoal& goal, const Question& question)
    : SiteScorer(goal, question, goal.mask.bound(goal.sign())) {}

SiteScorer::SiteScorer(const FarmGoal& goal, const Question& question, const Stencil& bound)
    : question_(question),
      goal_(goal),
      bound_(bound),
      best_possible_(goal.typical_stencil().highest_score()) {  // the same from every block
  const Mask& mask = goal.mask;
  if (mask.blocks == 1) return;
  std::vector<int32_t> bounds(static_cast<size_t>(mask.width) * mask.height);
  for (const Cell& cell : bound.cells) bounds[cell.dz * mask.width + cell.dx] = cell.weight;
  for (int32_t dz = 0; dz < mask.height; ++dz) {
    for (int32_t dx = 0; dx < mask.width; ++dx) {
      EdgeCell cell{dx, dz, {}};
      std::ranges::transform(mask.weights_at(dx, dz), cell.shortfalls.begin(), [&](int16_t weight) {
        return static_cast<int16_t>(bounds[dz * mask.width + dx] - goal.sign() * weight);
      });
      if (cell.shortfalls != decltype(cell.shortfalls){}) edge_.push_back(cell);
    }
  }
}

Row SiteScorer::position_of(int64_t seed, int64_t x, int64_t z, int32_t merit) const {
  return {seed, static_cast<int32_t>(x + goal_.mask.player_dx()),
          static_cast<int32_t>(z + goal_.mask.player_dz()), goal_.sign() * merit};
}

std::vector<Row> SiteScorer::rows_among(const HitCluster& cluster, const Cutoff& cutoff) const {
  const Ranking outranks = question_.ranking();
  const auto makes_the_cut = [&](const Row& position) {
    return goal_.sign() * position.score >= cutoff.least_merit &&
           (!cutoff.to_outrank || outranks(position, *cutoff.to_outrank));
  };
  const Region all = shifted(question_.region, -goal_.mask.player_dx(), -goal_.mask.player_dz());
  const Region near = intersection(all, grown(cluster.anchors, goal_.all_positions ? 0 : kReach));

  std::vector<Row> rows;
  std::optional<Neighbourhood> neighbourhood;
  for (const Hit& hit : cluster.hits) {
    Row position = position_of(hit.seed, hit.x, hit.z, hit.score);
    if (!makes_the_cut(position)) continue;
    if (!edge_.empty() || !goal_.all_positions) {
      if (!neighbourhood) neighbourhood.emplace(*this, cluster.seed, near);
      position = neighbourhood->exact(hit.x, hit.z, hit.score);
      if (!makes_the_cut(position)) continue;
    }
    if (goal_.all_positions || neighbourhood->is_site({hit.x, hit.z}, position))
      rows.push_back(position);
  }
  confirm(question_, rows);
  return rows;
}

}  // namespace slimelab::host
