// The files that a player drops on the page. A save's files lie in several folders, so they may
// come one by one. They are laid out as a server has them, and read as the command line reads that.
#include <fstream>
#include <map>

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "experiment/keys.hpp"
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

/// The bytes of files, by their places.
using Files = std::map<std::string, std::string>;

/// The texts of some keys of the game.
using Facts = std::map<std::string, std::string>;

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
std::string world_name(const Files& dropped) {
  std::string name;
  if (dropped.contains(kProperties)) {
    name = Server{{}, parse_properties(decode(dropped.at(kProperties), kProperties))}.level_name();
  } else if (dropped.contains(kLevelFile)) {
    try {
      name = read_nbt(dropped.at(kLevelFile)).at({"Data", "LevelName"}).text;
    } catch (const BadInput&) {  // reading the save will say what is wrong
    }
  }
  const fs::path path = fs::path(one_line(name.substr(0, 200))).lexically_normal();
  return path.empty() || path.is_absolute() || name.starts_with('.') || *path.begin() == ".."
             ? "world"
             : path.string();
}

/// Returns the path to read.
fs::path lay_out(const Files& dropped, const std::string& level_name) {
  fs::remove_all(kServerFolder);
  const fs::path world = kServerFolder / world_name(dropped);
  fs::path level_file =
      world / (level_name.find(".dat") != std::string::npos ? kLevelFile : level_name);
  for (const auto& [place, bytes] : dropped) {
    const bool is_of_world = place == kGeneratorFile || place == "paper-world.yml";
    const fs::path file =
        place == kLevelFile ? level_file : (is_of_world ? world : kServerFolder) / place;
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
  }
  if (dropped.contains(kLevelFile)) return level_file;
  fs::create_directories(kServerFolder);
  const std::ofstream empty_if_none_has_come(kServerFolder / kProperties, std::ios::app);
  return kServerFolder / kProperties;
}

/// Where only its server.properties could tell whether another world's salt is this one's.
std::optional<std::string> doubt_about_the_salt(const Files& dropped, const std::string& salt) {
  if (!dropped.contains("spigot.yml") || dropped.contains(kProperties)) return std::nullopt;
  const ServerConfig spigot(decode(dropped.at("spigot.yml"), "spigot.yml"), "spigot.yml");
  if (spigot.find("world-settings." + world_name(dropped) + ".seed-slime")) return std::nullopt;
  for (const auto& [path, value] : spigot.values()) {
    const auto other = path.ends_with(".seed-slime") && !path.ends_with(".default.seed-slime")
                           ? java_int_of(value)
                           : std::nullopt;
    if (other && std::to_string(*other) != salt)
      return fmt::format(
          "spigot.yml has the salt {} for another world than {}. If that is yours, open "
          "server.properties too.",
          *other, in_quotes(world_name(dropped)));
  }
  return std::nullopt;
}

Facts facts_in(const Files& dropped, const std::string& level_name) {
  const fs::path named = lay_out(dropped, level_name);
  try {
    const auto summarize = dropped.contains(kLevelFile) ? summarize_save : summarize_server;
    Facts facts;
    for (const Value& fact : parse_yaml(summarize(named), "the save").items)
      facts[fact.key] = fact.scalar;
    return facts;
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
}

/// The page has no field for the type of a world. Returns a warning if its biomes are not known.
std::optional<std::string> express_world_type(Facts& facts) {
  if (!biome_called(facts["biome"])) facts.erase("biome");
  const std::string type = facts.contains("world-type") ? facts.at("world-type") : "normal";
  if (type == "Large Biomes") facts["large-biomes"] = "true";
  if (type == "normal" || type == "Large Biomes" || facts.contains("biome")) return std::nullopt;
  facts.erase("game-version");
  return fmt::format(
      "The biomes of {} worlds are not known. The slime chunks are right all the same.", type);
}

/// What the files say without the `added` ones, which may be too little to read.
Facts facts_without(Files dropped, const Files& added, const std::string& level_name) try {
  for (const auto& [place, bytes] : added) dropped.erase(place);
  Facts facts = facts_in(dropped, level_name);
  express_world_type(facts);
  return facts;
} catch (const BadInput&) {
  return {};
}

/// The files of one world that have come so far.
class DroppedSave {
 public:
  /// Those of a call, by their places.
  Files files_in(const Call& call) {
    Files added;
    std::string_view bytes = call.bytes;
    for (const Json& file : call.fields.at("files")) {
      const std::string_view own = bytes.substr(0, file.at("size"));
      const std::string place = place_of(file.at("name"), own);
      if (place == kLevelFile)
        level_name_ = fs::path(file.at("name").get<std::string>()).filename();
      added[place] = own;
      bytes.remove_prefix(own.size());
    }
    return added;
  }

  /// A world's own files give every field of the world. A server's give only those that they have a
  /// bearing on, so that the others stay as they were typed. `seed` is the one in its field.
  Reply add(const Files& added, const std::string& seed) {
    const bool has_generator = added.contains(kGeneratorFile);
    const bool starts_anew = added.contains(kLevelFile) || is_bedrock_server(added);
    const bool is_of_other_world =
        facts_.contains("seed") ? facts_.at("seed") != seed : is_unread_ && !has_generator;
    if (starts_anew || is_of_other_world) {
      files_.clear();
      facts_.clear();
    }
    Files all = added;
    all.insert(files_.begin(), files_.end());
    if (has_generator && !all.contains(kLevelFile))
      throw BadInput("open the world's level.dat first, and then this file");
    if (added.contains(kLevelFile)) {  // if it cannot be read, it may only lack its generator
      files_ = all;
      is_unread_ = true;
    }

    Facts facts = facts_in(all, level_name_);
    const std::optional<std::string> of_biomes = express_world_type(facts);
    Facts without = facts_without(all, added, level_name_);
    Facts earlier = std::exchange(facts_, facts);
    files_ = all;
    is_unread_ = false;
    Json changes = Json::object();
    for (const Key& key : keys_of({Group::kGame}, {"seed", "seed-text", "center-block"})) {
      const std::string& value = facts[key.name];
      if (starts_anew || has_generator || value != without[key.name] || value != earlier[key.name])
        changes[key.name] = value;
    }
    changes.erase("save");
    const std::string salt =
        facts["slime-salt"].empty() ? std::to_string(kDefaultSalt) : facts["slime-salt"];
    return {{{"changes", changes},
             {"warning", doubt_about_the_salt(all, salt).value_or(of_biomes.value_or(""))}}};
  }

 private:
  static bool is_bedrock_server(const Files& files) {
    return files.contains(kProperties) &&
           are_of_bedrock(parse_properties(decode(files.at(kProperties), kProperties)));
  }

  Files files_;
  std::string level_name_;
  Facts facts_;
  bool is_unread_ = false;  ///< its level.dat could not be read
};

}  // namespace

Reply read_dropped_save(const Call& call) {
  static DroppedSave save;
  return save.add(save.files_in(call), call.fields.at("seed"));
}

}  // namespace slimelab::host::web
