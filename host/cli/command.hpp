// The commands, and their arguments. A command does its work through a Lab.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "experiment/commands.hpp"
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

/// What the command line adds to a Command.
struct Handler {
  const char* name;
  int (*run)(const Arguments&);
  const char* example;
  const char* common = "";  ///< the flags that its help shows first
};

const Handler& handler_of(const Command& command);

// The handlers that need no Lab.
int show_plugins(const Arguments& arguments);
int write_new_plugin(const Arguments& arguments);
int print_completion(const Arguments& arguments);

Arguments parse_arguments(const Command& command, std::vector<std::string> arguments);

// help.cpp
std::string overview();
std::string help_text(const Command& command);
std::string man_page();

}  // namespace slimelab::host
