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

/// How far each weight of a goal's mask lies below the `bound`, as a negative weight.
BlockWeights shortfalls_of(const FarmGoal& goal, const Stencil& bound) {
  const Mask& mask = goal.mask;
  if (mask.blocks == 1) return BlockWeights({});
  std::vector<int16_t> weights = mask.weights;
  for (int16_t& weight : weights) weight *= goal.sign();
  for (const Cell& cell : bound.cells) {
    for (int16_t& weight : std::span(weights).subspan((cell.dz * mask.width + cell.dx) * 256, 256))
      weight -= cell.weight * mask.scale();
  }
  return BlockWeights(weights);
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
        rivals_(scorer.spawn_ ? shortfalls_.size() : 0, INT32_MIN),
        slime_(scorer.edge_.size()),
        ground_(scorer.goal_, seed) {
    const int32_t width = scorer.goal_.mask.width;
    offsets_.reserve(slime_.size());
    for (const uint16_t cell : scorer.edge_)
      offsets_.push_back(cell / width * bounds_.pitch() + cell % width);
  }

  /// The merit of an anchor's position at its best block, before heights and biomes.
  int32_t rough_merit(Point at, int32_t bound) {
    int32_t& shortfall = shortfalls_[index_of(at)];
    if (shortfall == kUnknown) shortfall = -scorer_.shortfalls_.highest_sum(slime_on_edge(at));
    return bound * scale() - shortfall;
  }

  /// The same after them. One below `wanted` may be only a bound.
  int32_t merit(Point at, int32_t bound, int32_t wanted) {
    const int32_t merit = rough_merit(at, bound);
    return scorer_.spawn_ && merit >= wanted ? stand(*scorer_.spawn_, at, wanted).score : merit;
  }

  /// A position below this merit is already known to be no site.
  int32_t best_rival(Point at) const { return rivals_.empty() ? INT32_MIN : rivals_[index_of(at)]; }

  Biomes* biomes() { return ground_.biomes(); }

  /// Gives the row of an anchor its block and height.
  void place_player(Point at, Row& row) {
    if (scorer_.spawn_) {
      const Stand best = stand(*scorer_.spawn_, at, row.score);
      row.block = best.block;
      row.stencil = best.height;
    } else if (!offsets_.empty()) {
      const BlockWeights::Sums sums = scorer_.shortfalls_.sums(slime_on_edge(at));
      row.block = std::ranges::max_element(sums) - sums.begin();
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

  size_t index_of(Point at) const {
    return (at.z - anchors_.z0) * anchors_.width + (at.x - anchors_.x0);
  }

  /// As SpawnScorer::best_stand().
  Stand stand(const SpawnScorer& spawn, Point at, int32_t wanted) {
    const auto [known, is_new] = stands_.try_emplace({at.x, at.z});
    auto& [stand, is_exact] = known->second;
    if (is_new || (!is_exact && stand.score >= wanted)) {
      scorer_.runner_.heed_stop();
      stand =
          spawn.best_stand(at, bounds_.chunks_from(at.x, at.z), bounds_.pitch(), ground_, wanted);
      is_exact = stand.score >= wanted;
      if (is_exact && !scorer_.goal_.all_positions) raise_rivals(at, stand.score);
    }
    return stand;
  }

  void raise_rivals(Point at, int32_t merit) {
    const Region near = intersection(square_around(at, kReach), anchors_);
    for (int64_t z = near.z0; z < near.z0 + near.height; ++z) {
      for (int32_t& rival : std::span(&rivals_[index_of({near.x0, z})], near.width))
        rival = std::max(rival, merit);
    }
  }

  BlockWeights::Cells slime_on_edge(Point at) {
    const uint8_t* chunks = bounds_.chunks_from(at.x, at.z);
    const uint16_t* cell = scorer_.edge_.data();
    uint16_t* end = slime_.data();
#pragma GCC unroll 4
    for (const size_t offset : offsets_) {
      *end = *cell++;
      end += chunks[offset];
    }
    return {slime_.data(), end};
  }

  const SiteScorer& scorer_;
  Ranking outranks_;
  int64_t seed_;
  Region anchors_;
  ScoreMap bounds_;
  std::vector<int32_t> shortfalls_;  ///< by anchor, at its best block
  std::vector<int32_t> rivals_;      ///< by anchor, if merits are costly
  std::vector<size_t> offsets_;      ///< of each edge cell among the chunks
  std::vector<uint16_t> slime_;      ///< room for those that are slime
  Ground ground_;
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
      bound_(bound),
      shortfalls_(shortfalls_of(goal_, bound)),
      edge_(shortfalls_.cells_with_weight()) {
  const FarmGoal& goal = goal_;
  const Mask& mask = goal.mask;
  for (int32_t block = 0; block < (mask.floors ? mask.blocks : 1);
       ++block)  // without floors, all are equal
    best_possible_ = std::max(best_possible_, mask.stencil_at(block, goal.sign()).highest_score());
  if (mask.floors && (goal.biomes || mask.floors->stands() > 1)) spawn_.emplace(goal);
}

Row SiteScorer::position_of(int64_t seed, Point anchor, int32_t merit) const {
  return {seed, static_cast<int32_t>(anchor.x + goal_.mask.player_dx()),
          static_cast<int32_t>(anchor.z + goal_.mask.player_dz()), goal_.sign() * merit};
}

void SiteScorer::confirm(const Row& row, Biomes* biomes) const {
  if (goal_.biomes) runner_.heed_stop();
  const auto survey = goal_.mask.floors
                          ? std::optional(survey_site(site_of(question_, row), biomes))
                          : std::nullopt;
  if (survey && goal_.biomes) surveys_.keep(row, *survey);
  const int32_t score = survey ? survey->score : plain_score(question_, row);
  if (score == row.score) return;
  throw std::logic_error(
      fmt::format("slimelab has a fault: it scored ({},{}) of seed {} as {}, not {}", row.x, row.z,
                  row.seed, row.score, score));
}

std::span<Hit> SiteScorer::positions_among(const HitCluster& cluster) const {
  if (goal_.mask.blocks > 1) runner_.heed_stop();
  Neighbourhood neighbourhood(*this, cluster.seed, cluster.anchors);
  const int32_t least = goal_.least_merit();
  size_t kept = 0;
  for (Hit hit : cluster.hits) {
    hit.score = neighbourhood.merit({hit.x, hit.z}, hit.score, least);
    if (hit.score >= least) cluster.hits[kept++] = hit;
  }
  return cluster.hits.first(kept);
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
  std::vector<std::pair<int32_t, const Hit*>> hopeful;  // with their rough merits
  for (const Hit& hit : cluster.hits) {
    const Point anchor{hit.x, hit.z};
    if (!makes_the_cut(anchor, hit.score * goal_.mask.scale())) continue;
    if (goal_.mask.blocks == 1 && goal_.all_positions) {
      confirm(rows.emplace_back(position_of(hit.seed, anchor, hit.score)), nullptr);
      continue;
    }
    if (!neighbourhood) neighbourhood.emplace(*this, cluster.seed, near);
    const int32_t merit = neighbourhood->rough_merit(anchor, hit.score);
    if (makes_the_cut(anchor, merit)) hopeful.emplace_back(merit, &hit);
  }
  if (!neighbourhood) return rows;

  // A good position spares its neighbours their exact scores, so those come first.
  if (spawn_) std::ranges::sort(hopeful, std::greater());
  for (const auto& [rough_merit, hit] : hopeful) {
    const Point anchor{hit->x, hit->z};
    const int32_t least = std::max(wanted, neighbourhood->best_rival(anchor));
    const int32_t merit = neighbourhood->merit(anchor, hit->score, least);
    if (merit < least || !makes_the_cut(anchor, merit)) continue;
    if (!goal_.all_positions && !neighbourhood->is_site(anchor, merit)) continue;
    Row& row = rows.emplace_back(position_of(hit->seed, anchor, merit));
    neighbourhood->place_player(anchor, row);
    confirm(row, neighbourhood->biomes());
  }
  return rows;
}

}  // namespace slimelab::host
