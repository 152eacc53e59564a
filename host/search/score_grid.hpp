#pragma once

#include <span>

#include "answer/facilities.hpp"
#include "base/context.hpp"
#include "query/question.hpp"

namespace slimelab::host {

/// Writes the score of each anchor of a question's region, row by row. It has one seed, and one
/// stencil or a mask. The host works them out by itself.
void write_scores(const Question& question, std::span<int32_t> scores, Facilities facilities,
                  const Context& context);

}  // namespace slimelab::host
