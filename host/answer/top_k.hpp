#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "query/row.hpp"

namespace slimelab::host {

/// The K rows that rank highest among those offered: in all, or for each seed, as the ranking has
/// it. Of a frontier it keeps all rows. Any number of threads may use it at once.
class TopK {
 public:
  TopK(Ranking ranking, uint64_t keep) : ranking_(ranking), keep_(keep) {}

  void offer(std::span<const Row> rows);

  std::optional<Row> first() const;

  /// The K-th row, once there are so many. The seed matters only if each has its own.
  std::optional<Row> last(int64_t seed = 0) const;

  /// The same for each seed that has one, in their order.
  std::vector<Row> last_of_each_seed() const;

  /// The best row of a frontier up to that squared distance from the centre.
  std::optional<Row> best_within(__int128 distance_squared) const;

  std::vector<Row> rows() const;

 private:
  using Rows = std::set<Row, Ranking>;

  int64_t key_of(int64_t seed) const { return ranking_.per_seed ? seed : 0; }
  void add_to_best(Rows& rows, const Row& row) const;
  void add_to_frontier(Rows& rows, const Row& row) const;

  Ranking ranking_;
  uint64_t keep_;
  mutable std::mutex mutex_;
  std::map<int64_t, Rows> rows_;  ///< by key_of(); none is empty
};

}  // namespace slimelab::host
