#include "search/search.hpp"

#include "search/goals.hpp"

namespace slimelab::host {

void find_answer(const Question& question, QueryRunner& runner, Answer& answer) {
  if (question.keep() == 0) return list_all(question, runner, answer);
  TopK top(question.ranking(), question.keep());
  try {
    if (runner.is_best_effort()) {
      find_best_effort(question, runner, top);
    } else {
      std::visit([&](const auto& goal) { find_top(goal, question, runner, top); }, question.goal);
    }
  } catch (const std::exception&) {
    answer.add(top.rows());
    throw;
  }
  answer.add(top.rows());
}

void list_all(const Question& question, QueryRunner& runner, Answer& answer) {
  std::visit([&](const auto& goal) { list_rows(goal, question, runner, answer); }, question.goal);
}

}  // namespace slimelab::host
