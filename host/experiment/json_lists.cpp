#include "experiment/json_lists.hpp"

#include "experiment/sightings.hpp"
#include "experiment/yaml.hpp"

namespace slimelab::host {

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
