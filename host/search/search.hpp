// From a question to its answer, by one query or by a sequence of them. Each goal has a file.
#pragma once

#include "answer/answer.hpp"
#include "answer/top_k.hpp"
#include "query/question.hpp"
#include "search/query_runner.hpp"

namespace slimelab::host {

/// Adds the question's rows to `answer`. If a scan ends early, that holds what was found until
/// then. A search for the best or nearest may start from some true rows that are `known`.
void find_answer(const Question& question, QueryRunner& runner, Answer& answer,
                 std::span<const Row> known = {});

/// What a search for the best or nearest K has so far. It may start with some true rows.
struct Leaders {
  TopK top;
  SurveyBook& surveys;
};

/// The same for a question with a keep(), whose rows stay with the `leaders`.
void find_leaders(const Question& question, QueryRunner& runner, Leaders& leaders);

/// The first query of find_answer(), if its threshold is lower than that of the main queries.
std::optional<Query> opening_query(const Question& question);

/// Whether some hits with high scores make an answer of sorts: so it is for the best farms or
/// groups.
bool takes_best_effort(const Question& question);

/// The query that a best-effort scanner gets for such a question, unless nothing can reach its
/// limit.
std::optional<Query> best_effort_query(const Question& question);

/// Asks only the main queries and keeps all their rows, for a runner that samples their parts.
void list_all(const Question& question, QueryRunner& runner, Answer& answer);

}  // namespace slimelab::host
