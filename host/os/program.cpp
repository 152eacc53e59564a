#include "os/program.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

namespace slimelab::host {
namespace {

constexpr size_t kMostOutput = 1 << 16;

/// In a process group of its own, so that its children can be ended with it. Returns an errno.
int spawn_writing_to(int fd, std::vector<std::string>& words, pid_t& pid) {
  std::vector<char*> arguments(words.size() + 1);
  for (size_t index = 0; index < words.size(); ++index) arguments[index] = words[index].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, fd, stream);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error =
      posix_spawnp(&pid, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

ProgramResult run_program(std::vector<std::string> words, const Context& context) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  pid_t pid = 0;
  const int error = spawn_writing_to(ends[1], words, pid);
  close(ends[1]);

  ProgramResult result;
  std::array<char, 4096> block;
  bool is_stopped = false;
  for (pollfd watched{ends[0], POLLIN, 0}; !is_stopped;
       is_stopped = context.stop_requested && context.stop_requested()) {
    if (poll(&watched, 1, 50) <= 0) continue;
    const ssize_t size = TEMP_FAILURE_RETRY(read(ends[0], block.data(), block.size()));
    if (size <= 0) break;
    result.output.append(block.data(), size);
    if (result.output.size() > kMostOutput) result.output.erase(0, kMostOutput / 2);
  }
  close(ends[0]);
  if (error != 0) return {false, "cannot start " + words[0] + ": " + std::strerror(error)};

  if (is_stopped) kill(-pid, SIGKILL);
  int status = 1;
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  if (is_stopped) throw Interrupted();
  result.has_succeeded = status == 0;
  return result;
}

}  // namespace slimelab::host
