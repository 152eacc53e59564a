#include "benchmark/answer_comparison.hpp"

#include <fmt/format.h>

#include "answer/top_k.hpp"
#include "base/numbers.hpp"
#include "os/facilities.hpp"

namespace slimelab::host {
namespace {

void mark_wrong(ScannerResult& result, const std::string& how) {
  result.message += (result.status == Status::kWrong ? "; " : "") + how;
  result.status = Status::kWrong;
}

bool has_whole_answer(const ScannerResult& result) {
  return result.status == Status::kOk && std::ranges::any_of(result.samples, [](const Sample& one) {
           return one.coverage.is_complete();
         });
}

/// An expected hit with no seed matches that place in any seed.
Difference difference_from(const std::vector<ExpectedHit>& expected, const RowSource& rows,
                           int64_t first_seed) {
  using Key = std::tuple<std::optional<int64_t>, int64_t, int64_t>;
  std::map<Key, bool> seen;
  for (const auto& [seed, at] : expected) seen[{seed, at.x, at.z}] = false;
  Difference found;
  while (const auto row = rows()) {
    auto match = seen.find({row->seed, row->x, row->z});
    if (match == seen.end()) match = seen.find({std::nullopt, row->x, row->z});
    if (match == seen.end()) {
      found.add_extra(*row);
    } else {
      match->second = true;
    }
  }
  for (const auto& [key, is_seen] : seen) {
    const auto& [seed, x, z] = key;
    if (is_seen) continue;
    found.add_missing(
        {seed.value_or(first_seed), static_cast<int32_t>(x), static_cast<int32_t>(z)});
  }
  return found;
}

}  // namespace

void AnswerComparison::add(const std::shared_ptr<const Answer>& answer) {
  const std::pair key(answer->count(), answer->digest());
  answers_.try_emplace(key, answer);
}

/// Every row has been checked by the host, so a row that any scanner found belongs to the answer,
/// as far as the K that are wanted.
std::shared_ptr<const Answer> AnswerComparison::union_of_answers() const {
  const Question& question = case_.question;
  Answer all(question.ranking(), machine_facilities());
  for (const auto& [key, answer] : answers_) {
    for (const RowSource rows = rows_of(*answer, context_); const auto row = rows();) all.add(*row);
  }
  all.finish();
  auto right = std::make_shared<Answer>(question.ranking(), machine_facilities());
  TopK top(question.ranking(), question.keep());
  std::optional<Row> previous;
  for (const RowSource rows = rows_of(all, context_); const auto row = rows();) {
    if (std::exchange(previous, row) == row) continue;
    question.keep() == 0 ? right->add(*row) : top.offer({&*row, 1});
  }
  right->add(top.rows());
  right->finish();
  return right;
}

/// A count cannot be checked, so it takes `expect` or a majority to say which is right.
std::shared_ptr<const Answer> AnswerComparison::commonest_count(
    const std::vector<ScannerResult>& results) const {
  const auto voters = std::ranges::count_if(results, has_whole_answer);
  for (const auto& [key, answer] : answers_) {
    const uint64_t count = key.first;
    const std::string& digest = key.second;
    const auto votes = std::ranges::count_if(results, [&](const ScannerResult& r) {
      return has_whole_answer(r) && std::ranges::all_of(r.samples, [&](const Sample& sample) {
               return !sample.coverage.is_complete() ||
                      (sample.count == count && sample.hits_digest == digest);
             });
    });
    const bool expect_decides = case_.expect.count && case_.question.count_by == CountBy::kNothing;
    if (expect_decides ? case_.expect.count == count : 2 * votes > voters) return answer;
  }
  return nullptr;
}

void AnswerComparison::hold_against_expectation(const Answer& answer, ScannerResult& result) const {
  const Expectation& expect = case_.expect;
  const bool lists = expect.hits && !case_.question.count_only();
  const auto count = expect.hits && !lists ? expect.hits->size() : expect.count;
  if (count && *count != answer.count()) {
    mark_wrong(result, fmt::format("found {}, but {} were expected", counted(answer.count(), "hit"),
                                   grouped(*count)));
  }
  if (!lists) return;
  const Difference found =
      difference_from(*expect.hits, rows_of(answer, context_), case_.question.seeds[0]);
  if (found.empty()) return;
  result.difference = found;
  mark_wrong(result, "differs from the expected hits (" + difference_text(found) + ")");
}

std::shared_ptr<const Answer> AnswerComparison::judge(std::vector<ScannerResult>& results) const {
  const bool counts = case_.question.count_only();
  if (answers_.empty() || std::ranges::none_of(results, has_whole_answer)) return nullptr;
  auto right = answers_.size() == 1 ? answers_.begin()->second
               : counts             ? commonest_count(results)
                                    : union_of_answers();

  for (ScannerResult& result : results) {
    if (result.status != Status::kOk && result.status != Status::kWrong) continue;
    const auto odd = std::ranges::find_if(result.samples, [&](auto& sample) {
      return sample.coverage.is_complete() &&
             (!right || sample.count != right->count() || sample.hits_digest != right->digest());
    });
    if (odd == result.samples.end()) {
      if (has_whole_answer(result)) hold_against_expectation(*right, result);
      continue;
    }
    std::string how = fmt::format("counted {} hits", odd->count);
    if (right && right->count() == odd->count) how += ", but under other keys";
    if (!counts) {
      const Answer& given = *answers_.at({odd->count, odd->hits_digest});
      Difference found =
          difference(rows_of(*right, context_), rows_of(given, context_), case_.question.ranking());
      if (!result.difference.empty()) {  // the hits that were rejected are the extra ones
        found.extra = result.difference.extra;
        found.extra_count = result.difference.extra_count;
      }
      result.difference = found;
      how = difference_text(found);
    }
    mark_wrong(result,
               fmt::format("disagrees in round {} ({})", odd - result.samples.begin() + 1, how));
  }
  return right;
}

}  // namespace slimelab::host
