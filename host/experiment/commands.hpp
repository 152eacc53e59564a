// The one table of commands, and the keys that each takes.
#pragma once

#include <string>
#include <vector>

#include "experiment/keys.hpp"

namespace slimelab::host {

struct Command {
  const char* name;
  const char* words;  ///< what it takes beside keys: "", "FILE", "[FILE]" or "DIR..."
  const char* summary;
  std::vector<Key> keys;

  /// By its name or its plural, or null.
  const Key* key_called(std::string_view typed) const;
};

const std::vector<Command>& all_commands();

/// Throws BadInput if there is none.
const Command& command_called(const std::string& typed);

/// The same, or a function that only a Lab has.
const Command& function_called(const std::string& name);

/// The settings as a map, each under its singular name. Throws BadInput for one that the command
/// lacks.
Value checked_settings(const std::string& command, Settings settings);

/// The `format` of compare and replay.
std::string table_format(const Value& settings);

/// A key as the command line has it.
std::string flag_for(std::string_view key);

/// For a user to paste into a shell, whichever front offers it. The first word is the command.
std::string command_line(const std::vector<std::string>& words, const Value& settings);

}  // namespace slimelab::host
