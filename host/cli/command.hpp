// The commands, and their arguments. Each command has a file of its own.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "experiment/keys.hpp"

namespace slimelab::host {

struct Arguments {
  Value flags;                     ///< a map, as if the flags were keys in a file
  std::vector<std::string> words;  ///< what is not a flag
};

struct Command {
  const char* name;
  const char* words;  ///< for the usage line: "", "FILE", "[FILE]" or "DIR..."
  const char* summary;
  const char* example;
  std::vector<Key> flags;
  int (*run)(const Arguments&);
};

Command find_command();
Command farm_command();
Command map_command();
Command run_command();
Command resume_command();
Command archive_command();
Command replay_command();
Command compare_command();
Command plugins_command();
Command new_plugin_command();
Command check_command();
Command completion_command();

const std::vector<Command>& all_commands();

/// The flags of whole groups of keys, then single ones by name, then a command's `own`.
std::vector<Key> flags_of(std::initializer_list<Group> groups,
                          std::initializer_list<std::string_view> names = {},
                          std::initializer_list<Key> own = {});

/// "--seed", or "-n"
std::string flag_text(const Key& key);

Arguments parse_arguments(const Command& command, std::vector<std::string> arguments);

std::string help_text(const Command& command);

}  // namespace slimelab::host
