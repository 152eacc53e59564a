// Farm sites. The scanner passes each position whose bound reaches the threshold, and the host
// scores it and its neighbours exactly.
//
// A search for the best K needs no threshold from the user. It scans ever larger samples of the
// region, and the K-th best site so far is the threshold of all that follows. Only a position that
// is known to be a site counts for that, so no later part can take it back. The small samples are
// mostly left out: chance tells what merit K sites of a larger one will have. Every such guess is
// borne out by the sites that it finds, or else lowered. Where a scanner may solve for the seeds,
// each sample has them all, and the first is one position.
#include <algorithm>
#include <cmath>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "query/queries.hpp"
#include "query/score_odds.hpp"
#include "query/seeds.hpp"
#include "search/goals.hpp"
#include "search/lowest_seeds.hpp"
#include "search/samples.hpp"
#include "search/site_scorer.hpp"

namespace slimelab::host {
namespace {

/// The most in a sample that is scanned by a guess. A wrong guess then costs little.
double positions_to_guess_in(const FarmGoal& goal) {
  return std::max(2e8, 2e4 * goal.best);
}

/// Counts hits one by one, which a CountsByKey is too slow for. Any number of threads may add at
/// once.
class Tally {
 public:
  void add(std::span<const Hit> hits, CountBy by) {
    const std::scoped_lock lock(mutex_);
    for (const Hit& hit : hits) ++counts_[count_key(by, hit)];
  }

  CountsByKey counts() const { return {counts_.begin(), counts_.end()}; }

 private:
  std::mutex mutex_;
  std::unordered_map<int64_t, uint64_t> counts_;
};

class BestSites {
 public:
  BestSites(const FarmGoal& farm, const Question& question, QueryRunner& runner, Leaders& leaders)
      : question_(question),
        farm_(farm),
        runner_(runner),
        top_(leaders.top),
        scorer_(question, runner, leaders.surveys),
        odds_(farm.typical_stencil()),
        has_solvable_seeds_(has_solvable_seeds(question)),
        least_merit_(farm.least_merit()),
        crowded_up_to_(
            odds_.reached_with((FarmGoal::kCrowd + 1000.0 * farm.best) / question.anchors())) {}

  void run() {
    if (has_solvable_seeds_) {
      scan_growing_squares();
    } else {
      scan_growing_samples();
    }
    if (const auto last = top_.last(); last && merit_of(*last) <= crowded_up_to_)
      settle_ties(merit_of(*last));
  }

 private:
  int32_t merit_of(const Row& row) const { return farm_.sign() * row.score; }

  /// Ties with the K-th site are kept, unless there is a crowd of them.
  int32_t threshold_without_guess() const {
    const std::optional<Row> last = top_.last();
    if (!last) return farm_.least_merit();
    return merit_of(*last) + (merit_of(*last) <= crowded_up_to_ ? 1 : 0);
  }

  int32_t threshold() const { return std::max(least_merit_, threshold_without_guess()); }

  void scan_growing_samples() {
    const std::vector<Subset> samples = growing_samples(question_);
    const auto large = std::ranges::find_if(
        samples.begin() + 1, samples.end(),
        [&](const Subset& sample) { return sample.positions() > positions_to_guess_in(farm_); });
    const auto next = is_settled_by_a_guess(large[-1]) ? large : samples.begin();
    if (large != samples.end() && is_settled_boldly()) return;
    for (const auto& [seeds, window] : std::span(next, samples.end())) scan(seeds, window);
  }

