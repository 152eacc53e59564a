// Long lists of rows as text, on several cores.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <iosfwd>
#include <span>

#include "answer/answer.hpp"
#include "base/context.hpp"

namespace slimelab::host {

/// Appends the text of some rows.
using RowFormat = std::function<void(std::span<const Row>, fmt::memory_buffer&)>;

/// The rows of an answer that are to be written.
struct RowList {
  const Answer& answer;
  uint32_t threads = 0;  ///< 0 for all cores
  uint64_t first = 0, end = UINT64_MAX;
};

/// Writes them in order, until `out` fails. `format` is called on several threads at once.
void write_rows(std::ostream& out, const RowList& rows, const RowFormat& format,
                const Context& context);

}  // namespace slimelab::host
