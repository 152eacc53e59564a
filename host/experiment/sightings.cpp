#include "experiment/sightings.hpp"

#include <algorithm>

#include "base/list_file.hpp"
#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "experiment/yaml.hpp"
#include "game/place.hpp"

namespace slimelab::host {
namespace {

using Cells = std::vector<std::string>;

/// The cells of one place.
struct Entry {
  SourceLocation location;
  Cells cells;
};

/// What a cell says of slime, if it is a word for that.
std::optional<bool> slime_word(const std::string& cell) {
  const std::string word = joined(split(lower(cell), " -_"), "");
  const auto is_among = [&](std::initializer_list<const char*> words) {
    return std::ranges::count(words, word) > 0;
  };
  if (cell == "1" || is_among({"slime", "yes", "true"})) return true;
  if (cell == "0" || is_among({"noslime", "notslime", "nonslime", "no", "false"})) return false;
  return std::nullopt;
}

bool read_slime(const SourceLocation& location, const std::string& cell) {
  if (const auto is_slime = slime_word(cell)) return *is_slime;
  throw BadInputAt(location,
                   "the slime column must be 1 or 0, or slime or noslime, not " + in_quotes(cell));
}

/// Where some waypoints have "slime" in their names, the others mark something else.
std::vector<Sighting> from_waypoints(const std::vector<Waypoint>& waypoints) {
  const auto says = [](const Waypoint& waypoint, const char* word) {
    return joined(split(lower(waypoint.name), " -_"), "").find(word) != std::string::npos;
  };
  const bool are_named =
      std::ranges::any_of(waypoints, [&](const Waypoint& one) { return says(one, "slime"); });
  std::vector<Sighting> sightings;
  for (const Waypoint& one : waypoints) {
    if (!are_named || says(one, "slime"))
      sightings.push_back(
          {one.location, one.x, one.z, !says(one, "noslime") && !says(one, "notslime"), true});
  }
  return sightings;
}

/// Other columns may stand beside x and z.
Sighting from_row(const NamedRow& row) {
  Sighting seen{row.location, row.cells.at("x"), row.cells.at("z"), true, row.cells.contains("y")};
  for (const auto& [name, cell] : row.cells) {
    if (name == "x" || name == "y" || name == "z" || cell.empty()) continue;
    if (name.find("slime") != std::string::npos) {
      seen.is_slime = read_slime(row.location, cell);
    } else if (cell == "0" && row.cells.size() == 3) {
      row.location.refuse("if 0 means not slime, call the column {} 'slime'; otherwise remove it",
                          in_quotes(name));
    }
  }
  return seen;
}

bool is_place(const std::string& text) {
  const Cells cells = split(text, ",: \t()[]");
  return cells.size() >= 2 && try_number(cells[0]) && try_number(cells[1]);
}

/// Each ';' may part places, or a spreadsheet's cells, or start a comment.
std::vector<std::string> split_at_semicolons(const std::string& line) {
  if (line.substr(0, line.find(';')).find_first_of(",:") == std::string::npos &&
      !is_place(line.substr(0, line.find(';'))))
    return {replaced(line, ";", ",")};
  std::vector<std::string> pieces = split(line, ";");
  if (!pieces.empty())
    pieces.erase(std::find_if_not(pieces.begin() + 1, pieces.end(), is_place), pieces.end());
  return pieces;
}

/// "(3, 4), (5, 6)". Around one number, brackets could mean a minus, so there they stay.
std::vector<std::string> split_at_brackets(const std::string& text) {
  if (text.find_first_of("([") != 0 || !is_place(text.substr(0, text.find_first_of(")]"))))
    return {text};
  std::vector<std::string> places = split(text, "([");
  for (std::string& place : places)
    place = joined(split(replaced(replaced(place, ")", ""), "]", ""), ","), ",");
  return places;
}

/// "3,4 5,6" or "3:4, 5:6".
std::vector<std::string> split_at_spaces(const Line& line) {
  const bool has_colons = line.text.find(':') != std::string::npos;
  std::vector<std::string> words = split(line.text, has_colons ? ", \t" : " \t");
  if (!std::ranges::all_of(words, is_place)) return {line.text};
  const auto may_be_one_number = [](const std::string& word) {
    return word.size() > 4 && word.find(',') == word.size() - 4 &&
           std::isdigit(word.end()[-3] & 0xFF);
  };
  if (words.size() == 2 && std::ranges::all_of(words, may_be_one_number)) {
    throw BadInputAt(line.location, in_quotes(line.text) +
                                        " may be one place or two; write numbers without commas, "
                                        "and each place on its own line");
  }
  return words;
}

void add_entries(const Line& line, std::vector<Entry>& entries) {
  const std::string bare = replaced(line.text.substr(0, line.text.find('#')), "\"", "");
  for (const std::string& piece : split_at_semicolons(bare)) {
    for (const std::string& group : split_at_brackets(piece)) {
      for (const std::string& place : split_at_spaces({line.location, group})) {
        Cells cells = cells_of(replaced(replaced(replaced(lower(place), ":", ","), "no slime", "0"),
                                        "not slime", "0"));
        while (!cells.empty() && cells.back().empty()) cells.pop_back();
        if (!cells.empty() && !joined(cells, "").starts_with("xz"))
          entries.push_back({line.location, std::move(cells)});
      }
    }
  }
}

/// Three numbers are x, z and 0 or 1, unless the third is something else on some line.
void add_sightings(std::vector<Entry> entries, std::vector<Sighting>& sightings) {
  constexpr double kHighest = 4096;
  ptrdiff_t margin = PTRDIFF_MAX;  // of columns that are blank throughout
  for (const auto& [location, cells] : entries)
    margin = std::min(margin, std::ranges::find_if_not(cells, &std::string::empty) - cells.begin());
  for (auto& [location, cells] : entries) cells.erase(cells.begin(), cells.begin() + margin);
  const bool have_heights = std::ranges::any_of(entries, [](const Entry& entry) {
    return entry.cells.size() > 2 && try_number(entry.cells[2]) && !slime_word(entry.cells[2]);
  });
  for (const auto& [location, cells] : entries) {
    const size_t numbers = have_heights && cells.size() > 2 ? 3 : 2;
    if (cells.size() < 2 || cells.size() > numbers + 1 ||
        (numbers == 3 && std::abs(try_number(cells[1]).value_or(kHighest)) >= kHighest) ||
        (cells.size() == 4 && try_number(cells[3]))) {
      throw BadInputAt(
          location, "write a slime chunk as x,z and one that is not as x,z,0, or a block as x,y,z");
    }
    sightings.push_back({location, cells[0], cells[numbers - 1],
                         cells.size() == numbers || read_slime(location, cells[numbers]),
                         numbers == 3});
  }
}

}  // namespace

std::vector<Sighting> sightings_in(const std::string& text, const std::string& source) {
  const std::vector<Line> lines = list_lines(text, source);
  if (const std::vector<Waypoint> waypoints = waypoints_in(lines); !waypoints.empty())
    return from_waypoints(waypoints);
  if (const auto rows = named_rows(lines, {"x", "z"})) return mapped(*rows, from_row);
  std::vector<Sighting> sightings;
  std::vector<Entry> entries;
  for (const Line& line : list_lines(with_commas_for_tabs(text), source)) {
    const bool may_be_pasted =
        std::isalpha(line.text[0] & 0xFF) || line.text.find('/') != std::string::npos;
    if (const auto block = may_be_pasted ? pasted_place(line) : std::nullopt) {
      sightings.push_back(
          {line.location, std::to_string(block->x), std::to_string(block->z), true, true});
    } else {
      add_entries(line, entries);
    }
  }
  add_sightings(std::move(entries), sightings);
  return sightings;
}

std::optional<Value> json_in(const std::string& text, const std::string& source) {
  const std::string start = trim(text);
  const bool is_json = start.starts_with('{') ||
                       (start.starts_with('[') && trim(start.substr(1)).find_first_of("[{") == 0);
  if (!is_json) return std::nullopt;
  return parse_yaml(replaced(text, "\t", " "), source);  // JSON is YAML, but for tabs
}

std::vector<Sighting> sightings_in(const Value& json) {
  const Value* list = &json;
  if (json.is_map())
    list = json.find("slimechunks") ? json.find("slimechunks") : json.find("slime-chunks");
  if (list == nullptr || !list->is_list()) {
    json.fail(
        "write chunks in JSON as [[3, -7], [12, 40]], or as an object with that under slimeChunks");
  }
  std::string rows;  // each on its own line of the file, for messages
  int line = 1;
  for (const Value& chunk : list->items) {
    std::vector<Value> fields = chunk.list();
    if (chunk.is_map()) {
      fields[0] = chunk.at("x");
      fields.push_back(chunk.at("z"));
    }
    if (chunk.find("y")) fields.insert(fields.begin() + 1, chunk.at("y"));
    if (chunk.is_map() && !chunk.find("y")) chunk.expect_keys({"x", "z"});
    for (; line < chunk.location.line; ++line) rows += '\n';
    rows += '(';
    for (Value& field : fields) {
      field.key = "a chunk's coordinate";
      rows += std::to_string(field.integer(INT32_MIN, INT32_MAX)) + ',';
    }
    rows.back() = ')';
  }
  return sightings_in(rows, json.location.source);
}

std::vector<Line> grid_lines(const Value& json) {
  std::vector<Line> lines;
  for (const Value& row : json.list()) {
    if (!row.is_list()) row.fail("write the rows as a list of lists, such as [[0, 1], [1, 1]]");
    Line& line = lines.emplace_back(Line{row.location, ""});
    for (const Value& cell : row.items) {
      line.text += (cell.text() == "true" ? "1" : cell.text() == "false" ? "0" : cell.text()) + ' ';
    }
  }
  return lines;
}

}  // namespace slimelab::host
