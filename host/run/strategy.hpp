// From a question to its answer, by one query or by a sequence of them.
#pragma once

#include "query/question.hpp"
#include "run/answer.hpp"
#include "run/searcher.hpp"

namespace slimelab {

/// Adds the question's rows to `answer`. If it throws, `answer` holds what was found until then.
/// With `sampled`, only the main queries are asked, and the searcher runs some of their parts.
void find_answer(const Question& question, bool sampled, Searcher& searcher, Answer& answer);

/// Every hit of a pattern search inside `window`, or their count.
void scan_patterns(const Question& question, const Region& window, Searcher& searcher,
                   const Collector& collector);

void find_nearest(const Question& question, Searcher& searcher, Leaders& leaders);

void find_best_sites(const Question& question, Searcher& searcher, Leaders& leaders);

/// Every site, or position, whose score times the farm's sign reaches `threshold`.
void list_sites(const Question& question, int32_t threshold, Searcher& searcher, Answer& answer);

}  // namespace slimelab
