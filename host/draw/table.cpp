#include "draw/table.hpp"

#include <algorithm>
#include <ostream>

#include "base/lists.hpp"
#include "base/unicode.hpp"

namespace slimelab::host {
namespace {

size_t characters_in(const std::string& text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

std::string markdown_text(const std::string& text) {
  std::string cell;
  for (const char c : one_line(text)) {
    if (std::string_view("\\`*_[]<>|&~").find(c) != std::string_view::npos) cell += '\\';
    cell += c;
  }
  return cell;
}

void Table::drop_empty_columns() {
  for (size_t i = columns.size(); i-- > 0;) {
    if (std::ranges::any_of(rows, [i](auto& row) { return !row[i].empty(); })) continue;
    columns.erase(columns.begin() + i);
    for (auto& row : rows) row.erase(row.begin() + i);
  }
}

std::vector<size_t> Table::widths() const {
  std::vector<size_t> widest;
  for (size_t i = 0; i < columns.size(); ++i) {
    widest.push_back(characters_in(columns[i].heading));
    for (const auto& row : rows) widest[i] = std::max(widest[i], characters_in(row[i]));
  }
  return widest;
}

std::string Table::line_of(const std::vector<std::string>& cells,
                           const std::vector<size_t>& widths) const {
  std::string line;
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::string gap(widths[i] - std::min(widths[i], characters_in(cells[i])), ' ');
    line += (columns[i].is_number ? gap + cells[i] : cells[i] + gap) + "  ";
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return one_line(line) + '\n';
}

void Table::print(std::ostream& out) const {
  const std::vector<size_t> widest = widths();
  out << line_of(mapped(columns, &Column::heading), widest);
  for (const auto& row : rows) out << line_of(row, widest);
}

void Table::print_markdown(std::ostream& out) const {
  for (const Column& column : columns) out << "| " << markdown_text(column.heading) << ' ';
  out << "|\n";
  for (const Column& column : columns) out << (column.is_number ? "|--:" : "|---");
  out << "|\n";
  for (const auto& row : rows) {
    for (const std::string& cell : row) out << "| " << markdown_text(cell) << ' ';
    out << "|\n";
  }
}

void Table::print_section(std::ostream& out, const std::string& heading,
                          const std::string& format) const {
  if (format == "markdown") {
    out << "### " << markdown_text(heading) << "\n\n";
    print_markdown(out);
  } else {
    out << one_line(heading) << "\n\n";
    print(out);
  }
  out << '\n';
}

}  // namespace slimelab::host
