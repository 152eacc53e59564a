// The web page, as `map` writes it.
#pragma once

#include <string>

#include "experiment/readers.hpp"
#include "experiment/value.hpp"
#include "query/question.hpp"

namespace slimelab::host {

/// A copy that opens at the question's centre, in its world. `flags` are those that it was read
/// from.
std::string web_page_at(const Question& question, const Value& flags, const Game& game);

}  // namespace slimelab::host
