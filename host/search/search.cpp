#include "search/search.hpp"

#include "search/goals.hpp"

namespace slimelab::host {

void find_answer(const Question& question, QueryRunner& runner, Answer& answer,
                 std::span<const Row> known) {
  if (question.keep() == 0) return list_all(question, runner, answer);
  Leaders leaders{{question.ranking(), question.keep()}, answer.surveys()};
  leaders.top.offer(known);
  try {
    find_leaders(question, runner, leaders);
  } catch (const std::exception&) {
    answer.add(leaders.top.rows());
    throw;
  }
  answer.add(leaders.top.rows());
}

void find_leaders(const Question& question, QueryRunner& runner, Leaders& leaders) {
  if (question.why_moot()) return;
  if (question.is_frontier()) return find_frontier(question, runner, leaders);
  if (question.per_seed)
    return std::visit([&](const auto& goal) { find_per_seed(goal, question, runner, leaders); },
                      question.goal);
  if (runner.is_best_effort()) find_best_effort(question, runner, leaders);
  if (!runner.is_best_effort() || runner.turn_exact())
    std::visit([&](const auto& goal) { find_top(goal, question, runner, leaders); }, question.goal);
}

void list_all(const Question& question, QueryRunner& runner, Answer& answer) {
  if (question.why_moot()) return;
  std::visit([&](const auto& goal) { list_rows(goal, question, runner, answer); }, question.goal);
}

}  // namespace slimelab::host
