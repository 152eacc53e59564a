// The final answer to a question: sorted rows of any number, or only counts.
#pragma once

#include <array>
#include <mutex>
#include <string>

#include "answer/sorted_rows.hpp"
#include "answer/survey_book.hpp"
#include "query/question.hpp"

namespace slimelab::host {

/// The same for the same rows in any order (see docs/formats.md).
class Digest {
 public:
  void add(const Row& row);
  void add(const Digest& other);
  std::string text() const;

 private:
  std::array<uint64_t, 2> sums_{};
};

/// Any number of threads may add to it at once, and read it at once.
class Answer {
 public:
  /// For any rows.
  explicit Answer(Ranking ranking, Facilities facilities = {})
      : facilities_(facilities), is_frontier_(ranking.is_frontier), rows_(facilities, ranking) {}

  /// For true rows of the question, which it may keep in less room.
  explicit Answer(const Question& question, Facilities facilities = {});

  const Facilities& facilities() const { return facilities_; }

  void add(const Row& row) { add({&row, 1}); }
  void add(std::span<const Row> rows);
  void add_count(uint64_t number);
  void add_counts(const CountsByKey& counts);

  SurveyBook& surveys() { return surveys_; }
  const SurveyBook& surveys() const { return surveys_; }

  /// Call it before all that follows here.
  void finish();

  uint64_t count() const { return count_; }
  std::string digest() const { return digest_.text(); }
  const SortedRows& rows() const { return rows_; }
  const CountsByKey& counts() const { return counts_; }
  std::vector<Row> first(size_t most) const;

  /// The row to show or to compare, if there is one: the first, or the last of a frontier.
  std::optional<Row> best() const;

 private:
  Facilities facilities_;
  bool is_frontier_;
  SortedRows rows_;
  std::mutex mutex_;
  uint64_t count_ = 0;
  CountsByKey counts_;
  Digest digest_;
  SurveyBook surveys_;
};

}  // namespace slimelab::host
