// From a question to its answer, by one query or by a sequence of them.
#pragma once

#include "answer/answer.hpp"
#include "engine/scan_session.hpp"
#include "query/question.hpp"

namespace slimelab::host {

/// Adds the question's rows to `answer`. If it throws, `answer` holds what was found until then.
/// With `sampled`, only the main queries are asked, and the searcher runs some of their parts.
void find_answer(const Question& question, bool sampled, ScanSession& session, Answer& answer);

/// Every hit of a pattern search inside `window`, or their count.
void scan_patterns(const Question& question, const Region& window, ScanSession& session,
                   const HitSink& sink);

void find_nearest(const Question& question, ScanSession& session, TopK& top);

void find_best_sites(const Question& question, ScanSession& session, TopK& top);

/// Every site, or position, whose score times the farm's sign reaches `threshold`.
void list_sites(const Question& question, int32_t threshold, ScanSession& session, Answer& answer);

}  // namespace slimelab::host
