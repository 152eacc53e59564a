#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "query/row.hpp"

namespace slimelab::host {

/// The K rows that rank highest among those offered. Any number of threads may use it at once.
class TopK {
 public:
  TopK(Ranking ranking, uint64_t keep) : rows_(ranking), keep_(keep) {}

  std::optional<Row> first() const {
    const std::scoped_lock lock(mutex_);
    return rows_.empty() ? std::nullopt : std::optional(*rows_.begin());
  }

  /// The K-th row, once there are so many.
  std::optional<Row> last() const {
    const std::scoped_lock lock(mutex_);
    return rows_.size() == keep_ ? std::optional(*rows_.rbegin()) : std::nullopt;
  }

  void offer(std::span<const Row> rows) {
    const std::scoped_lock lock(mutex_);
    for (const Row& row : rows) {
      if (rows_.size() == keep_ && !rows_.key_comp()(row, *rows_.rbegin())) continue;
      rows_.insert(row);
      if (rows_.size() > keep_) rows_.erase(std::prev(rows_.end()));
    }
  }

  std::vector<Row> rows() const {
    const std::scoped_lock lock(mutex_);
    return {rows_.begin(), rows_.end()};
  }

 private:
  mutable std::mutex mutex_;
  std::set<Row, Ranking> rows_;
  uint64_t keep_;
};

}  // namespace slimelab::host
