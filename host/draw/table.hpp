// Rows of text under headings, in each form that a command can print.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace slimelab::host {

struct Column {
  std::string heading;
  bool is_number = false;  ///< aligned to the right

  Column(const char* text) : heading(text) {}
  Column(std::string text, bool has_numbers) : heading(std::move(text)), is_number(has_numbers) {}
};

inline Column numbers(std::string heading) {
  return {std::move(heading), true};
}

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows{};

  /// Removes each column that is empty in every row.
  void drop_empty_columns();

  void print(std::ostream& out) const;
  void print_markdown(std::ostream& out) const;

  /// Under a heading and above an empty line, as "table" or as "markdown".
  void print_section(std::ostream& out, const std::string& heading,
                     const std::string& format) const;

  /// For a table too long to hold: the widths that fit the present rows, and one line in them.
  std::vector<size_t> widths() const;
  std::string line_of(const std::vector<std::string>& cells,
                      const std::vector<size_t>& widths) const;
};

/// Text that stays text, on one line, in Markdown.
std::string markdown_text(const std::string& text);

}  // namespace slimelab::host
