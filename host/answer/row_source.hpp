// Lists of rows that need not fit in memory.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "answer/answer.hpp"
#include "base/context.hpp"

namespace slimelab::host {

/// Gives rows in order, and then nothing.
using RowSource = std::function<std::optional<Row>()>;

/// Reading a long list throws Interrupted if the context asks for that. It may be a temporary.
RowSource rows_of(const Answer& answer, const Context& context);

RowSource rows_of(std::vector<Row> rows);

/// The first `most` of the rows.
RowSource limited(RowSource rows, uint64_t most);

}  // namespace slimelab::host
