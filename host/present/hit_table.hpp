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

/// "3 hits", or for none, how many chance would predict.
std::string count_text(const Question& question, uint64_t count);

/// What ends a table that is cut short.
std::string more_rows_line(uint64_t rows, const Context& context);

}  // namespace slimelab::host
