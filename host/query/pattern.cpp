#include "query/pattern.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/list_file.hpp"
#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

struct WeightRow {
  SourceLocation location;
  std::vector<int32_t> weights;
};

void sort_cells(Stencil& stencil) {
  std::sort(stencil.cells.begin(), stencil.cells.end(), [](const Cell& a, const Cell& b) {
    return std::pair(a.dz, a.dx) < std::pair(b.dz, b.dx);
  });
}

Stencil stencil_of(const std::vector<WeightRow>& rows, const SourceLocation& location) {
  if (rows.empty()) throw BadInputAt(location, "the pattern is empty");
  const size_t width = rows.front().weights.size();
  if (std::max(width, rows.size()) > kLargestDrawing) {
    throw BadInputAt(location, fmt::format("the pattern is {}x{}, and the limit is {}x{}", width,
                                           rows.size(), kLargestDrawing, kLargestDrawing));
  }
  Stencil stencil{static_cast<int32_t>(width), static_cast<int32_t>(rows.size()), {}, 0};
  for (int32_t dz = 0; dz < stencil.height; ++dz) {
    const std::vector<int32_t>& weights = rows[dz].weights;
    if (weights.size() != width) {
      throw BadInputAt(rows[dz].location,
                       fmt::format("the pattern is ragged: row {} has {}, but row 1 has {}", dz + 1,
                                   counted(weights.size(), "cell"), width));
    }
    for (int32_t dx = 0; dx < stencil.width; ++dx) {
      if (weights[dx] != 0) stencil.cells.push_back({dx, dz, weights[dx]});
    }
  }
  if (stencil.cells.empty()) throw BadInputAt(location, "no cell of the pattern asks for anything");
  stencil.threshold = stencil.highest_score();
  return stencil;
}

int32_t weight_of(const Line& row, size_t at, bool digits) {
  const std::string_view slime = digits ? "1" : "#";
  const std::string_view not_slime = digits ? "0" : ".";
  const std::string_view any = digits ? "2" : "?Xx";
  const char letter = row.text[at];
  if (slime.find(letter) != std::string_view::npos) return 1;
  if (not_slime.find(letter) != std::string_view::npos) return -1;
  if (any.find(letter) != std::string_view::npos) return 0;
  if (letter == ' ' || letter == '\t') {
    throw BadInputAt(row.location,
                     fmt::format("the row {} has a space or a tab in it; write '.' for not "
                                 "slime and '?' for any, and end a row with '/'",
                                 in_quotes(row.text)));
  }
  throw BadInputAt(
      row.location,
      fmt::format("cannot read the row {} from cell {} on; a pattern is WxH, or rows of "
                  "'#' (slime), '.' (not slime) and '?' (any) joined by '/'",
                  in_quotes(row.text), at + 1));
}

Stencil turned_clockwise(Stencil stencil) {
  for (Cell& cell : stencil.cells) cell = {stencil.height - 1 - cell.dz, cell.dx, cell.weight};
  std::swap(stencil.width, stencil.height);
  sort_cells(stencil);
  return stencil;
}

Stencil mirrored(Stencil stencil) {
  for (Cell& cell : stencil.cells) cell.dx = stencil.width - 1 - cell.dx;
  sort_cells(stencil);
  return stencil;
}

bool is_blank(const Line& row) {
  return split(row.text, ",").empty();
}

/// Whoever writes 0 for nothing does not mean a row of those by a blank row.
bool spells_out_zeros(const std::vector<Line>& lines) {
  return std::ranges::any_of(lines, [](const Line& line) {
    return std::ranges::count(split(line.text, ",/ \t"), "0") > 0;
  });
}

/// The columns from the first that has a number in some row to the last.
std::pair<size_t, size_t> filled_columns(const std::vector<std::vector<std::string>>& grid) {
  std::pair<size_t, size_t> filled(SIZE_MAX, 0);
  for (const auto& cells : grid) {
    for (size_t column = 0; column < cells.size(); ++column) {
      if (!cells[column].empty())
        filled = {std::min(filled.first, column), std::max(filled.second, column + 1)};
    }
  }
  return filled;
}

}  // namespace

std::vector<Line> drawing_lines(const std::string& text, const std::string& source) {
  std::vector<Line> lines = lines_of(with_commas_for_tabs(text), source);
  const bool has_semicolon_cells = text.find_first_not_of("-0123456789\";\n") == std::string::npos;
  for (auto& [location, row] : lines) {
    // In a row of numbers from a spreadsheet, ';' starts no comment but ends a cell.
    const bool is_numeric = row.find_first_not_of("-0123456789\",;") == std::string::npos;
    if (is_numeric && (row[0] != ';' || has_semicolon_cells))
      row = replaced(replaced(row, ";", ","), "\"", "");
    row = trim(row.substr(0, row.find(';')));
  }
  std::erase_if(lines, [](const Line& line) { return line.text.empty(); });
  lines.erase(lines.begin(), std::ranges::find_if_not(lines, is_blank));
  while (!lines.empty() && is_blank(lines.back())) lines.pop_back();
  return lines;
}

