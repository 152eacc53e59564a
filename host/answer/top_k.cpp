#include "answer/top_k.hpp"

#include <iterator>

namespace slimelab::host {

void TopK::offer(std::span<const Row> rows) {
  const std::scoped_lock lock(mutex_);
  for (const Row& row : rows) {
    Rows& rivals = rows_.try_emplace(key_of(row.seed), ranking_).first->second;
    ranking_.is_frontier ? add_to_frontier(rivals, row) : add_to_best(rivals, row);
  }
}

void TopK::add_to_best(Rows& rows, const Row& row) const {
  if (rows.size() == keep_ && !ranking_(row, *rows.rbegin())) return;
  rows.insert(row);
  if (rows.size() > keep_) rows.erase(std::prev(rows.end()));
}

void TopK::add_to_frontier(Rows& rows, const Row& row) const {
  auto farther = rows.upper_bound(row);
  if (farther != rows.begin() && !ranking_.outscores(row, *std::prev(farther))) return;
  while (farther != rows.end() && !ranking_.outscores(*farther, row)) farther = rows.erase(farther);
  rows.insert(farther, row);
}

std::optional<Row> TopK::first() const {
  const std::scoped_lock lock(mutex_);
  return rows_.empty() ? std::nullopt : std::optional(*rows_.begin()->second.begin());
}

std::optional<Row> TopK::last(int64_t seed) const {
  const std::scoped_lock lock(mutex_);
  const auto found = rows_.find(key_of(seed));
  if (found == rows_.end() || found->second.size() < keep_) return std::nullopt;
  return *found->second.rbegin();
}

std::vector<Row> TopK::last_of_each_seed() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Row> lasts;
  for (const auto& [seed, rows] : rows_) {
    if (rows.size() == keep_) lasts.push_back(*rows.rbegin());
  }
  return lasts;
}

std::optional<Row> TopK::best_within(__int128 distance_squared) const {
  std::optional<Row> best;
  for (const Row& row : rows()) {
    if (ranking_.distance_squared(row) <= distance_squared) best = row;
  }
  return best;
}

std::vector<Row> TopK::rows() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Row> all;
  for (const auto& [seed, rows] : rows_) all.insert(all.end(), rows.begin(), rows.end());
  return all;
}

}  // namespace slimelab::host
