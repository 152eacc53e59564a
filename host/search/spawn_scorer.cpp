#include "search/spawn_scorer.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace slimelab::host {
namespace {

int32_t rounded(int32_t percent) {
  return (percent + 50) / 100;
}

int32_t highest_of(const std::vector<int32_t>& scores) {
  int32_t highest = INT32_MIN;
  for (const int32_t score : scores) highest = std::max(highest, score);
  return highest;
}

/// The most that so many blocks of a floor can be worth.
int32_t most_percent(const SpawnScorer::Ground::Layer& layer, int32_t blocks) {
  return std::min(layer.most * blocks, layer.total - layer.least * (256 - blocks));
}

bool is_better(const Stand& a, const Stand& b) {
  return std::tuple(b.score, a.block, a.height) < std::tuple(a.score, b.block, b.height);
}

Stand stand_at(size_t index, int32_t score) {
  return {score, static_cast<uint16_t>(index % 256), static_cast<uint16_t>(index / 256)};
}

}  // namespace

struct SpawnScorer::MixedFloor {
  int32_t cell;
  size_t floor;
  const Ground::Layer* layer;
};

const std::vector<SpawnScorer::Ground::Layer>& SpawnScorer::Ground::layers_of(Point chunk) {
  std::vector<Layer>& layers = chunks_[{chunk.x, chunk.z}];
  if (!layers.empty()) return layers;
  if (!biomes_) biomes_.emplace(seed_, goal_.biomes.value());
  for (const int32_t y : goal_.mask.floors.value().levels) {
    Layer& layer = layers.emplace_back();
    std::ranges::transform(biomes_->layer(chunk.x, y, chunk.z), layer.percent.begin(),
                           slime_percent);
    layer.least = std::ranges::min(layer.percent);
    layer.most = std::ranges::max(layer.percent);
    layer.total = std::accumulate(layer.percent.begin(), layer.percent.end(), 0);
  }
  return layers;
}

SpawnScorer::SpawnScorer(const FarmGoal& goal)
    : goal_(goal),
      floors_(goal.mask.floors.value()),
      heights_(floors_.stands()),
      sums_(goal.mask.weights.size() / 256) {
  for (const int32_t level : floors_.levels) {
    for (int32_t y = floors_.lowest_stand; y <= floors_.highest_stand; ++y)
      floor_masks_.push_back(&goal.mask.floor_at(y - level));
  }
  for (int32_t cell = 0; cell < std::ssize(sums_); ++cell) {
    std::vector<int16_t> sums(heights_ * 256);
    for (size_t i = 0; i < floor_masks_.size(); ++i) {
      int16_t* sum = &sums[i % heights_ * 256];
      std::transform(sum, sum + 256, weights_of(cell, i / heights_, i % heights_), sum,
                     std::plus<int16_t>());
    }
    const auto are_all = [&](int32_t weight) {
      return std::ranges::count(sums, weight) == std::ssize(sums);
    };
    reach_.push_back(are_all(0)                         ? Reach::kNever
                     : are_all(256 * goal.mask.scale()) ? Reach::kAlways
                                                        : Reach::kPartly);
    if (reach_.back() == Reach::kPartly) sums_[cell] = std::move(sums);
  }
}

Stand SpawnScorer::best_stand(Point anchor, const uint8_t* slime, size_t pitch, Ground& ground,
                              int32_t wanted) const {
  const int32_t width = goal_.mask.width;
  std::vector<int32_t> slime_cells;
  int32_t whole_blocks = 0;
  for (int32_t cell = 0; cell < std::ssize(reach_); ++cell) {
    if (reach_[cell] == Reach::kNever || slime[cell / width * pitch + cell % width] == 0) continue;
    slime_cells.push_back(cell);
    if (reach_[cell] == Reach::kAlways) whole_blocks += 256 * goal_.mask.scale();
  }
  Scores scores(heights_ * 256, whole_blocks);
  std::vector<int16_t> some(scores.size());  // twice as many of these fit a vector
  const auto carry = [&] {
    for (size_t i = 0; i < some.size(); ++i) scores[i] += std::exchange(some[i], 0);
  };
  int32_t added = 0;
  for (const int32_t cell : slime_cells) {
    std::ranges::transform(sums_[cell], some, some.begin(), std::plus<int16_t>());
    if (!sums_[cell].empty() && ++added % (INT16_MAX / 256 / goal_.mask.scale()) == 0) carry();
  }
  carry();
  if (const int32_t most = highest_of(scores); most < wanted) return {most};

  for (int32_t& score : scores) score *= 100;
  return goal_.biomes ? weigh_biomes(anchor, slime_cells, scores, ground, wanted)
                      : settle(scores, {}, wanted);
}

