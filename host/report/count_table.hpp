// Counts by seed, stencil or score, for people to read.
#pragma once

#include "draw/table.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// "14,062", "3.21", "4.2e-5"
std::string expected_text(double expected);

/// With more than `most` rows, it ends with one that says so.
Table count_table(const Question& question, const std::vector<Count>& counts, size_t most);

}  // namespace slimelab::host
