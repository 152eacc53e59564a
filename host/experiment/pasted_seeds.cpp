
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/lists.hpp"
#include "experiment/seed_list.hpp"
#include "game/save.hpp"

namespace slimelab::host {
namespace {

using Pasted = std::optional<std::vector<Line>>;

constexpr size_t kAbsent = std::string::npos;
constexpr std::string_view kLevelSeed = "level-seed";

Pasted one(const Line& typed, std::string seed) {
  return std::vector<Line>{{typed.location, std::move(seed)}};
}

bool is_integer(const std::string& text) {
  return decimal_seed(text).has_value();
}

/// "Seed: [-123]", in any language, and perhaps after a log's time stamp.
Pasted from_reply(const Line& typed) {
  const std::string& text = typed.text;
  const size_t open = text.rfind('[');
  if (open == kAbsent || !text.ends_with(']')) return std::nullopt;
  const std::string label = trim(replaced(text.substr(0, open), "\u00A0", " "));
  if (!label.ends_with(':') && !label.ends_with("\uFF1A")) return std::nullopt;
  std::string number = trim(text.substr(open + 1, text.size() - open - 2));
  if (!is_integer(number))
    refuse_as_seed(typed, "the game's reply, but with no whole number in it");
  return one(typed, std::move(number));
}

std::string unescaped_link_text(const std::string& text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = text.data() + i + 1;
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += is_escape ? static_cast<char>(byte) : text[i];
    i += is_escape ? 2 : 0;
  }
  return plain;
}

/// Maps of seeds also have it bare after the '#', or as the one number in their path.
std::optional<std::string> bare_seed_in(const std::string& link) {
  const auto says = [&](const char* word) { return link.find(word) != kAbsent; };
  if (!says("seed") && !says("slime") && !says("map")) return std::nullopt;
  const std::string after =
      unescaped_link_text(link.substr(std::min(link.find('#'), link.size() - 1) + 1));
  if (is_integer(after)) return after;
  std::vector<std::string> steps = split(link.substr(0, link.find_first_of("?#")), "/");
  if (says("#/")) steps = split(after.substr(0, after.find('?')), "/");
  const auto label = std::ranges::find(steps, "seed");
  if (steps.end() - label > 1 && is_integer(label[1])) return label[1];
  if (says("/comments/") || says("/threads/") || std::ranges::count_if(steps, is_integer) != 1)
    return std::nullopt;
  return *std::ranges::find_if(steps, is_integer);
}

Pasted from_link(const Line& typed) {
  const std::string text = lower(typed.text);
  if (text.find("://") == kAbsent && text.find("chunkbase.com/") == kAbsent) return std::nullopt;
  if (text.substr(0, text.find("seed=")).find("bedrock") != kAbsent ||
      text.find("platform=bedrock") != kAbsent)
    refuse_as_seed(typed,
                   "a link to a Bedrock world, whose slime chunks follow another rule; give " +
                       key_ref("edition", "bedrock") + ", and no seed");
  for (const std::string& field : split(typed.text, "#?&")) {
    if (!field.starts_with("seed=")) continue;
    const std::string seed = field.substr(field.find('=') + 1);
    if (seed.find('+') == kAbsent)
      return one(typed, unescaped_link_text(seed));  // '+' may be a space
  }
  if (const auto seed = text.find("seed=") == kAbsent ? bare_seed_in(text) : std::nullopt)
    return one(typed, *seed);
  refuse_as_seed(typed, "a link with no plain seed in it");
}

/// "level-seed=123" is a server's. With another word, only the user knows what is meant.
Pasted from_setting(const Line& typed) {
  const size_t sign = typed.text.find_first_of("=:");
  if (sign == kAbsent) return std::nullopt;
  const std::string key = lower(trim(typed.text.substr(0, sign)));
  std::string value = trim(typed.text.substr(sign + 1));
  if (key == kLevelSeed) {
    if (value.empty())
      refuse_as_seed(typed, "a server's setting with no seed in it; type /seed on the server");
    if (value.find_first_of("\\\"") != kAbsent)
      refuse_as_seed(typed,
                     "a server's setting with escapes or quotes in it; type /seed on the server");
    return one(typed, std::move(value));
  }
  if (key.ends_with("seed") && is_integer(value))
    refuse_as_seed(typed, "a label and a number; give the number alone");
  return std::nullopt;
}

bool has_thousands_commas(const std::string& text) {
  const std::vector<std::string> groups = split(text, ", ");
  const auto is_group = [](const std::string& group) {
    return group.size() == 3 && std::isdigit(group[0] & 0xFF);
  };
  return text.find(", ") == kAbsent && groups[0].size() <= 4 &&
         std::all_of(groups.begin() + 1, groups.end(), is_group);
}

/// "[5, 17, -3]" or "5, 17, -3". `least` is the number of items that make it a list.
Pasted from_list(const Line& typed, size_t least) {
  const std::string& text = typed.text;
  const bool has_brackets = text.starts_with('[') && text.ends_with(']');
  const std::string inside =
      has_brackets ? replaced(text.substr(1, text.size() - 2), "\"", "") : text;
  const std::vector<std::string> items = split(inside, ", \t");
  if (items.size() < least) return std::nullopt;
  if (!std::ranges::all_of(items, is_integer)) {
    if (has_brackets && inside.find(',') != kAbsent)
      refuse_as_seed(typed, "a list, but not of whole numbers; put each seed on a line of a file");
    return std::nullopt;
  }
  const bool may_be_one_number = items.size() > 1 && has_thousands_commas(trim(inside));
  if (may_be_one_number && !has_brackets)
    return std::nullopt;  // it gets the warning for a damaged number
  if (may_be_one_number || (!has_brackets && inside.find(", ") == kAbsent)) {
    refuse_as_seed(typed, "one number or several; write a list as [5, 17, -3], with spaces");
  }
  return mapped(items, [&](const std::string& item) { return Line{typed.location, item}; });
}

void refuse_if_path(const Line& typed) {
  const std::string path = replaced(lower(typed.text), "\\", "/");
  const auto starts = [&](const char* start) { return path.starts_with(start); };
  const auto ends = [&](const char* end) { return path.ends_with(end); };
  if (std::ranges::any_of(std::array{".txt", ".csv", ".json", ".properties"}, ends)) {
    refuse_as_seed(typed, "a file's name", key_ref("seed-file"));
  }
  if (std::ranges::any_of(std::array{"/", "./", "../", "~/", "%appdata%", "saves/"}, starts) ||
      path.find(":/") == 1 || path.find("/saves/") != kAbsent || is_name_of_zip(path) ||
      std::ranges::any_of(std::array{".dat", ".dat_old", ".tar.gz", ".rar", ".7z", "spigot.yml"},
                          ends)) {
    refuse_save(typed);
  }
}

}  // namespace