Stand SpawnScorer::weigh_biomes(Point anchor, std::span<const int32_t> slime_cells, Scores& scores,
                                Ground& ground, int32_t wanted) const {
  const int32_t width = goal_.mask.width;
  const auto layers_of = [&](int32_t cell) -> const auto& {
    return ground.layers_of({anchor.x + cell % width, anchor.z + cell / width});
  };

  const int32_t most = highest_of(scores);
  int32_t cost_to_all = 0;
  for (const int32_t cell : slime_cells) {
    if (reach_[cell] != Reach::kAlways) continue;
    for (const Ground::Layer& layer : layers_of(cell)) cost_to_all += 100 * 256 - layer.total;
    if (rounded(most - cost_to_all) < wanted) return {rounded(most - cost_to_all)};
  }
  for (int32_t& score : scores) score -= cost_to_all;

  std::vector<MixedFloor> mixed;
  for (const int32_t cell : slime_cells) {
    for (size_t floor = 0; reach_[cell] == Reach::kPartly && floor < floors_.levels.size();
         ++floor) {
      const Ground::Layer& layer = layers_of(cell)[floor];
      if (layer.least < 100) take_cost(scores, cell, floor, layer);
      if (layer.least < layer.most) mixed.push_back({cell, floor, &layer});
    }
  }
  return settle(scores, mixed, wanted);
}

void SpawnScorer::take_cost(Scores& percents, int32_t cell, size_t floor,
                            const Ground::Layer& layer) const {
  for (size_t height = 0; height < heights_; ++height) {
    int32_t* percent = &percents[height * 256];
    std::transform(percent, percent + 256, weights_of(cell, floor, height), percent,
                   [layer](int32_t before, int32_t blocks) {
                     return before - 100 * blocks + most_percent(layer, blocks);
                   });
  }
}

Stand SpawnScorer::settle(const Scores& percents, std::span<const MixedFloor> mixed,
                          int32_t wanted) const {
  const Mask& mask = goal_.mask;
  const auto exact = [&](size_t index) {
    Stand stand = stand_at(index, percents[index]);
    for (const auto& [cell, floor, layer] : mixed) {
      const int32_t blocks = weights_of(cell, floor, stand.height)[stand.block];
      if (blocks == 0 || blocks == 256) continue;
      const auto ring = SpawnRing::of(floors_.ranges,
                                      floors_.lowest_stand + stand.height - floors_.levels[floor]);
      const int32_t west = 16 * (cell % mask.width - mask.player_dx()) - stand.block / 16;
      const int32_t north = 16 * (cell / mask.width - mask.player_dz()) - stand.block % 16;
      stand.score -= most_percent(*layer, blocks);
      for (int32_t block = 0; block < 256; ++block)
        stand.score +=
            ring.holds(west + block / 16, north + block % 16) ? layer->percent[block] : 0;
    }
    stand.score = rounded(stand.score);
    return stand;
  };

  const int32_t most = highest_of(percents);
  if (rounded(most) < wanted) return {rounded(most)};
  std::vector<size_t> rivals;
  Stand best = exact(std::ranges::find(percents, most) - percents.begin());
  for (size_t index = 0; index < percents.size(); ++index) {
    if (is_better(stand_at(index, rounded(percents[index])), best)) rivals.push_back(index);
  }
  std::ranges::sort(rivals, std::greater(), [&](size_t index) { return percents[index]; });
  for (const size_t index : rivals) {
    const Stand bound = stand_at(index, rounded(percents[index]));
    if (bound.score < wanted) return {std::max(bound.score, best.score), best.block, best.height};
    if (is_better(bound, best)) best = std::min(best, exact(index), is_better);
  }
  return best;
}

}  // namespace slimelab::host
