// The final answer to a question: sorted rows of any number, or only a count.
#pragma once

#include <array>
#include <set>
#include <string>

#include "answer/sorter.hpp"
#include "query/row.hpp"

namespace slimelab::host {

/// The same for the same rows in any order (see docs/formats.md).
class Digest {
 public:
  void add(const Row& row);
  std::string text() const;

 private:
  std::array<uint64_t, 2> sums_{};
};

class Answer {
 public:
  explicit Answer(Ranking ranking) : rows_(ranking) {}

  void add(const Row& row);
  void add_count(uint64_t number) { count_ += number; }

  /// Call once, before the rows are read.
  void finish() { rows_.finish(); }

  uint64_t count() const { return count_; }

  std::string digest() const { return digest_.text(); }

  auto read() const { return rows_.read(); }
  std::vector<Row> first(size_t most) const;

 private:
  Sorter<Row, Ranking> rows_;
  uint64_t count_ = 0;
  Digest digest_;
};

/// The K rows that rank highest among those offered.
class TopK {
 public:
  TopK(Ranking ranking, uint64_t keep) : rows_(ranking), keep_(keep) {}

  bool is_full() const { return rows_.size() == keep_; }
  const Row& last() const { return *rows_.rbegin(); }

  bool would_take(const Row& row) const {
    return (!is_full() || rows_.key_comp()(row, last())) && !rows_.contains(row);
  }

  void offer(const Row& row) {
    if (!would_take(row)) return;
    if (is_full()) rows_.erase(std::prev(rows_.end()));
    rows_.insert(row);
  }

  void add_to(Answer& answer) const {
    for (const Row& row : rows_) answer.add(row);
  }

 private:
  std::set<Row, Ranking> rows_;
  uint64_t keep_;
};

}  // namespace slimelab::host
