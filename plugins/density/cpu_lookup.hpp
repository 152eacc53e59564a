// Sums a TableBound over the bitmap.
#pragma once

#include <cstdint>

#include "density/cpu_passed.hpp"
#include "density/cpu_tables.hpp"

namespace slimelab::density {

/// Whether this CPU looks up bytes in vectors. The functions below need one that does.
bool sums_by_tables();

/// Turns the first `columns` of each row of words into two rows of blocks.
void split_rows(const TableBound& bound, const uint32_t* words, uint32_t rows, uint32_t columns,
                BlockRow* blocks);

/// The blocks among the first `columns` of two rows that pass. It reads the
/// rows that the window reaches, and a few bytes of the next.
Passed sum_tables(const TableBound& bound, const BlockRow* rows, uint32_t columns);

}  // namespace slimelab::density
