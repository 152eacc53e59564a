// An answer as a player reads it.
#pragma once

#include <iosfwd>

#include "answer/row_source.hpp"
#include "query/question.hpp"

namespace slimelab::host {

/// The first `most` rows, each with its distance, a teleport command and a link to a map.
void print_hit_table(std::ostream& out, const Question& question, const Answer& answer,
                     uint64_t most, const Context& context);

/// "3 hits", or for none, how many chance would predict.
std::string count_text(const Question& question, uint64_t count);

std::string chunkbase_link(const Row& row);

}  // namespace slimelab::host
