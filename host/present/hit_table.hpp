// An answer as a player reads it.
#pragma once

#include <iosfwd>

#include "present/row_writer.hpp"
#include "query/site_survey.hpp"

namespace slimelab::host {

/// Each row with its distance, a teleport command and a link to a map.
void print_hit_table(std::ostream& out, const Question& question, RowList rows, bool is_exported,
                     const Context& context);

int64_t blocks_from_center(const Question& question, const Row& row);

/// "/tp @s 16 -58 -32", at the height that its exports have. Only a farm or an exported row has
/// one: for any other, the player keeps their own.
std::string teleport_text(const Question& question, const Row& row, bool is_exported);

/// "9,120 slime blocks", "score 36,000, from y -37"
std::string score_text(const FarmGoal& farm, const Row& row);

/// "3 hits", or for none, how many chance would predict.
std::string count_text(const Question& question, uint64_t count);

/// "1.2%, river": the share of the score, and the biome that takes most.
std::string biome_cost_text(const Survey& survey);

}  // namespace slimelab::host
