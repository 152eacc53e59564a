// What some seeds say of each chunk in view, for one who does not know which seed is the world's.
#pragma once

#include <vector>

#include "base/context.hpp"
#include "query/regions.hpp"

namespace slimelab::host {

class ChunkOdds {
 public:
  /// Seeds times chunks. So many take about ten seconds.
  static constexpr double kMostTests = 4e9;

  /// Throws BadInput beyond that.
  ChunkOdds(const Seeds& seeds, const Region& view, Rule rule, const Context& context);

  const Seeds& seeds() const { return seeds_; }
  const Region& view() const { return view_; }

  /// The share of the seeds in which a chunk is slime.
  double at(Point chunk) const { return 1.0 * counts_[index_of(chunk)] / seeds_.size(); }

  /// The chunks with those odds, the nearest to the view's middle first.
  std::vector<Point> with_odds(double odds) const;

  /// Up to so many chunks. Each tells most seeds apart that those before it do not.
  std::vector<Point> best_tests(size_t most) const;

 private:
  size_t index_of(Point chunk) const {
    return (chunk.z - view_.z0) * view_.width + (chunk.x - view_.x0);
  }
  std::vector<Point> nearest_first() const;

  Seeds seeds_;
  Region view_;
  Rule rule_;
  std::vector<uint32_t> counts_;
};

}  // namespace slimelab::host
