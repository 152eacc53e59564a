#include "search/site_scorer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "query/site_survey.hpp"
#include "reference/reference.hpp"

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

using Shortfalls = std::span<const int16_t* const>;  // of each of some cells, by block

/// The first block with the least sum of shortfalls, and that sum.
std::pair<uint16_t, int32_t> best_block(Shortfalls cells) {
  std::array<int32_t, 256> sums{};
  for (const int16_t* shortfalls : cells) {
    for (size_t block = 0; block < sums.size(); ++block) sums[block] += shortfalls[block];
  }
  const int32_t least = std::ranges::min(sums);
  return {std::ranges::find(sums, least) - sums.begin(), least};
}

/// That sum alone, in vectors of 16 bits that stay in registers.
int32_t least_shortfall(Shortfalls cells, int32_t scale) {
  if (cells.size() * 256 * scale > INT16_MAX) return best_block(cells).second;
  using Lanes [[gnu::vector_size(16), gnu::may_alias]] = int16_t;
  constexpr size_t kLanes = 8, kAtOnce = 8;
  Lanes least = Lanes{} + INT16_MAX;
  for (size_t first = 0; first < 256; first += kLanes * kAtOnce) {
    Lanes sums[kAtOnce] = {};
    for (const int16_t* shortfalls : cells) {
      for (size_t i = 0; i < kAtOnce; ++i)
        sums[i] += reinterpret_cast<const Lanes*>(shortfalls + first)[i];
    }
    for (const Lanes sum : sums) least = sum < least ? sum : least;
  }
  int16_t result = INT16_MAX;
  for (size_t lane = 0; lane < kLanes; ++lane) result = std::min<int16_t>(result, least[lane]);
  return result;
}

/// Of a mask without floors.
int32_t plain_score(const Question& question, const Row& row) {
  const Mask& mask = question.farm()->mask;

  int32_t score = 0;
  for (int32_t dz = 0; dz < mask.height; ++dz) {
    for (int32_t dx = 0; dx < mask.width; ++dx) {
      if (reference::is_slime(row.seed, int64_t{row.x} - mask.player_dx() + dx,
                              int64_t{row.z} - mask.player_dz() + dz, question.rule))
        score += mask.weights_at(dx, dz)[row.block];
    }
  }
  return score;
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
        shortfalls_(anchors.width * anchors.height, scorer.edge_.empty() ? 0 : kUnknown),
        offsets_(scorer.edge_.size()),
        slime_(scorer.edge_.size()),
        ground_(scorer.goal_, seed) {
    for (size_t i = 0; i < offsets_.size(); ++i)
      offsets_[i] = scorer.edge_[i].dz * bounds_.pitch() + scorer.edge_[i].dx;
  }

  /// The merit of an anchor's position, at its best block. One below `wanted` may be only a bound.
  int32_t merit(Point at, int32_t bound, int32_t wanted) {
    int32_t& shortfall = shortfalls_[(at.z - anchors_.z0) * anchors_.width + (at.x - anchors_.x0)];
    if (shortfall == kUnknown) shortfall = least_shortfall(slime_on_edge(at), scale());
    const int32_t merit = bound * scale() - shortfall;
    return scorer_.spawn_ && merit >= wanted ? stand(*scorer_.spawn_, at, wanted).score : merit;
  }

  /// Gives the row of an anchor its block and height.
  void place_player(Point at, Row& row) {
    if (scorer_.spawn_) {
      const Stand best = stand(*scorer_.spawn_, at, row.score);
      row.block = best.block;
      row.stencil = best.height;
    } else if (!offsets_.empty()) {
      row.block = best_block(slime_on_edge(at)).first;
    }
  }

  /// Whether the position of an anchor, with that merit, outranks those of all within reach.
  bool is_site(Point at, int32_t own_merit) {
    return std::ranges::none_of(kSteps, [&](Point step) {
      const Point other{at.x + step.x, at.z + step.z};
      if (!contains(anchors_, other.x, other.z)) return false;
      const int32_t bound = bounds_.at(other.x, other.z);
      if (bound * scale() < own_merit) return false;
      const int32_t its_merit = merit(other, bound, own_merit);
      return its_merit != own_merit ? its_merit > own_merit
                                    : outranks_(scorer_.position_of(seed_, other, own_merit),
                                                scorer_.position_of(seed_, at, own_merit));
    });
  }

 private:
  static constexpr int32_t kUnknown = -1;

  int32_t scale() const { return scorer_.goal_.mask.scale(); }

  /// As SpawnScorer::best_stand().
  Stand stand(const SpawnScorer& spawn, Point at, int32_t wanted) {
    const auto [known, is_new] = stands_.try_emplace({at.x, at.z});
    auto& [stand, is_exact] = known->second;
    if (is_new || (!is_exact && stand.score >= wanted)) {
      scorer_.runner_.heed_stop();
      stand =
          spawn.best_stand(at, bounds_.chunks_from(at.x, at.z), bounds_.pitch(), ground_, wanted);
      is_exact = stand.score >= wanted;
    }
    return stand;
  }

  Shortfalls slime_on_edge(Point at) {
    const uint8_t* chunks = bounds_.chunks_from(at.x, at.z);
    const EdgeCell* cell = scorer_.edge_.data();
    const int16_t** end = slime_.data();
    for (const size_t offset : offsets_) {
      *end = (cell++)->shortfalls.data();
      end += chunks[offset];
    }
    return {slime_.data(), end};
  }

  const SiteScorer& scorer_;
  Ranking outranks_;
  int64_t seed_;
  Region anchors_;
  ScoreMap bounds_;
  std::vector<int32_t> shortfalls_;    ///< by anchor, at its best block
  std::vector<size_t> offsets_;        ///< of each edge cell among the chunks
  std::vector<const int16_t*> slime_;  ///< room for the shortfalls of those that are slime
  SpawnScorer::Ground ground_;
  std::map<std::pair<int64_t, int64_t>, std::pair<Stand, bool>>
      stands_;  ///< and whether each is exact
};

