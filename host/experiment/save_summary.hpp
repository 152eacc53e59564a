// What a save says, as a few lines of YAML, which a run folder keeps in place of the save.
#pragma once

#include <map>
#include <optional>

#include "base/files.hpp"
#include "experiment/value.hpp"

namespace slimelab::host {

/// One YAML file of a server, read as Spigot and Paper read it.
class ServerConfig {
 public:
  ServerConfig(const std::string& text, const std::string& source);

  /// The value at a path such as "world-settings.default.seed-slime", or null.
  const Value* find(const std::string& path) const;

  /// Every value that is no map, by its path.
  const std::map<std::string, Value>& values() const { return values_; }

 private:
  void add(const std::string& path, const Value& value);

  std::map<std::string, Value> values_;
};

/// The int that Java makes of a number of YAML 1.1, such as 0x3039, 12_345 or 1.5e3. A whole number
/// is cut to its low 32 bits. Nothing for text.
std::optional<int32_t> java_int_of(const Value& value);

/// Has the seed, a centre and the keys of the game, as far as the save has them. Beside those,
/// `world-type` and `saved-by` are as in Save.
std::string summarize_save(const fs::path& path);

/// The same for a server.properties and the files beside it, without its world.
std::string summarize_server(const fs::path& properties);

}  // namespace slimelab::host
