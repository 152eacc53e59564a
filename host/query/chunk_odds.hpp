// What some seeds say of each chunk in view, for one who does not know which seed is the world's.
#pragma once

#include <vector>

#include "base/context.hpp"
#include "game/regions.hpp"
#include "query/seeds.hpp"

namespace slimelab::host {

/// Seeds that are equally likely.
struct WeighedSeeds {
  Seeds seeds;
  double weight = 1;  ///< of each
};

/// A seed weighs 200 times less for each chunk that it gets wrong. Takes them in their order.
std::vector<WeighedSeeds> weighed(const std::vector<Candidate>& candidates);

class ChunkOdds {
 public:
  /// Seeds times chunks. So many take about ten seconds.
  static constexpr double kMostTests = 4e9;

  /// Throws BadInput beyond that.
  ChunkOdds(std::vector<WeighedSeeds> groups, const Region& view, Rule rule,
            const Context& context);

  const std::vector<WeighedSeeds>& groups() const { return groups_; }
  uint64_t seed_count() const;
  const Region& view() const { return view_; }
  Rule rule() const { return rule_; }

  /// The same for a part of the view.
  ChunkOdds within(const Region& part) const;

  /// The share of the weight under which a chunk is slime. It is 0 or 1 only if all seeds agree.
  double at(Point chunk) const {
    return odds_[(chunk.z - view_.z0) * view_.width + (chunk.x - view_.x0)];
  }

  /// The chunks with those odds, the nearest to the view's middle first.
  std::vector<Point> with_odds(double odds) const;

  /// Up to so many chunks. Each tells most seeds apart that those before it do not.
  std::vector<Point> best_tests(size_t most) const;

 private:
  std::vector<Point> nearest_first() const;

  std::vector<WeighedSeeds> groups_;
  Region view_;
  Rule rule_;
  std::vector<double> odds_;
};

}  // namespace slimelab::host
