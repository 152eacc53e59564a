// The ways in which a command can end early, and the exit status of each.
#pragma once

#include <stdexcept>
#include <string>

namespace slimelab::host {

enum ExitStatus { kDone = 0, kFailed = 1, kBadInput = 2, kInterrupted = 130 };

/// Where the user wrote something: a file and a line, or a flag.
struct SourceLocation {
  std::string source{};
  int line = 0;

  std::string prefix() const {
    if (source.empty()) return "";
    return source + (line > 0 ? ":" + std::to_string(line) : "") + ": ";
  }
};

struct BadInput : std::runtime_error {
  explicit BadInput(const std::string& cause) : std::runtime_error(cause) {}
  BadInput(const SourceLocation& location, const std::string& cause)
      : std::runtime_error(location.prefix() + cause) {}
};

/// A plugin crashed, hung or reported a failure. It costs that scanner's row and nothing else.
struct ScannerError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A scanner cannot run on this machine.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace slimelab::host