void refuse_as_seed(const Line& typed, const std::string& what_it_is, const std::string& its_key) {
  throw BadInputAt(
      typed.location, fmt::format("{} looks like {}.", in_quotes(typed.text), what_it_is),
      fmt::format("{}If the seed is this very text, give it as {}",
                  its_key.empty() ? "" : "Give that as " + its_key + ". ", key_ref("seed-text")));
}

void refuse_save(const Line& path) {
  refuse_as_seed(path, "the path of a save", key_ref("save"));
}

Pasted seeds_pasted_in(const Line& typed) {
  if (is_integer(typed.text)) return std::nullopt;
  for (const auto read : {from_reply, from_link, from_setting}) {
    if (Pasted seeds = read(typed)) return seeds;
  }
  refuse_if_path(typed);
  return from_list(typed, 2);
}

Pasted seeds_pasted_as_file(const std::vector<Line>& lines) {
  if (lines.empty()) return std::nullopt;
  const auto setting = [&](std::string_view key) {
    return std::ranges::find_if(lines, [&](const Line& line) {
      return line.text.starts_with(key) && trim(line.text.substr(key.size())).starts_with('=');
    });
  };
  if (setting("server-portv6") != lines.end() || setting("tick-distance") != lines.end()) {
    throw BadInputAt({lines[0].location.source},
                     "these are a Bedrock server's settings, and its slime chunks do not depend on "
                     "the seed",
                     "give " + key_ref("edition", "bedrock"));
  }
  if (setting("level-name") != lines.end() || setting("server-port") != lines.end() ||
      setting("motd") != lines.end()) {
    if (setting(kLevelSeed) != lines.end()) return from_setting(*setting(kLevelSeed));
    throw BadInputAt({lines[0].location.source},
                     "these server's settings have no level-seed; type /seed on the server");
  }

  Line whole{lines[0].location, ""};
  if (lines[0].text.find_first_of("[{") != 0) return std::nullopt;
  for (const Line& line : lines) whole.text += (whole.text.empty() ? "" : " ") + line.text;
  if (whole.text.starts_with('{') && whole.text.ends_with('}'))
    refuse_as_seed(whole, "a JSON object; give its seeds as a list, or one on each line");
  return whole.text.find(']') == whole.text.size() - 1 ? from_list(whole, 1) : std::nullopt;
}

}  // namespace slimelab::host
