// Farm sites. The scanner passes each position whose bound reaches the threshold, and the host
// scores it and its neighbours exactly.
//
// A search for the best K needs no threshold from the user. It scans ever larger samples of the
// region, and the K-th best site so far is the threshold of all that follows. Only a position that
// is known to be a site counts for that, so no later part can take it back.
#include <algorithm>
#include <cmath>

#include "query/queries.hpp"
#include "query/seeds.hpp"
#include "search/goals.hpp"
#include "search/lowest_seeds.hpp"
#include "search/site_scorer.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::host {
namespace {

/// Samples of the question that grow to the whole of it. Each gives the next a threshold that few
/// positions pass, and all but the last cost little beside it.
std::vector<std::pair<Seeds, Region>> growing_samples(const Question& question) {
  const double smallest = std::max(400.0 * question.keep(), 2000.0);  // positions with K sites
  uint64_t seeds = question.seeds.size();
  Region region = question.region;
  std::vector<std::pair<Seeds, Region>> samples = {{question.seeds, region}};
  for (double size = question.anchors(); size > 3 * smallest; size = seeds * area(region)) {
    // A large step saves scanning. But within a part the threshold cannot rise, and a GPU's parts
    // are huge, so a large step there would flood the host with positions to score.
    const double step = size > 2e12 ? 64 : size > 1e9 ? 16 : 8;
    const double wanted = std::max(size / step, smallest);
    if (seeds > 1) {
      seeds = static_cast<uint64_t>(std::max(wanted / area(region), 1.0));
    } else {
      const double narrow = std::min(region.width, region.height);
      const auto side = static_cast<int64_t>(std::max(std::sqrt(wanted), wanted / narrow));
      region = intersection(region, square_around(question.center, side / 2));
    }
    samples.emplace_back(first_seeds(question.seeds, seeds), region);
  }
  std::reverse(samples.begin(), samples.end());
  return samples;
}

class BestSites {
 public:
  BestSites(const FarmGoal& farm, const Question& question, QueryRunner& runner, TopK& top)
      : question_(question), farm_(farm), runner_(runner), top_(top), scorer_(farm, question) {}

  void run() {
    crowded_up_to_ = likely_merit(question_, kCrowd + 1000.0 * question_.keep());
    for (const auto& [seeds, window] : growing_samples(question_)) scan(seeds, window);
    if (top_.is_full() && last_merit() <= crowded_up_to_) settle_ties();
  }

 private:
  /// So many positions that tie are not worth listing: the nearest of them will lie close by.
  static constexpr double kCrowd = 1e6;

  int32_t last_merit() const { return farm_.sign() * top_.last().score; }

  /// Ties with the K-th site are kept, unless there is a crowd of them.
  int32_t threshold() const {
    if (!top_.is_full()) return farm_.least_merit();
    return last_merit() + (last_merit() <= crowded_up_to_ ? 1 : 0);
  }

  void scan(const Seeds& seeds, const Region& window) {
    auto query = farm_query(question_, window, threshold());
    if (!query || threshold() > scorer_.best_possible()) return;
    query->seeds = seeds;
    runner_.scan(*query, {.take = [this](const Hit& hit) { consider(hit); },
                          .threshold = [this] { return threshold(); }});
  }

  void consider(const Hit& hit) {
    if (hit.score < threshold()) return;
    const Row position = scorer_.position_of(hit);
    if (farm_.sign() * position.score < farm_.least_merit() || !top_.would_take(position)) return;
    if (farm_.all_positions || scorer_.is_site(position)) top_.offer(position);
  }

  /// Every site above the K-th score is known. Of those that tie with it, finds the nearest.
  void settle_ties() {
    crowded_up_to_ = INT32_MIN;
    const double ties = question_.seeds.size() * hit_chance(farm_.typical_stencil(), last_merit());
    if (lowest_seeds_suffice(question_, top_, ties, std::bind_front(&BestSites::scan, this)))
      return;
    for (int64_t radius = 0;; radius = std::max<int64_t>(2 * radius, 1)) {
      const Region square = square_around(question_.center, radius);
      scan(question_.seeds, square);
      if (covers(square, question_.region) ||
          question_.ranking().distance_squared(top_.last()) <= __int128{radius} * radius) {
        return;
      }
    }
  }

  const Question& question_;
  const FarmGoal& farm_;
  QueryRunner& runner_;
  TopK& top_;
  SiteScorer scorer_;
  int32_t crowded_up_to_ = INT32_MIN;  ///< a merit
};

}  // namespace

std::optional<Query> opening_query(const Question& question) {
  const FarmGoal* goal = question.farm();
  if (goal == nullptr || goal->best == 0) return std::nullopt;
  const auto [seeds, window] = growing_samples(question).front();
  auto query = farm_query(question, window, goal->least_merit());
  if (query) query->seeds = seeds;
  return query;
}

void find_top(const FarmGoal& goal, const Question& question, QueryRunner& runner, TopK& top) {
  BestSites(goal, question, runner, top).run();
}

void list_rows(const FarmGoal& goal, const Question& question, QueryRunner& runner,
               Answer& answer) {
  const SiteScorer scorer(goal, question);
  const int32_t least_merit = main_merit(question);
  for (const Query& query : main_queries(question)) {
    const auto take = [&](const Hit& hit) {
      const Row position = scorer.position_of(hit);
      if (goal.sign() * position.score < least_merit) return;
      if (goal.all_positions || scorer.is_site(position)) answer.add(position);
    };
    runner.scan(query, {take});
  }
}

}  // namespace slimelab::host
