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

}  // namespace

std::optional<int64_t> block_at(std::optional<double> coordinate) {
  if (!coordinate || !(std::abs(*coordinate) < 0x1p35)) return std::nullopt;
  return static_cast<int64_t>(std::floor(*coordinate));
}

std::optional<Block> pasted_block(const Line& typed) {
  std::vector<std::string> words = split(lower(typed.text), " \t/");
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
