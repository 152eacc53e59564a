// The K hits nearest to the centre. Squares around it double in size, and the answer is certain
// once the K-th hit lies in the circle inside the square.
#include <algorithm>
#include <cmath>

#include "query/queries.hpp"
#include "search/goals.hpp"
#include "search/lowest_seeds.hpp"

namespace slimelab::host {
namespace {

class NearestSearch {
 public:
  NearestSearch(const Question& question, QueryRunner& runner, TopK& top)
      : question_(question),
        runner_(runner),
        top_(top),
        rows_per_anchor_(question.expected_rows() / area(question.region)) {}

  void run() {
    const ScanInto scan_seeds = [this, fewer = question_](const Seeds& seeds,
                                                          const Region& window) mutable {
      fewer.seeds = seeds;
      scan(fewer, window);
    };
    if (lowest_seeds_suffice(question_, top_, rows_per_anchor_, scan_seeds)) return;
    for (int64_t radius = first_radius();; radius = next_radius(radius)) {
      scan(question_, square(radius));
      if (covers(square(radius), question_.region) || certain_radius() <= radius) return;
    }
  }

 private:
  static constexpr double kCheapRows = 1e6;
  static constexpr double kCheapSeconds = 0.02;
  static constexpr double kSecondsARange = 5e-7;  ///< of seeds, which even the smallest scan pays
  static constexpr int64_t kEverywhere = int64_t{1} << 33;

  Region square(int64_t radius) const { return square_around(question_.center, radius); }

  double rows_within(int64_t radius) const {
    return rows_per_anchor_ * area(intersection(square(radius), question_.region));
  }

  double cost_within(int64_t radius) {
    double seconds = 0;
    for (const PatternQuery& pattern_query : pattern_queries(question_, square(radius))) {
      seconds += runner_.cost(pattern_query.query);
    }
    return seconds;
  }

  void scan(const Question& question, const Region& window) {
    scan_patterns(question, window, runner_,
                  {[&](std::span<Hit> hits) { top_.offer(rows_of(hits)); }});
  }

  /// The radius that holds every anchor that could still displace one of the K.
  int64_t certain_radius() const {
    const std::optional<Row> last = top_.last();
    if (!last) return kEverywhere;

    const __int128 squared = question_.ranking().distance_squared(*last);
    auto radius = static_cast<int64_t>(std::sqrt(static_cast<double>(squared)));
    while (__int128{radius} * radius < squared) ++radius;
    return radius;
  }

  int64_t first_radius() {
    int64_t radius = 1024;
    while (radius > 0 && rows_within(radius) > 4.0 * question_.keep() + 100) radius /= 2;
    const double cheap = kCheapSeconds + kSecondsARange * question_.seeds.ranges().size();
    while (radius > 0 && cost_within(radius) > cheap) radius /= 4;
    return radius;
  }

  /// A method that works by residue class takes as long for a large square as for everything.
  int64_t next_radius(int64_t radius) {
    const int64_t doubled = std::min(std::max<int64_t>(2 * radius, 1), certain_radius());
    const bool all_is_cheap = rows_within(kEverywhere) < kCheapRows &&
                              cost_within(kEverywhere) < 2 * cost_within(doubled);
    return all_is_cheap ? kEverywhere : doubled;
  }

  const Question& question_;
  QueryRunner& runner_;
  TopK& top_;
  double rows_per_anchor_;  ///< as chance predicts, over all seeds
};

}  // namespace

void find_top(const PatternGoal& /*goal*/, const Question& question, QueryRunner& runner,
              Leaders& leaders) {
  NearestSearch(question, runner, leaders.top).run();
}

}  // namespace slimelab::host
