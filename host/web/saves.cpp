// The files that a player drops on the page. A save's files lie in several folders, so they may
// come one by one. They are laid out as a server has them, and read as the command line reads that.
#include <fstream>
#include <map>

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "experiment/save_summary.hpp"
#include "experiment/yaml.hpp"
#include "game/biomes.hpp"
#include "game/save.hpp"
#include "slimelab/query.hpp"
#include "web/calls.hpp"

namespace slimelab::host::web {
namespace {

const fs::path kServerFolder = "/dropped/server";
constexpr const char* kProperties = "server.properties";

/// By what they are: the start of a name, which a browser may have given a number, and the place.
constexpr std::pair<const char*, const char*> kPlaces[] = {
    {"world_gen_settings", kGeneratorFile},
    {"paper-world-defaults", "config/paper-world-defaults.yml"},
    {"paper-world", "paper-world.yml"},
    {"paper", "paper.yml"},
    {"spigot", "spigot.yml"}};

/// Their bytes, by place.
std::map<std::string, std::string> dropped;

std::string place_of(const std::string& name, std::string_view bytes) {
  if (is_zip(bytes)) return kLevelFile;
  if (is_properties_file(name)) return kProperties;
  for (const auto& [start, place] : kPlaces) {
    if (name.starts_with(start) && fs::path(name).extension() == fs::path(place).extension())
      return place;
  }
  return kLevelFile;
}

/// A page is not told the name of a file's folder. But a server writes it into level.dat.
std::string world_name() {
  std::string name;
  if (dropped.contains(kProperties)) {
    name = Server{{}, parse_properties(decode(dropped.at(kProperties), kProperties))}.level_name();
  } else
    try {
      name = read_nbt(dropped.at(kLevelFile)).at({"Data", "LevelName"}).text;
    } catch (const BadInput&) {  // reading the save will say what is wrong
    }
  const fs::path path = fs::path(one_line(name.substr(0, 200))).lexically_normal();
  return path.empty() || path.is_absolute() || name.starts_with('.') || *path.begin() == ".."
             ? "world"
             : path.string();
}

/// Returns the path to read.
fs::path lay_out(const std::string& level_name) {
  fs::remove_all(kServerFolder);
  const fs::path world = kServerFolder / world_name();
  const fs::path level_file =
      world / (level_name.find(".dat") != std::string::npos ? kLevelFile : level_name);
  for (const auto& [place, bytes] : dropped) {
    const bool is_of_world = place == kGeneratorFile || place == "paper-world.yml";
    const fs::path file =
        place == kLevelFile ? level_file : (is_of_world ? world : kServerFolder) / place;
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
  }
  return dropped.contains(kLevelFile) ? level_file : kServerFolder / kProperties;
}

/// Where only its server.properties could tell whether another world's salt is this one's.
std::optional<std::string> doubt_about_the_salt(const std::string& salt) {
  if (!dropped.contains("spigot.yml") || dropped.contains(kProperties)) return std::nullopt;
  const ServerConfig spigot(decode(dropped.at("spigot.yml"), "spigot.yml"), "spigot.yml");
  if (spigot.find("world-settings." + world_name() + ".seed-slime")) return std::nullopt;
  for (const auto& [path, value] : spigot.values()) {
    const auto other = path.ends_with(".seed-slime") && !path.ends_with(".default.seed-slime")
                           ? java_int_of(value)
                           : std::nullopt;
    if (other && std::to_string(*other) != salt)
      return fmt::format(
          "spigot.yml has the salt {} for another world than {}. If that is yours, open "
          "server.properties too.",
          *other, in_quotes(world_name()));
  }
  return std::nullopt;
}

}  // namespace

Reply read_dropped_save(const Call& call) {
  static std::string level_name;
  std::map<std::string, std::string> added;
  std::string_view bytes = call.bytes;
  for (const Json& file : call.fields.at("files")) {
    const std::string_view own = bytes.substr(0, file.at("size"));
    const std::string place = place_of(file.at("name"), own);
    if (place == kLevelFile) level_name = fs::path(file.at("name").get<std::string>()).filename();
    added[place] = own;
    bytes.remove_prefix(own.size());
  }
  const bool is_bedrock_server =
      added.contains(kProperties) &&
      are_of_bedrock(parse_properties(decode(added.at(kProperties), kProperties)));
  if (added.contains(kLevelFile) || is_bedrock_server) dropped.clear();
  if (!added.contains(kLevelFile) && !dropped.contains(kLevelFile) && !is_bedrock_server)
    throw BadInput("open the world's level.dat first, and then this file");
  added.merge(dropped);
  dropped = std::move(added);

  Json facts = Json::object();
  const fs::path named = lay_out(level_name);
  try {
    for (const Value& fact : parse_yaml(summarize_save(named), "the save").items)
      facts[fact.key] = fact.scalar;
  } catch (const BadInput& error) {
    Message message = error.message();  // without the folders, which are ours and not the player's
    const auto shorten = [&](std::string& text) {
      text = replaced(replaced(text, named.parent_path().string() + '/', ""),
                      kServerFolder.string() + '/', "");
    };
    shorten(message.source);
    for (Phrase* phrase : {&message.cause, &message.remedy}) {
      for (Phrase::Piece& piece : phrase->pieces) shorten(piece.text);
    }
    throw BadInput(message);
  }
  if (!biome_called(facts.value("biome", ""))) facts.erase("biome");
  if (const auto doubt =
          doubt_about_the_salt(facts.value("slime-salt", std::to_string(kDefaultSalt))))
    facts["warning"] = *doubt;
  return {facts};
}

}  // namespace slimelab::host::web
