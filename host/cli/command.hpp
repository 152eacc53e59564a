// The commands, and their arguments. A command does its work through a Lab.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "experiment/keys.hpp"
#include "slimelab/lab.hpp"

namespace slimelab::host {

enum ExitStatus { kDone = 0, kFailed = 1, kBadInput = 2, kInterrupted = 130 };

struct Arguments {
  Settings flags;
  std::vector<std::string> words;  ///< what is not a flag

  bool has(std::string_view key) const {
    return std::ranges::any_of(flags, [&](const Setting& flag) { return flag.key == key; });
  }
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
Command largest_command();
Command at_command();
Command map_command();
Command recover_command();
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

/// "--seed", or "-n"
std::string flag_text(const Key& key);

Arguments parse_arguments(const Command& command, std::vector<std::string> arguments);

std::string help_text(const Command& command);

}  // namespace slimelab::host
