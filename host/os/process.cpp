#include "os/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <iostream>
#include <system_error>
#include <thread>

#include "base/stopwatch.hpp"
#include "os/frame_socket.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kMostOutput = 1 << 16;

std::array<int, 2> new_pipe(int flags) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | flags) == 0) return ends;
  throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
}

}  // namespace

Process::Process(std::vector<std::string> words, const std::vector<Passed>& descriptors,
                 bool has_own_group)
    : has_own_group_(has_own_group) {
  std::vector<char*> arguments(words.size() + 1);
  for (size_t index = 0; index < words.size(); ++index) arguments[index] = words[index].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (has_own_group)
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const auto& [ours, theirs] : descriptors)
    posix_spawn_file_actions_adddup2(&actions, ours, theirs);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (has_own_group) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error =
      posix_spawnp(&pid_, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start " + words[0]);
}

const Process::Ending& Process::end(double seconds) {
  if (pid_ == 0) return ending_;
  int status = 0;
  for (const Stopwatch watch; waitpid(pid_, &status, WNOHANG) == 0;
       std::this_thread::sleep_for(std::chrono::microseconds(100))) {
    if (watch.seconds() > seconds)
      ending_.was_killed_here = kill(has_own_group_ ? -pid_ : pid_, SIGKILL) == 0;
  }
  pid_ = 0;
  if (WIFEXITED(status)) return ending_ = {WEXITSTATUS(status)};
  const int signal = WTERMSIG(status);
  return ending_ = {std::nullopt,
                    fmt::format("SIG{} ({})", sigabbrev_np(signal) ? sigabbrev_np(signal) : "RT",
                                strsignal(signal)),
                    signal == SIGKILL || signal == SIGTERM,
                    ending_.was_killed_here && signal == SIGKILL};
}

ProgramResult run_program(std::vector<std::string> words, const Context& context) try {
  const std::array<int, 2> ends = new_pipe(0);
  const Descriptor reading(ends[0]);
  std::optional<Descriptor> writing(ends[1]);
  Process process(std::move(words), {{ends[1], STDOUT_FILENO}, {ends[1], STDERR_FILENO}}, true);
  writing.reset();

  ProgramResult result;
  std::array<char, 4096> block;
  for (ssize_t size = 1; size > 0; check_interrupt(context)) {
    if (!wait_to_read({&ends[0], 1}, 0.05)) continue;
    size = TEMP_FAILURE_RETRY(read(ends[0], block.data(), block.size()));
    result.output.append(block.data(), std::max<ssize_t>(size, 0));
    if (result.output.size() > kMostOutput) result.output.erase(0, kMostOutput / 2);
  }
  result.has_succeeded = process.end(INFINITY).status == 0;
  return result;
} catch (const std::system_error& error) {
  return {false, error.what()};
}

OutputTrap::OutputTrap() {
  const std::array<int, 2> ends = new_pipe(O_NONBLOCK);
  dup2(ends[1], STDOUT_FILENO);
  pipe_ = ends[0];
}

std::optional<std::string> OutputTrap::caught() const {
  std::cout.flush();
  std::fflush(stdout);
  std::array<char, kMostOutput> buffer;
  const ssize_t size = read(pipe_, buffer.data(), buffer.size());
  if (size <= 0) return std::nullopt;
  const std::string_view text(buffer.data(), size);
  return std::string(text.substr(0, text.find('\n')));
}

// A child that the parent has forked may keep the socket open, so the parent itself is watched too.
void end_with_parent(int socket) {
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  std::thread([socket, parent = getppid()] {
    constexpr int kMilliseconds = 500;
    for (pollfd watched{socket, POLLRDHUP, 0};
         poll(&watched, 1, kMilliseconds) <= 0 && getppid() == parent;) {
    }
    end_at_once();
  }).detach();
}

void end_at_once() {
  _exit(0);
}

}  // namespace slimelab::host