  /// A sieve is far quicker at a merit that few reach than at one which the samples can vouch for.
  /// Then the whole region is scanned for that merit, and the nearest sites just below it fill up.
  /// Returns whether that has found the best.
  bool is_settled_boldly() {
    const auto query_for = [&](double positions) {
      const int32_t merit = odds_.reached_with(positions / question_.anchors());
      return farm_query(question_, question_.region, std::max(merit, threshold()));
    };
    const auto usual = query_for(farm_.positions_with_best());
    if (!usual) return false;
    runner_.expect(*usual);
    if (farm_.mask.blocks > 1) return false;
    const Query bold = query_for(farm_.best / 8.0).value();
    if (runner_.cost(bold) >= 0.6 * runner_.cost(*usual)) return false;

    const int32_t guess = least_merit_ = bold.stencil().threshold;
    scan(question_.seeds, question_.region);
    --least_merit_;
    const bool is_settled = threshold_without_guess() >= guess || has_nearest_ties(guess - 1);
    least_merit_ = farm_.least_merit();
    return is_settled;
  }

  /// In all seeds. At the centre, a guess is lowered until the sites that it has found bear it out.
  void scan_growing_squares() {
    if (const auto query = opening_query(question_)) runner_.expect(*query);
    follow_heat(square_around(question_.start(), 0));
    const int32_t lowest = farm_.typical_stencil().lowest_score();
    int32_t tried = INT32_MAX;
    for (double caution = 1; tried > std::max(threshold_without_guess(), lowest); caution *= 16) {
      least_merit_ = merit_of_best_seeds(question_, caution);
      if (std::exchange(tried, least_merit_) != least_merit_)
        scan(question_.seeds, square_around(question_.start(), 0));
    }
    least_merit_ = farm_.least_merit();
    const double all = area(question_.region);
    for (int64_t radius = 4;
         8 * area(intersection(square_around(question_.start(), radius), question_.region)) < all;
         radius *= 8) {
      follow_heat(square_around(question_.start(), radius));
      scan(question_.seeds, square_around(question_.start(), radius));
    }
    if (all == 1) return;
    follow_heat(question_.region);
    scan(question_.seeds, question_.region);
  }

  /// In some places the scores spread so widely that billions of seeds pass a guess. So a few seeds
  /// go first, for a merit that chance would not give K of them. While K do reach it, more follow.
  void follow_heat(const Region& window) {
    const double positions = area(intersection(window, question_.region));
    const double luck = std::min(farm_.best / 20.0, farm_.best * farm_.best / 200.0) /
                        (farm_.mask.blocks == 1 ? 1 : 15);  // the best block beats a typical one
    for (uint64_t seeds = 1 << 26; seeds < question_.seeds.size() / 8; seeds *= 64) {
      const int32_t before = threshold_without_guess();
      least_merit_ =
          std::max(odds_.reached_with(luck / seeds / positions) + 1, farm_.least_merit());
      scan(first_seeds(question_.seeds, seeds), window);
      if (threshold_without_guess() < std::max(least_merit_, before + 1)) break;
    }
    least_merit_ = farm_.least_merit();
  }

  /// Scans a sample for merits that chance expects K sites to have, and for lower ones if they are
  /// too few. Returns whether that has found the sample's best.
  bool is_settled_by_a_guess(const Subset& sample) {
    const double all = sample.positions();
    bool is_settled = false;
    for (double wanted = farm_.positions_with_best(); !is_settled && wanted < all / 2;
         wanted *= 8) {
      const int32_t guess = std::max(odds_.reached_with(wanted / all), farm_.least_merit());
      if (odds_.of_reaching(guess) * all > 16 * wanted + FarmGoal::kCrowd / 10) break;
      if (guess == least_merit_ && guess != farm_.least_merit()) continue;
      least_merit_ = guess;
      scan(sample.seeds, sample.region);
      is_settled = threshold_without_guess() >= guess;
    }
    least_merit_ = farm_.least_merit();
    return is_settled;
  }

  void scan(const Seeds& seeds, const Region& window) {
    auto query = farm_query(question_, window, threshold());
    if (!query || threshold() > scorer_.best_possible()) return;
    query->seeds = seeds;
    runner_.scan(*query, {.take = std::bind_front(&BestSites::consider, this),
                          .threshold = [this] { return farm_.mask.scaled(threshold()); },
                          .best = [this] { return top_.first(); },
                          .is_slow = farm_.biomes.has_value()});
  }

