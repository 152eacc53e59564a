#include "game/waypoints.hpp"

#include <map>
#include <optional>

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
