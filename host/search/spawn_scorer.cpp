#include "search/spawn_scorer.hpp"

#include <algorithm>
#include <utility>

namespace slimelab::host {
namespace {

constexpr int32_t kTwigs = 3;

int32_t rounded(int32_t percent) {
  return (percent + 50) / 100;
}

bool is_better(const Stand& a, const Stand& b) {
  return std::tuple(b.score, a.block, a.height) < std::tuple(a.score, b.block, b.height);
}

}  // namespace

/// One walk through the tree, for one position.
class SpawnScorer::Search {
 public:
  /// What biomes cost there.
  struct Costs {
    int32_t to_all = 0;                                            ///< stands alike
    std::vector<std::pair<uint16_t, const CostlyFloor*>> to_some;  ///< with their cells
  };

  Search(const SpawnScorer& scorer, BlockWeights::Cells slime, const Costs& costs, int32_t wanted)
      : scorer_(scorer), slime_(slime), costs_(costs), wanted_(wanted) {}

  Stand best_of(const Branch& tree) {
    if (rough_bound(tree) >= wanted_) enter(tree, {});
    return best_.score >= wanted_ ? best_ : Stand{wanted_ - 1};
  }

 private:
  using Sums = BlockWeights::Sums;

  int32_t rough_bound(const Branch& branch) const {
    return rounded(100 * branch.weights.highest_sum(slime_) - costs_.to_all);
  }

  /// From each block, `costs_.to_some` are at least `paid`.
  void enter(const Branch& branch, const Sums& paid) {
    if (costs_.to_some.empty() && !branch.twigs.empty()) return enter_twigs(branch, paid);
    Sums percents = branch.weights.sums(slime_);
    for (size_t block = 0; block < 256; ++block)
      percents[block] = 100 * percents[block] - costs_.to_all - paid[block];
    Sums paid_here = paid;
    const int32_t most = settle(branch, percents, paid_here);
    if (most < wanted_) return;
    if (!branch.twigs.empty()) return enter_twigs(branch, paid_here);
    const auto first =
        std::ranges::find_if(percents, [&](int32_t percent) { return rounded(percent) == most; });
    const Stand stand{most, static_cast<uint16_t>(first - percents.begin()),
                      static_cast<uint16_t>(branch.lowest - scorer_.floors_.lowest_stand)};
    best_ = std::min(best_, stand, is_better);
    wanted_ = most;
  }

  void enter_twigs(const Branch& branch, const Sums& paid) {
    std::array<std::pair<int32_t, const Branch*>, kTwigs> twigs{};
    for (size_t i = 0; i < branch.twigs.size(); ++i)
      twigs[i] = {rough_bound(branch.twigs[i]), &branch.twigs[i]};
    std::ranges::sort(twigs, std::greater());
    for (const auto& [bound, twig] : twigs) {
      if (twig != nullptr && bound >= wanted_) enter(*twig, paid);
    }
  }

  /// Raises what is `paid` to the branch's own costs, in each line of 16 blocks that may have the
  /// highest score. Returns that score, or any that is not wanted.
  int32_t settle(const Branch& branch, Sums& percents, Sums& paid) const {
    if (costs_.to_some.empty()) return rounded(highest_of(percents));
    const auto bound_of = [&](int32_t x) { return rounded(highest_of({&percents[16 * x], 16})); };
    std::array<int32_t, 16> bounds{};
    for (int32_t x = 0; x < 16; ++x) bounds[x] = bound_of(x);
    for (int32_t most = INT32_MIN;;) {
      const auto x = static_cast<int32_t>(std::ranges::max_element(bounds) - bounds.begin());
      if (std::exchange(bounds[x], INT32_MIN) < std::max({most, wanted_, 0})) return most;
      std::array<int32_t, 16> costs{};
      for (const auto& [cell, floor] : costs_.to_some) add_cost(branch, cell, *floor, x, costs);
      for (size_t z = 0; z < 16; ++z)
        percents[16 * x + z] += std::exchange(paid[16 * x + z], costs[z]) - costs[z];
      most = std::max(most, bound_of(x));
    }
  }

