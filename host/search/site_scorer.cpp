#include "search/site_scorer.hpp"

#include <algorithm>
#include <array>

#include "query/reference.hpp"

namespace slimelab::host {

SiteScorer::SiteScorer(const FarmGoal& goal, const Question& question)
    : question_(question),
      mask_(goal.mask),
      sign_(goal.sign()),
      mirrored_rows_(mask_.height, std::vector<int32_t>(mask_.width + 2 * (kSide - 1))) {
  for (const Cell& cell : mask_.bound(1).cells) {
    const auto [least, most] = std::ranges::minmax(mask_.weights_at(cell.dx, cell.dz));
    (least == most ? steady_.cells : varying_).push_back({cell.dx, cell.dz, most});
  }
  for (const Cell& cell : mask_.bound(sign_).cells) {
    mirrored_rows_[cell.dz].rbegin()[kSide - 1 + cell.dx] = cell.weight;
  }
}

Row SiteScorer::position_of(const Hit& hit) const {
  const int32_t x = hit.x + mask_.player_dx();
  const int32_t z = hit.z + mask_.player_dz();
  return mask_.blocks == 1 ? Row{hit.seed, x, z, sign_ * hit.score} : best_block(hit.seed, x, z);
}

Row SiteScorer::best_block(int64_t seed, int64_t x, int64_t z) const {
  const Point corner{x - mask_.player_dx(), z - mask_.player_dz()};
  std::array<int32_t, 256> scores;
  std::fill_n(scores.begin(), mask_.blocks,
              reference::score(steady_, seed, corner.x, corner.z, question_.rule));
  for (const Cell& cell : varying_) {
    if (!reference::is_slime(seed, corner.x + cell.dx, corner.z + cell.dz, question_.rule))
      continue;
    const int16_t* weights = mask_.weights_at(cell.dx, cell.dz).data();
    for (size_t block = 0; block < scores.size(); ++block) scores[block] += weights[block];
  }
  int32_t top = INT32_MIN;
  for (int32_t block = 0; block < mask_.blocks; ++block) top = std::max(top, sign_ * scores[block]);
  const auto* best = std::find(scores.begin(), scores.end(), sign_ * top);
  return {seed,
          static_cast<int32_t>(x),
          static_cast<int32_t>(z),
          *best,
          0,
          static_cast<uint16_t>(best - scores.begin())};
}

/// The three neighbours towards the centre win ties, so they settle most positions cheaply.
bool SiteScorer::is_outranked_from_inside(const Row& position) const {
  const int64_t x = position.x + std::clamp<int64_t>(question_.center.x - position.x, -1, 1);
  const int64_t z = position.z + std::clamp<int64_t>(question_.center.z - position.z, -1, 1);
  const auto outranks_it = [&](int64_t at_x, int64_t at_z) {
    return contains(question_.region, at_x, at_z) &&
           question_.ranking()(best_block(position.seed, at_x, at_z), position);
  };
  return outranks_it(x, position.z) || outranks_it(position.x, z) || outranks_it(x, z);
}

// The masks of all neighbours cover one block of chunks, in which each chunk is tested once. The
// neighbour (i, j) has the chunk (column, row) under its cell (column - i, row - j). So from west
// to east, a row of neighbours sees that chunk under a row of cells from east to west: one stretch
// of a mirrored row, whose zeros stand for the neighbours that do not reach the chunk.
SiteScorer::Bounds SiteScorer::bounds_from(int64_t seed, Point corner) const {
  const Point first_chunk{corner.x - mask_.player_dx(), corner.z - mask_.player_dz()};
  const int32_t columns = mask_.width + kSide - 1;
  Bounds bounds{};
  for (int32_t row = 0; row < mask_.height + kSide - 1; ++row) {
    for (int32_t column = 0; column < columns; ++column) {
      if (!reference::is_slime(seed, first_chunk.x + column, first_chunk.z + row, question_.rule))
        continue;
      for (int32_t j = std::max(0, row - mask_.height + 1); j <= std::min(row, kSide - 1); ++j) {
        const int32_t* weights = &mirrored_rows_[row - j][columns - 1 - column];
        for (int32_t i = 0; i < kSide; ++i) bounds[j][i] += weights[i];
      }
    }
  }
  return bounds;
}

bool SiteScorer::is_site(const Row& position) const {
  if (is_outranked_from_inside(position)) return false;

  const Region square = square_around({position.x, position.z}, kReach);
  const Point corner{square.x0, square.z0};
  const Region near = intersection(question_.region, square);
  const Bounds bounds = bounds_from(position.seed, corner);
  const Ranking outranks = question_.ranking();
  for (int64_t z = near.z0; z < near.z0 + near.height; ++z) {
    for (int64_t x = near.x0; x < near.x0 + near.width; ++x) {
      const int32_t bound = bounds[z - corner.z][x - corner.x];
      if (bound < sign_ * position.score) continue;
      const Hit hit{position.seed, static_cast<int32_t>(x - mask_.player_dx()),
                    static_cast<int32_t>(z - mask_.player_dz()), bound, 0};
      if (outranks(position_of(hit), position)) return false;
    }
  }
  return true;
}

int32_t SiteScorer::best_possible() const {
  return mask_.stencil_at(0, sign_).highest_score();  // a ring is as large from every block
}

}  // namespace slimelab::host
