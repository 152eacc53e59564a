#include "game/place.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

/// waypoint:name:initials:x:y:z:color:disabled:type:..., where a type but 0 marks a death.
std::optional<Waypoint> of_xaero(const Line& line) {
  std::vector<std::string> fields;
  for (size_t start = 0, end = 0; start <= line.text.size(); start = end + 1) {
    end = std::min(line.text.find(':', start), line.text.size());
    fields.push_back(line.text.substr(start, end - start));
  }
  if (fields.size() < 6) throw BadInputAt(line.location, "this waypoint lacks its place");
  if (fields.size() > 8 && fields[8] != "0") return std::nullopt;
  return Waypoint{line.location, fields[1], fields[3], fields[5]};
}

/// name:Slime 1,x:8,z:-24,..., or the same in brackets, as in chat.
std::optional<Waypoint> of_voxelmap(const Line& line) {
  std::map<std::string, std::string> fields;
  for (const std::string& field : split(line.text, "[,]")) {
    if (const size_t colon = field.find(':'); colon != std::string::npos)
      fields[field.substr(0, colon)] = field.substr(colon + 1);
  }
  const std::string& dimensions = fields["dimensions"];
  const bool is_in_overworld = dimensions.empty() ||
                               dimensions.find("overworld") != std::string::npos ||
                               dimensions.starts_with("0#");
  if (!is_in_overworld || fields["suffix"] == "skull") return std::nullopt;
  return Waypoint{line.location, fields["name"], fields["x"], fields["z"]};
}

/// The words between spaces, without the commas and brackets around them.
std::vector<std::string> words_of(const std::string& text) {
  return split(replaced(replaced(text, "\u00A0", " ") + ' ', ", ", " "), " \t/;:=()[]");
}

std::optional<Point> place_at(const std::string& x, const std::string& z) {
  const auto block_x = block_at(try_number(ungrouped(x)));
  const auto block_z = block_at(try_number(ungrouped(z)));
  return block_x && block_z ? std::optional(Point{*block_x, *block_z}) : std::nullopt;
}

/// What follows the z is passed over, as the web page names the chunk there.
std::optional<Point> labelled_place(const std::string& text) {
  std::vector<std::string> words = words_of(lower(text));
  if (words.size() > 5 && words[2] == "y") words.erase(words.begin() + 2, words.begin() + 4);
  if (words.size() < 4 || words[0] != "x" || words[2] != "z") return std::nullopt;
  if (words.size() > 4 && words[4] != "chunk") return std::nullopt;
  return place_at(words[1], words[3]);
}

}  // namespace

std::optional<int64_t> block_at(std::optional<double> coordinate) {
  if (!coordinate || !(std::abs(*coordinate) < 0x1p35)) return std::nullopt;
  return static_cast<int64_t>(std::floor(*coordinate));
}

std::optional<Block> pasted_block(const Line& typed) {
  std::vector<std::string> words = split(lower(typed.text), " \t/");
  if (words.size() > 1 && (words[0] == "targeted" || words[0] == "position:"))
    words =
        split(replaced("block: " + typed.text.substr(typed.text.find(':') + 1), ", ", " "), " ");
  if (words.size() > 3 && words[0] == "execute" && words[1] == "in") {
    if (words[2] != "minecraft:overworld") {
      throw BadInputAt(
          typed.location,
          "that place is in " + in_quotes(words[2]) + ", and slime chunks are in the overworld" +
              (words[2] == "minecraft:the_nether" ? "; its x and z are 8 times as much there"
                                                  : ""));
    }
    words.erase(words.begin(), words.begin() + 4);
  }
  const auto starts_with = [&](auto... choices) {
    return !words.empty() && ((words[0] == choices) || ...);
  };
  const bool is_labelled = starts_with("tp", "teleport", "xyz:", "block:");
  if (is_labelled) words.erase(words.begin());
  if (is_labelled && starts_with("@s", "@p")) words.erase(words.begin());
  if (words.size() < 3 || (words.size() > 3 && !is_labelled)) return std::nullopt;

  // F3 writes a fraction as the computer's language does.
  const auto read = [&](size_t index) {
    return block_at(try_number(replaced(words[index], ",", is_labelled ? "." : "?")));
  };
  const auto x = read(0);
  const auto y = read(1);
  const auto z = read(2);
  return x && y && z ? std::optional(Block{*x, *y, *z}) : std::nullopt;
}

std::optional<Point> pasted_place(const Line& typed) {
  const std::optional<Block> block = pasted_block(typed);
  return block ? Point{block->x, block->z} : labelled_place(typed.text);
}

Point parse_place(const Line& typed) {
  if (const auto pasted = pasted_place(typed)) return *pasted;
  std::vector<std::string> words = words_of(typed.text);
  if (words.size() == 3 && try_number(words[1])) words.erase(words.begin() + 1);  // a height
  // Only spaces can tell a comma between thousands from one between two numbers.
  if (words.size() == 1 || (words.size() == 2 && words[1].starts_with(',')))
    words = split(joined(words, ""), ",");
  const bool is_pair = words.size() == 2 && !(words[1].size() == 3 && words[1].starts_with('0') &&
                                              ungrouped(typed.text) != typed.text);  // not 32,000
  if (const auto place = is_pair ? place_at(words[0], words[1]) : std::nullopt) return *place;
  typed.location.refuse(
      "{} is not a place; write two numbers, as in 1203, -338, or paste what F3+C copies",
      in_quotes(typed.text));
}

std::vector<Waypoint> waypoints_in(const std::vector<Line>& lines) {
  std::vector<Waypoint> waypoints;
  for (const Line& line : lines) {
    const auto waypoint = line.text.starts_with("waypoint:") ? of_xaero(line)
                          : line.text.starts_with("name:") || line.text.starts_with("[name:")
                              ? of_voxelmap(line)
                              : std::nullopt;
    if (waypoint) waypoints.push_back(*waypoint);
  }
  return waypoints;
}

}  // namespace slimelab::host
