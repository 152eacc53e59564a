#include "query/pattern.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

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

/// The numbers on a line of a chunk list that has no header.
std::vector<std::string> chunk_fields(const Line& line) {
  std::string bare = replaced(line.text.substr(0, line.text.find('#')), "\"", "");
  // Brackets may stand around the pair. Around one number they could mean a minus, so they stay.
  const size_t close = bare.find_first_of(")]");
  if (bare.find_first_of("([") == 0 && close != std::string::npos &&
      bare.find_first_of(", \t") < close) {
    bare = bare.substr(1, close - 1) + bare.substr(close + 1);
  }
  // A spreadsheet may separate fields by ';', which otherwise starts a comment.
  const std::vector<std::string> fields = split(bare.substr(0, bare.find(';')), ", \t");
  return fields.size() == 1 ? split(bare, "; \t") : fields;
}

/// The same for a row under a header, where other columns may stand beside x and z.
std::vector<std::string> chunk_fields(const NamedRow& row) {
  std::vector<std::string> fields = {row.cells.at("x"), row.cells.at("z")};
  for (const auto& [name, cell] : row.cells) {
    if (name == "x" || name == "z" || cell.empty()) continue;
    if (name.find("slime") != std::string::npos) {
      fields.push_back(cell);
    } else if (cell == "0" && row.cells.size() == 3) {
      throw BadInputAt(
          row.location,
          fmt::format("if 0 means not slime, call the column {} 'slime'; otherwise remove it",
                      in_quotes(name)));
    }
  }
  return fields;
}

std::vector<std::pair<SourceLocation, std::vector<std::string>>> chunk_rows(
    const std::vector<Line>& lines) {
  std::vector<std::pair<SourceLocation, std::vector<std::string>>> rows;
  if (const auto named = named_rows(lines, {"x", "z"})) {
    for (const NamedRow& row : *named) rows.emplace_back(row.location, chunk_fields(row));
    return rows;
  }
  for (const Line& line : lines) {
    const std::vector<std::string> fields = chunk_fields(line);
    if (fields.empty() || (fields.size() >= 2 && lower(fields[0] + fields[1]) == "xz")) continue;
    rows.emplace_back(line.location, fields);
  }
  return rows;
}

using ChunkWeights = std::map<std::pair<int64_t, int64_t>, int32_t>;  // by z and x

ListedChunks listed_chunks(const ChunkWeights& weights) {
  ListedChunks listed{{}, {INT64_MAX, weights.begin()->first.first}};
  for (const auto& [at, weight] : weights) listed.corner.x = std::min(listed.corner.x, at.second);
  Stencil& stencil = listed.stencil;
  for (const auto& [at, weight] : weights) {
    const Cell cell{static_cast<int32_t>(at.second - listed.corner.x),
                    static_cast<int32_t>(at.first - listed.corner.z), weight};
    stencil.cells.push_back(cell);
    stencil.width = std::max(stencil.width, cell.dx + 1);
    stencil.height = cell.dz + 1;
  }
  stencil.threshold = stencil.highest_score();
  return listed;
}

}  // namespace

std::vector<Line> drawing_lines(const std::string& text, const std::string& source) {
  std::vector<Line> lines = lines_of(text, source);
  for (auto& [location, row] : lines) {
    // In a row of numbers from a spreadsheet, ';' starts no comment but ends a cell.
    const bool is_numeric = row.find_first_not_of("-0123456789\",;") == std::string::npos;
    if (is_numeric && row[0] != ';') row = replaced(replaced(row, ";", ","), "\"", "");
    row = trim(row.substr(0, row.find(';')));
  }
  std::erase_if(lines, [](const Line& line) { return split(line.text, ",").empty(); });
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
  for (const Line& line : lines) {
    for (const std::string& row : split(line.text, "/")) {
      rows.push_back({line.location, {}});
      for (const std::string& number : split(row, ", \t")) {
        rows.back().weights.push_back(static_cast<int32_t>(
            parse_integer(line.location, "a weight", number, -kLargestWeight, kLargestWeight)));
      }
    }
  }
  return stencil_of(rows, location);
}

ListedChunks parse_chunks(const std::vector<Line>& lines, const std::string& source) {
  ChunkWeights weights;
  for (const auto& [location, fields] : chunk_rows(lines)) {
    if (fields.size() > 3 || fields.size() < 2) {
      throw BadInputAt(location, "write a slime chunk as x,z and one that is not as x,z,0");
    }
    const auto coordinate = [&location = location](const char* name, const std::string& field) {
      return parse_integer(location, name, field, kWorld.x0, kWorld.x0 + kWorld.width - 1);
    };
    const std::pair at(coordinate("a chunk's z", fields[1]), coordinate("a chunk's x", fields[0]));
    const bool slime =
        fields.size() == 2 || parse_integer(location, "the slime column", fields[2], 0, 1) == 1;
    if (weights.try_emplace(at, slime ? 1 : -1).first->second != (slime ? 1 : -1)) {
      throw BadInputAt(location, "this chunk is listed both as slime and as not slime");
    }
  }
  if (weights.empty() || weights.size() > kMostCells) {
    throw BadInputAt({source}, fmt::format("list from 1 to {} chunks", grouped(kMostCells)));
  }

  return listed_chunks(weights);
}

std::optional<ListedChunks> ListedChunks::read_as_blocks() const {
  ChunkWeights weights;
  for (const Cell& cell : stencil.cells) {
    const std::pair at(chunk_of(corner.z + cell.dz), chunk_of(corner.x + cell.dx));
    if (weights.try_emplace(at, cell.weight).first->second != cell.weight) return std::nullopt;
  }
  return listed_chunks(weights);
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
