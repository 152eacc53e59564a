#include "experiment/save_summary.hpp"

#include <fmt/format.h>

#include <charconv>

#include "base/unicode.hpp"
#include "experiment/yaml.hpp"
#include "game/save.hpp"

namespace slimelab::host {
namespace {

Value server_settings(const fs::path& file) {
  std::error_code unreadable;
  if (!exists(file, unreadable)) return {};
  return parse_yaml(decode(read_file(file, kMebibyte), file), file);
}

const Value* nested(const Value& root, std::initializer_list<std::string> path) {
  const Value* value = &root;
  for (const std::string& key : path)
    value = value != nullptr && value->is_map() ? value->find(canonical_key(key)) : nullptr;
  return value != nullptr && value->is_text() ? value : nullptr;
}

/// The folder with spigot.yml, which may lie two above a world's.
fs::path server_around(const fs::path& world) {
  std::error_code unreadable;
  const fs::path above = world.parent_path();
  return !exists(above / "spigot.yml", unreadable) &&
                 exists(above.parent_path() / "spigot.yml", unreadable)
             ? above.parent_path()
             : above;
}

/// As Spigot reads it: text counts as absent, and a long number as its low 32 bits.
std::optional<int32_t> salt_of(const fs::path& server, const std::string& world_name) {
  const Value spigot = server_settings(server / "spigot.yml");
  for (const std::string& section : {world_name, std::string("default")}) {
    const Value* salt = nested(spigot, {"world-settings", section, "seed-slime"});
    const std::string text = salt != nullptr ? replaced(salt->text(), "+", "") : "";
    int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc() && *end == '\0') return static_cast<int32_t>(number);
  }
  return std::nullopt;
}

bool has_slimes_everywhere(const fs::path& server, const fs::path& world) {
  for (const fs::path& file :
       {world / "paper-world.yml", server / "config/paper-world-defaults.yml"}) {
    const Value paper = server_settings(file);
    if (const Value* all = nested(paper, {"entities", "spawning", "all-chunks-are-slime-chunks"}))
      return lower(all->text()) == "true";
  }
  return false;
}

}  // namespace

std::string summarize_save(const fs::path& path) {
  const fs::path level_file = absolute(level_file_of(path)).lexically_normal();
  const Save save = read_save(level_file);
  const fs::path world = level_file.parent_path();
  const fs::path server = server_around(world);

  std::string text = fmt::format("seed: '{}'\ngame-version: '{}'\nworld-type: {}\n", save.seed,
                                 save.version.text(), save.kind);
  if (const auto salt = salt_of(server, world.lexically_relative(server)))
    text += fmt::format("slime-salt: {}\n", *salt);
  if (save.center) text += fmt::format("center-block: {},{}\n", save.center->x, save.center->z);
  if (has_slimes_everywhere(server, world))
    text +=
        "warning: this server makes every chunk a slime chunk (all-chunks-are-slime-chunks), so "
        "any place will do.\n";
  return text;
}

}  // namespace slimelab::host
