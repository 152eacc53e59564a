// An answer as a player reads it.
#pragma once

#include <iosfwd>

#include "query/site_survey.hpp"
#include "record/row_writer.hpp"

namespace slimelab::host {

/// Each row with its distance, a teleport command and a link to a map.
void print_hit_table(std::ostream& out, const Question& question, RowList rows,
                     const Context& context);

/// "3 hits", or for none, how many chance would predict.
std::string count_text(const Question& question, uint64_t count);

/// "1.2%, river": the share of the score, and the biome that takes most.
std::string biome_cost_text(const Survey& survey);

}  // namespace slimelab::host
