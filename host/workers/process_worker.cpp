// The back end that every plugin runs in unless the user asks otherwise: a process behind a socket.
#include "workers/process_worker.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "base/stopwatch.hpp"
#include "os/frame_socket.hpp"
#include "os/system.hpp"
#include "plugin/wire.hpp"
#include "workers/worker.hpp"

namespace slimelab::host {
namespace {

class ProcessWorker : public Worker {
 public:
  ProcessWorker(int ours, int theirs, OnTermination on_termination) : socket_(ours) {
    socket_.set_time_limit(kDefaultTimeLimit);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs, kWorkerSocket);
    std::string program = installation_root() / "bin/slimelab-worker";
    std::string argument = kWaitForHostArgument;
    const std::array<char*, 3> arguments{
        program.data(), on_termination == OnTermination::kEnd ? nullptr : argument.data(), nullptr};
    const int error =
        posix_spawn(&pid_, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(theirs);
    if (error != 0)
      throw std::system_error(error, std::generic_category(), "cannot start " + program);
  }

  ~ProcessWorker() override { end(); }

  void send(const Request& request) override {
    if (const auto* assignment = std::get_if<Assignment>(&request))
      socket_.set_time_limit(assignment->time_limit + 1);
    socket_.send(encode(request));
  }

  int fd() const override { return socket_.fd(); }

  std::optional<Reply> take() override {
    if (!socket_.ready(0)) return std::nullopt;
    const auto frame = socket_.receive();
    return frame ? decode_reply(*frame) : Failure{cause_of_end()};
  }

 private:
  /// Gives the worker a moment to leave by itself, and returns its wait status.
  int end() {
    socket_.hang_up();
    for (const Stopwatch watch; pid_ > 0;
         std::this_thread::sleep_for(std::chrono::microseconds(100))) {
      if (waitpid(pid_, &status_, WNOHANG) != 0) {
        pid_ = 0;
      } else if (watch.seconds() > 0.2) {
        was_killed_ = kill(pid_, SIGKILL) == 0;
      }
    }
    return status_;
  }

  std::string cause_of_end() {
    const int status = end();
    if (WIFEXITED(status)) return fmt::format("ended its worker by exit({})", WEXITSTATUS(status));
    const int signal = WTERMSIG(status);
    if (was_killed_ && signal == SIGKILL)
      return "hangs: its worker stopped in the middle of a message";
    return fmt::format(
        "{} signal SIG{} ({})",
        signal == SIGKILL || signal == SIGTERM ? "its worker was ended by" : "crashed with",
        sigabbrev_np(signal) ? sigabbrev_np(signal) : "RT", strsignal(signal));
  }

  FrameSocket socket_;
  pid_t pid_ = 0;
  int status_ = 0;
  bool was_killed_ = false;
};

}  // namespace

std::unique_ptr<Worker> start_process_worker(OnTermination on_termination) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  }
  return std::make_unique<ProcessWorker>(ends[0], ends[1], on_termination);
}

}  // namespace slimelab::host
