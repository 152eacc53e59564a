#include "present/row_writer.hpp"

#include <ostream>

namespace slimelab::host {
namespace {

void write_text(std::ostream& out, fmt::memory_buffer& text) {
  out.write(text.data(), static_cast<std::streamsize>(text.size()));
  text.clear();
}

/// Writes slices until it is past the rows that are left out at the start, and to the end if rows
/// are left out there. Returns the next slice.
size_t write_cut_slices(std::ostream& out, const RowList& list, const RowFormat& format) {
  const SortedRows& sorted = list.answer.rows();
  const uint64_t until = list.end < list.answer.count() ? list.end : list.first;
  fmt::memory_buffer text;
  size_t index = 0;
  for (uint64_t start = 0; start < until && index < sorted.slices(); ++index) {
    const std::vector<Row> rows = sorted.slice(index);
    const auto at = [&](uint64_t row) {
      return rows.begin() + (std::clamp(row, start, start + rows.size()) - start);
    };
    format({at(list.first), at(list.end)}, text);
    write_text(out, text);
    start += rows.size();
  }
  return list.end < list.answer.count() ? sorted.slices() : index;
}

}  // namespace

// While this thread writes one set of slices, the others make the text of the next.
void write_rows(std::ostream& out, const RowList& rows, const RowFormat& format,
                const Context& context) {
  const SortedRows& sorted = rows.answer.rows();
  size_t next = write_cut_slices(out, rows, format);
  std::vector<fmt::memory_buffer> made, making;
  const auto tasks = rows.answer.facilities().tasks(sorted.slices() - next > 1 ? rows.threads : 1);
  const size_t at_once = std::min<size_t>(2 * size_t{tasks->threads()}, sorted.slices() - next);
  made.resize(at_once);
  making.resize(at_once);
  while (out && next < sorted.slices()) {
    for (fmt::memory_buffer& text : making) {
      if (next < sorted.slices())
        tasks->add([&, index = next++] { format(sorted.slice(index), text); });
    }
    for (fmt::memory_buffer& text : made) write_text(out, text);
    tasks->wait();
    made.swap(making);
    if (next < sorted.slices()) check_interrupt(context);
  }
  for (fmt::memory_buffer& text : made) write_text(out, text);
}

}  // namespace slimelab::host
