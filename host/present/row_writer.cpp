#include "present/row_writer.hpp"

#include <cstring>
#include <ostream>

#include <fmt/compile.h>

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

/// Columns that many rows in a row share.
struct Spelt {
  std::array<char, 48> letters{};
  size_t size = 0;

  void spell(auto format, int64_t first, int64_t second) {
    size = fmt::format_to(letters.data(), format, first, second) - letters.data();
  }

  /// Copies all letters, which is quicker than just enough, and returns the end of those that
  /// count.
  char* copy_to(char* at) const {
    std::memcpy(at, letters.data(), letters.size());
    return at + size;
  }
};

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

std::string hits_header(const Experiment& experiment) {
  if (!experiment.is_for_shapes())
    return "seed,x,z,score,block_x,block_z,case,stencil,stencil_name";
  return fmt::format("{}{}", kShapesHeader, experiment.cases.size() > 1 ? ",case" : "");
}

std::string csv_cell(const std::string& text) {
  std::string cell = trim(one_line(text));
  if (cell.find_first_of("=+-@") == 0) cell = '\'' + cell;
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + replaced(cell, "\"", "\"\"") + '"';
}

RowFormat csv_format(size_t case_number, const Question& question) {
  std::vector<std::string> endings;  // by stencil
  for (const std::string& name : question.stencil_names())
    endings.push_back(fmt::format(",{},{},{}\n", case_number, endings.size(), csv_cell(name)));

  const size_t longest_ending = std::ranges::max(endings, {}, &std::string::size).size();

  return [endings, longest_ending](std::span<const Row> rows, fmt::memory_buffer& text) {
    constexpr size_t kMostInNumbers = 128;
    const size_t start = text.size();
    text.resize(start + rows.size() * (kMostInNumbers + longest_ending));
    char* at = text.data() + start;
    Spelt seed_and_x;
    Spelt score_and_block_x;
    const Row* previous = nullptr;
    for (const Row& row : rows) {
      if (previous == nullptr || row.seed != previous->seed || row.block_x() != previous->block_x())
        seed_and_x.spell(FMT_COMPILE("{},{},"), row.seed, row.x);
      if (previous == nullptr || row.score != previous->score ||
          row.block_x() != previous->block_x())
        score_and_block_x.spell(FMT_COMPILE(",{},{},"), row.score, row.block_x());
      previous = &row;
      at = fmt::format_to(seed_and_x.copy_to(at), FMT_COMPILE("{}"), row.z);
      at = fmt::format_to(score_and_block_x.copy_to(at), FMT_COMPILE("{}"), row.block_z());
      at = std::ranges::copy(endings.at(row.stencil), at).out;
    }
    text.resize(at - text.data());
  };
}

RowFormat csv_format(const Experiment& experiment, size_t index) {
  if (!experiment.is_for_shapes()) return csv_format(index + 1, experiment.cases[index].question);
  const std::string ending = experiment.cases.size() > 1 ? fmt::format(",{}", index + 1) : "";
  return [ending](std::span<const Row> rows, fmt::memory_buffer& text) {
    for (const Row& row : rows)
      fmt::format_to(fmt::appender(text), "{},{},{},{},{},{}{}\n", row.seed, row.x, row.z,
                     row.score, row.width(), row.height(), ending);
  };
}

}  // namespace slimelab::host
