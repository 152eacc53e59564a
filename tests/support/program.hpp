// Drives the real program, as a user at a shell would.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace slimelab::test {

namespace fs = std::filesystem;

struct Ended {
  int status = 0;  ///< 128 plus the signal, if one ended it
  std::string out, err;

  std::string all() const { return out + err; }

  /// The lines of CSV on standard output, without the header, cut to their first columns.
  std::vector<std::string> rows(int columns = 4) const;
};

/// A command that is still running. It is killed if it is dropped.
class Running {
 public:
  Running(pid_t pid, fs::path logs) : pid_(pid), logs_(std::move(logs)) {}
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running();

  void signal(int number) const;
  std::vector<pid_t> children() const;
  Ended wait();

  /// Presses Ctrl-C once the workers have had half a second of CPU time, however busy the machine.
  Ended interrupt_under_way();

 private:
  pid_t pid_;
  fs::path logs_;
};

/// A temporary folder in which bash commands run, with the program on their PATH. In them,
/// $PLUGINS is the folder of the test plugins and $SOURCE the checkout. They share an
/// $XDG_CACHE_HOME, which is empty at first.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  fs::path path(const std::string& name = "") const { return top_ / "work" / name; }
  void write(const std::string& name, const std::string& bytes) const;
  std::string read(const std::string& name) const;

  /// Replaces the first `from` in a file, which must have one.
  void edit(const std::string& name, const std::string& from, const std::string& to) const;

  /// Begin the command with `exec` if signals are to reach the program.
  Running start(const std::string& command);
  Ended shell(const std::string& command) { return start(command).wait(); }

  /// The same for "slimelab ARGUMENTS".
  Ended run(const std::string& arguments) { return shell("exec slimelab " + arguments); }

 private:
  fs::path top_;
  int started_ = 0;
};

/// The start of a shell command that limits the memory of each process after it.
std::string memory_cap(int megabytes);

/// Polls until `condition` holds. Returns false if it has not after a minute.
bool eventually(const std::function<bool()>& condition);

}  // namespace slimelab::test