std::optional<Stencil> parse_block(const Line& typed) {
  const std::string text = replaced(lower(typed.text), "\u00D7", "x");
  const std::vector<std::string> sides = split(text, "x*");
  if (sides.size() != 2 || !try_number(sides[0]) || !try_number(sides[1])) return std::nullopt;
  if (std::max(*try_number(sides[0]), *try_number(sides[1])) > kLargestDrawing) {
    throw BadInputAt(typed.location,
                     fmt::format("sizes are in chunks, from 1 to {} a side; if {} is in blocks, "
                                 "that is {:g}x{:g} chunks",
                                 kLargestDrawing, in_quotes(typed.text),
                                 std::ceil(*try_number(sides[0]) / kBlocksPerChunk),
                                 std::ceil(*try_number(sides[1]) / kBlocksPerChunk)));
  }
  const int64_t width = parse_integer(typed.location, "the width", sides[0], 1, kLargestDrawing);
  const int64_t height = parse_integer(typed.location, "the height", sides[1], 1, kLargestDrawing);
  const WeightRow row{typed.location, std::vector<int32_t>(width, 1)};
  return stencil_of(std::vector(height, row), typed.location);
}

Stencil parse_pattern(const std::vector<Line>& lines, const SourceLocation& location) {
  for (const Line& line : lines) {
    const auto block = parse_block(line);
    if (block && lines.size() == 1) return *block;
    if (block)
      throw BadInputAt(line.location, "this is a list of rows; list sizes under 'patterns'");
  }
  const bool digits = !lines.empty() && lines[0].text.find_first_of("012") == 0;
  std::vector<WeightRow> rows;
  for (const Line& line : lines) {
    for (std::string& text : split(line.text, digits ? "./" : "/")) {
      const Line row{line.location, std::move(text)};
      rows.push_back({row.location, {}});
      for (size_t at = 0; at < row.text.size(); ++at) {
        rows.back().weights.push_back(weight_of(row, at, digits));
      }
    }
  }
  return stencil_of(rows, location);
}

Stencil parse_weights(const std::vector<Line>& lines, const SourceLocation& location) {
  std::vector<WeightRow> rows;
  std::vector<std::vector<std::string>> grid;
  const bool has_spacers = spells_out_zeros(lines);
  for (const Line& line : lines) {
    if (has_spacers && is_blank(line)) continue;
    for (const std::string& row : split(line.text, "/")) {
      rows.push_back({line.location, {}});
      grid.push_back(cells_of(row));
    }
  }
  const auto [first, end] = filled_columns(grid);
  for (size_t dz = 0; dz < grid.size(); ++dz) {
    for (size_t column = first; column < std::min(end, grid[dz].size()); ++column) {
      const std::string& cell = grid[dz][column];
      rows[dz].weights.push_back(
          cell.empty() ? 0
                       : static_cast<int32_t>(parse_integer(rows[dz].location, "a weight", cell,
                                                            -kLargestWeight, kLargestWeight)));
    }
  }
  return stencil_of(rows, location);
}

std::string stencil_text(const Stencil& stencil) {
  std::string size = fmt::format("{}x{}", stencil.width, stencil.height);
  const int64_t chunks = int64_t{stencil.width} * stencil.height;
  const auto cells = std::ssize(stencil.cells);
  if (stencil.highest_score() - stencil.lowest_score() != cells) return size + " weighted";
  if (stencil.highest_score() == chunks) return size;
  if (chunks > 36) return fmt::format("{} with {} slime", size, stencil.highest_score());

  std::string rows(chunks + stencil.height - 1, '?');
  for (int32_t dz = 1; dz < stencil.height; ++dz) rows[dz * (stencil.width + 1) - 1] = '/';
  for (const Cell& c : stencil.cells) {
    rows[c.dz * (stencil.width + 1) + c.dx] = c.weight > 0 ? '#' : '.';
  }
  return rows;
}

std::string stencil_key(const Stencil& stencil) {
  fmt::memory_buffer text;
  fmt::format_to(fmt::appender(text), "|{} {} {}", stencil.width, stencil.height,
                 stencil.threshold);
  for (const Cell& c : stencil.cells) {
    std::array<char, 40> cell;
    text.append(cell.data(),
                fmt::format_to(cell.data(), FMT_COMPILE(";{} {} {}"), c.dx, c.dz, c.weight));
  }
  return to_string(text);
}

bool operator==(const Stencil& a, const Stencil& b) {
  const auto same = [](const Cell& p, const Cell& q) {
    return p.dx == q.dx && p.dz == q.dz && p.weight == q.weight;
  };
  return a.width == b.width && a.height == b.height && a.threshold == b.threshold &&
         a.refinements == b.refinements &&
         std::equal(a.cells.begin(), a.cells.end(), b.cells.begin(), b.cells.end(), same);
}

std::vector<NamedStencil> orientations(const Stencil& stencil) {
  std::vector<NamedStencil> distinct;
  for (const bool mirror : {false, true}) {
    Stencil turned = mirror ? mirrored(stencil) : stencil;
    for (int degrees = 0; degrees < 360; degrees += 90, turned = turned_clockwise(turned)) {
      const auto is_same = [&](const NamedStencil& other) { return other.stencil == turned; };
      if (std::any_of(distinct.begin(), distinct.end(), is_same)) continue;
      std::string name = mirror ? "mirrored" : degrees == 0 ? "as drawn" : "";
      if (degrees != 0) name += fmt::format("{}turned {}", mirror ? " and " : "", degrees);
      distinct.push_back({name, turned});
    }
  }
  return distinct;
}

}  // namespace slimelab::host