  void consider(std::span<Hit> hits) {
    const auto is_too_low = [least = farm_.mask.scaled(threshold())](const Hit& hit) {
      return hit.score < least;
    };
    const auto end = std::remove_if(hits.begin(), hits.end(), is_too_low);
    // A second guess in all seeds is costly. Sites that just miss the first give a true threshold.
    const bool keeps_near_misses = has_solvable_seeds_ && !farm_.biomes;
    const int32_t least = keeps_near_misses ? threshold_without_guess() : threshold();
    for (const HitCluster& cluster : clusters_of({hits.begin(), end}))
      top_.offer(scorer_.rows_among(cluster, {least, top_.last()}));
  }

  /// Every site above the K-th merit is known. Of those that tie with it, finds the nearest.
  void settle_ties(int32_t merit) {
    crowded_up_to_ = INT32_MIN;
    const double ties = question_.seeds.size() * odds_.of_reaching(merit);
    if (!lowest_seeds_suffice(question_, top_, ties, std::bind_front(&BestSites::scan, this)))
      has_nearest_ties(merit);
  }

  /// Scans growing squares for that merit. Returns false if the whole region has too few sites.
  bool has_nearest_ties(int32_t merit) {
    for (int64_t radius = 0;; radius = std::max<int64_t>(2 * radius, 1)) {
      const Region square = square_around(question_.center, radius);
      scan(question_.seeds, square);
      const std::optional<Row> last = top_.last();
      const bool has_enough = last && merit_of(*last) >= merit;
      if (covers(square, question_.region)) return has_enough;
      if (has_enough && question_.ranking().distance_squared(*last) <= __int128{radius} * radius)
        return true;
    }
  }

  const Question& question_;
  const FarmGoal& farm_;
  QueryRunner& runner_;
  TopK& top_;
  SiteScorer scorer_;
  ScoreOdds odds_;
  bool has_solvable_seeds_;
  int32_t least_merit_;    ///< the user's limit, or a guess
  int32_t crowded_up_to_;  ///< a merit
};

}  // namespace

std::optional<Query> opening_query(const Question& question) {
  const FarmGoal* goal = question.farm();
  if (goal == nullptr || goal->best == 0 || question.per_seed || question.why_moot())
    return std::nullopt;
  if (has_solvable_seeds(question))
    return farm_query(question, square_around(question.start(), 0), merit_of_best_seeds(question));
  const auto [seeds, window] = growing_samples(question).front();
  auto query = farm_query(question, window, goal->least_merit());
  if (query) query->seeds = seeds;
  return query;
}

void find_top(const FarmGoal& goal, const Question& question, QueryRunner& runner,
              Leaders& leaders) {
  BestSites(goal, question, runner, leaders).run();
}

void list_rows(const FarmGoal& goal, const Question& question, QueryRunner& runner,
               Answer& answer) {
  const SiteScorer scorer(question, runner, answer.surveys());
  const int32_t least_merit = sampled_merit(question);
  const auto take_counts = [&](const CountsByKey& by_merit) {
    const int64_t sign = question.count_by == CountBy::kScore ? goal.sign() : 1;
    CountsByKey counts;
    for (const auto& [key, number] : by_merit) counts[sign * key] = number;
    answer.add_counts(counts);
  };
  Tally tally;
  const auto take = [&](std::span<Hit> hits) {
    for (const HitCluster& cluster : clusters_of(hits)) {
      if (question.count_only()) {
        tally.add(scorer.positions_among(cluster), question.count_by);
      } else {
        answer.add(scorer.rows_among(cluster, {least_merit}));
      }
    }
  };
  try {
    for (const Query& query : main_queries(question)) {
      HitSink sink{.take = take, .is_slow = goal.biomes.has_value()};
      if (query.count_only) sink.count_by_keys = take_counts;
      runner.scan(query, sink);
    }
  } catch (...) {
    take_counts(tally.counts());
    throw;
  }
  take_counts(tally.counts());
}

}  // namespace slimelab::host
