// Other processes, and this one as a child.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/context.hpp"

namespace slimelab::host {

/// It is killed, if need be, when this is destroyed.
class Process {
 public:
  struct Passed {
    int ours, theirs;
  };

  /// Starts a program from the path, and gives it some of our descriptors. With `has_own_group`, it
  /// has no input, gets no signal from the terminal, and its children end with it. Throws
  /// std::system_error.
  Process(std::vector<std::string> words, const std::vector<Passed>& descriptors,
          bool has_own_group = false);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { end(); }

  struct Ending {
    std::optional<int> status{};  ///< if it has left by itself
    std::string signal{};         ///< otherwise, such as "SIGSEGV (Segmentation fault)"
    bool was_asked_to = false;    ///< by SIGTERM or SIGKILL
    bool was_killed_here = false;
  };

  /// Gives it so long to leave by itself.
  const Ending& end(double seconds = 0.2);

 private:
  int pid_ = 0;
  bool has_own_group_;
  Ending ending_;
};

struct ProgramResult {
  bool has_succeeded = false;
  std::string output;  ///< the end of both its streams, or why it could not be started
};

/// Runs a program to its end, with no shell. Throws Interrupted.
ProgramResult run_program(std::vector<std::string> words, const Context& context);

/// Leads standard output into a pipe.
class OutputTrap {
 public:
  OutputTrap();

  /// The first line that was printed since the last call, if anything was.
  std::optional<std::string> caught() const;

 private:
  int pipe_;
};

/// Ends this process, even from inside a plugin's call, once its parent hangs up that socket or
/// dies.
void end_with_parent(int socket);

[[noreturn]] void end_at_once();

}  // namespace slimelab::host
