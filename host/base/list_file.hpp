// A list of seeds or chunks, as typed by hand or saved by a spreadsheet.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace slimelab::host {

/// The text, with commas for the tabs of each line that has only numbers between them. So a blank
/// first or last cell outlasts the trimming of its line.
std::string with_commas_for_tabs(const std::string& text);

/// The cells of a line of numbers, between commas or else between spaces. Some may be blank.
std::vector<std::string> cells_of(const std::string& line);

/// The lines that are not blank and do not start with '#' or ';'. A line goes on while it is inside
/// a quoted cell.
std::vector<Line> list_lines(const std::string& text, const std::string& source);

struct NamedRow {
  SourceLocation location;
  std::map<std::string, std::string> cells;  ///< by the header's names, in lower case
};

/// If the lines are a table whose header has all of `names`, its rows that are not empty. A title
/// may stand above the header, and commas, semicolons or tabs may separate the cells.
std::optional<std::vector<NamedRow>> named_rows(const std::vector<Line>& lines,
                                                const std::vector<std::string>& names);

}  // namespace slimelab::host
