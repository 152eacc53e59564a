// The host's own errors, beside those that leave the library.
#pragma once

#include <stdexcept>
#include <string>

#include "slimelab/lab/errors.hpp"

namespace slimelab::host {

/// Where the user wrote something: a file and a line, or a flag.
struct SourceLocation {
  std::string source{};
  int line = 0;

  std::string prefix() const {
    if (source.empty()) return "";
    return source + (line > 0 ? ":" + std::to_string(line) : "") + ": ";
  }
};

/// Bad input whose message starts with where it was written.
struct BadInputAt : BadInput {
  BadInputAt(const SourceLocation& location, const std::string& cause)
      : BadInput(location.prefix() + cause) {}
};

/// A plugin crashed, hung or reported a failure. It costs that scanner's result and nothing else.
struct ScannerError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The time of --stop-after is up. It ends a search as Interrupted does, but not the experiment.
struct OutOfTime : std::runtime_error {
  OutOfTime() : std::runtime_error("the time is up") {}
};

/// A scanner cannot run on this machine.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The same, though its device is there: the user may be able to mend this.
struct Unusable : Unavailable {
  using Unavailable::Unavailable;
};

}  // namespace slimelab::host
