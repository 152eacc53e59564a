// Runs another program, such as git or cmake, with no shell in between.
#pragma once

#include <string>
#include <vector>

#include "base/context.hpp"

namespace slimelab::host {

struct ProgramResult {
  bool has_succeeded = false;
  std::string output;  ///< the end of standard output and standard error, or why it did not start
};

/// The first word is looked up on the PATH. An interruption ends the program.
ProgramResult run_program(std::vector<std::string> words, const Context& context);

}  // namespace slimelab::host