SiteScorer::SiteScorer(const Question& question, QueryRunner& runner, SurveyBook& surveys)
    : SiteScorer(question, runner, surveys, question.farm()->mask.bound(question.farm()->sign())) {}

SiteScorer::SiteScorer(const Question& question, QueryRunner& runner, SurveyBook& surveys,
                       const Stencil& bound)
    : question_(question),
      goal_(*question.farm()),
      runner_(runner),
      surveys_(surveys),
      bound_(bound) {
  const FarmGoal& goal = goal_;
  const Mask& mask = goal.mask;
  for (int32_t block = 0; block < (mask.floors ? mask.blocks : 1);
       ++block)  // without floors, all are equal
    best_possible_ = std::max(best_possible_, mask.stencil_at(block, goal.sign()).highest_score());
  if (mask.floors && (goal.biomes || mask.floors->stands() > 1)) spawn_.emplace(goal);
  if (mask.blocks == 1) return;
  std::vector<int32_t> bounds(static_cast<size_t>(mask.width) * mask.height);
  for (const Cell& cell : bound.cells)
    bounds[cell.dz * mask.width + cell.dx] = cell.weight * mask.scale();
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

Row SiteScorer::position_of(int64_t seed, Point anchor, int32_t merit) const {
  return {seed, static_cast<int32_t>(anchor.x + goal_.mask.player_dx()),
          static_cast<int32_t>(anchor.z + goal_.mask.player_dz()), goal_.sign() * merit};
}

void SiteScorer::confirm(const Row& row) const {
  if (goal_.biomes) runner_.heed_stop();
  const auto survey =
      goal_.mask.floors ? std::optional(survey_site(site_of(question_, row))) : std::nullopt;
  if (survey && goal_.biomes) surveys_.keep(row, *survey);
  const int32_t score = survey ? survey->score : plain_score(question_, row);
  if (score == row.score) return;
  throw std::logic_error(
      fmt::format("slimelab has a fault: it scored ({},{}) of seed {} as {}, not {}", row.x, row.z,
                  row.seed, row.score, score));
}

CountsByKey SiteScorer::count_among(const HitCluster& cluster) const {
  if (goal_.mask.blocks > 1) runner_.heed_stop();
  Neighbourhood neighbourhood(*this, cluster.seed, cluster.anchors);
  CountsByKey counts;
  for (Hit hit : cluster.hits) {
    hit.score = neighbourhood.merit({hit.x, hit.z}, hit.score, goal_.least_merit());
    if (hit.score >= goal_.least_merit()) ++counts[count_key(question_.count_by, hit)];
  }
  return counts;
}

std::vector<Row> SiteScorer::rows_among(const HitCluster& cluster, const Cutoff& cutoff) const {
  if (goal_.mask.blocks > 1) runner_.heed_stop();
  const Ranking outranks = question_.ranking();
  const auto makes_the_cut = [&](Point anchor, int32_t merit) {
    return merit >= cutoff.least_merit &&
           (!cutoff.to_outrank ||
            outranks(position_of(cluster.seed, anchor, merit), *cutoff.to_outrank));
  };
  const Region all = shifted(question_.region, -goal_.mask.player_dx(), -goal_.mask.player_dz());
  const Region near = intersection(all, grown(cluster.anchors, goal_.all_positions ? 0 : kReach));

  const int32_t wanted = std::max(
      cutoff.least_merit, cutoff.to_outrank ? goal_.sign() * cutoff.to_outrank->score : INT32_MIN);
  std::vector<Row> rows;
  std::optional<Neighbourhood> neighbourhood;
  for (const Hit& hit : cluster.hits) {
    const Point anchor{hit.x, hit.z};
    if (!makes_the_cut(anchor, hit.score * goal_.mask.scale())) continue;
    if (goal_.mask.blocks == 1 && goal_.all_positions) {
      rows.push_back(position_of(hit.seed, anchor, hit.score));
      continue;
    }
    if (!neighbourhood) neighbourhood.emplace(*this, cluster.seed, near);
    const int32_t merit = neighbourhood->merit(anchor, hit.score, wanted);
    if (!makes_the_cut(anchor, merit)) continue;
    if (!goal_.all_positions && !neighbourhood->is_site(anchor, merit)) continue;
    rows.push_back(position_of(hit.seed, anchor, merit));
    neighbourhood->place_player(anchor, rows.back());
  }
  for (const Row& row : rows) confirm(row);
  return rows;
}

}  // namespace slimelab::host
