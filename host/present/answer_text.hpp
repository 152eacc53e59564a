// An answer as a player reads it: the table of its rows, and the sentences around that.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "experiment/experiment.hpp"
#include "present/row_writer.hpp"
#include "schedule/coverage.hpp"

namespace slimelab::host {

/// Each row with its distance, a teleport command and a link to a map.
void print_hit_table(std::ostream& out, const Question& question, RowList rows, bool is_exported,
                     const Context& context);

int64_t blocks_from_center(const Question& question, const Row& row);

/// "/tp @s 16 -58 -32", at the height that its exports have. Only a farm or an exported row has
/// one: for any other, the player keeps their own.
std::string teleport_text(const Question& question, const Row& row, bool is_exported);

/// What ends a table that is cut short.
std::string more_rows_line(uint64_t rows, const Context& context);

/// "Case 2 of 3: 5x5; seed 1; the whole world"
std::string case_heading(const std::string& name, const std::string& title, size_t index,
                         size_t cases);

/// What a farm scores at the very block that the user named as the centre, or nothing.
std::optional<std::string> score_at_center(const Question& question);

/// After a search of all seeds whose version is known: the worlds in which to build the best site.
std::optional<std::string> sisters_line(const Question& question, const Row& best,
                                        const Context& context);

/// "Minecraft Java Edition"
std::string editions_text(const Experiment& experiment);

/// What the answers do not cover.
std::vector<std::string> footnotes(const Experiment& experiment);

/// What chance's prediction assumes, if the experiment counts by keys.
std::vector<std::string> remarks_on_chance(const Experiment& experiment);

/// "12.5%", "0.0031%"
std::string share_text(double share);

/// The number of rows, and what they leave open.
std::string answer_line(const Question& question, uint64_t count, const Coverage& coverage);

}  // namespace slimelab::host