  /// Adds what a floor costs from all heights of a branch, for the players with that x.
  void add_cost(const Branch& branch, int32_t cell, const CostlyFloor& floor, int32_t x,
                std::array<int32_t, 16>& sums) const {
    const Mask& mask = scorer_.mask_;
    const int32_t y = scorer_.floors_.levels[floor.floor()];
    const int32_t nearest = std::abs(y - std::clamp(y, branch.lowest, branch.highest));
    const int32_t farthest = std::max(y - branch.lowest, branch.highest - y);
    // The discs do not know whether a chunk is active. One that is not has no blocks in range.
    const int16_t* blocks = &scorer_.rings_[farthest].weights[256 * cell + 16 * x];
    const Point corner{16 * (cell % mask.width - mask.player_dx()) - x,
                       16 * (cell / mask.width - mask.player_dz())};
    const auto costs = floor.cost_within(scorer_.rings_[farthest].outer, corner);
    std::array<int16_t, 16> spared{};
    if (std::max(std::abs(corner.x + 8), std::abs(corner.z)) < SpawnRanges::kNearest + 16)
      spared = floor.cost_within(scorer_.rings_[nearest].inner, corner);
#pragma GCC unroll 1  // or it is unrolled before it can become vector instructions
    for (size_t z = 0; z < 16; ++z)
      sums[z] += static_cast<int16_t>((costs[z] - spared[z]) * (blocks[z] > 0));
  }

  const SpawnScorer& scorer_;
  BlockWeights::Cells slime_;
  const Costs& costs_;
  int32_t wanted_;  ///< it rises with the best
  Stand best_;
};

SpawnScorer::SpawnScorer(const FarmGoal& goal)
    : mask_(goal.mask),
      floors_(goal.mask.floors.value()),
      has_biomes_(goal.biomes),
      is_whole_(mask_.width * mask_.height, true) {
  for (const auto& [dy, floor] : *mask_.floor_masks) {
    const Ring ring{{SpawnRanges::kNearest, dy}, {floors_.ranges.despawn_range, dy}, floor.weights};
    rings_.resize(dy + 1, ring);  // the distances that this skips are never asked for
  }
  std::vector<int16_t> most;
  tree_ = grow(floors_.lowest_stand, floors_.highest_stand, most);
  for (const uint16_t cell : tree_->weights.cells_with_weight())
    cells_.push_back({cell % mask_.width, cell / mask_.width});
}

SpawnScorer::Branch SpawnScorer::grow(int32_t lowest, int32_t highest, std::vector<int16_t>& most) {
  if (lowest == highest) {
    most = floors_mask(mask_, lowest).weights;
    BlockWeights weights(most);
    for (size_t cell = 0; cell < is_whole_.size(); ++cell)
      is_whole_[cell] = is_whole_[cell] && weights.least_of(cell) == 256 * mask_.scale();
    return {lowest, highest, std::move(weights), {}};
  }
  std::vector<Branch> twigs;
  std::vector<int16_t> of_twig;
  most.assign(mask_.weights.size(), 0);
  const int32_t step = (highest - lowest) / kTwigs + 1;
  for (int32_t y = lowest; y <= highest; y += step) {
    twigs.push_back(grow(y, std::min(y + step - 1, highest), of_twig));
    std::ranges::transform(most, of_twig, most.begin(), std::ranges::max);
  }
  return {lowest, highest, BlockWeights(most), std::move(twigs)};
}

Stand SpawnScorer::best_stand(Point anchor, const uint8_t* slime, size_t pitch, Ground& ground,
                              int32_t wanted) const {
  const int32_t width = mask_.width;
  std::vector<uint16_t> cells(cells_.size());
  size_t count = 0;
  for (const auto [dx, dz] : cells_) {
    cells[count] = dz * width + dx;
    count += slime[dz * pitch + dx];
  }
  cells.resize(count);
  Search::Costs costs;
  const auto search = [&] { return Search(*this, cells, costs, wanted).best_of(tree_.value()); };
  if (!has_biomes_) return search();

  const auto chunk_of = [&](int32_t cell) {
    return Point{anchor.x + cell % width, anchor.z + cell / width};
  };
  const auto add_costs = [&](uint16_t cell) {
    for (const CostlyFloor& floor : ground.costly_floors(chunk_of(cell))) {
      if (is_whole_[cell]) {
        costs.to_all += floor.total();
      } else {
        costs.to_some.emplace_back(cell, &floor);
      }
    }
  };
  const auto unknown = std::partition(cells.begin(), cells.end(),
                                      [&](uint16_t cell) { return ground.knows(chunk_of(cell)); });
  std::for_each(cells.begin(), unknown, add_costs);
  const Stand hope = search();
  if (hope.score < wanted || unknown == cells.end()) return hope;

  // The most, in hundredths, that rounds to that score.
  const int32_t before_costs = 100 * hope.score + 49 + costs.to_all;
  std::partition(unknown, cells.end(), [&](uint16_t cell) -> bool { return is_whole_[cell]; });
  for (const uint16_t cell : std::span(unknown, cells.end())) {
    add_costs(cell);
    if (const int32_t most = rounded(before_costs - costs.to_all); most < wanted) return {most};
  }
  return search();
}

}  // namespace slimelab::host
