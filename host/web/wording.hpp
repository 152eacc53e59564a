// Questions and answers in the page's words: in blocks, and without the names of masks.
#pragma once

#include <string>

#include "query/question.hpp"
#include "schedule/coverage.hpp"

namespace slimelab::host::web {

/// "the best 10 sites by the blocks of 4 floors; seed 5; X -160 to 175 and Z -160 to 175"
std::string title_for(const Question& question);

/// The number of rows, and what they leave open.
std::string summary_for(const Question& question, uint64_t count, const Coverage& coverage);

/// "slime in 37% of the seeds". It says "all" or "none" only if that is so.
std::string odds_text(double odds);

}  // namespace slimelab::host::web
