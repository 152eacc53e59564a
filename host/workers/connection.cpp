#include "workers/connection.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "base/console.hpp"
#include "base/files.hpp"
#include "base/stopwatch.hpp"
#include "workers/frame_socket.hpp"
#include "workers/serve.hpp"

namespace slimelab::host {
namespace {

using namespace std::chrono_literals;

class SocketLink : public WorkerConnection {
 public:
  explicit SocketLink(int socket) : socket_(socket) {}

  void send(const std::string& frame) override { socket_.send(frame); }
  int fd() const override { return socket_.fd(); }

  std::optional<std::string> take() override {
    if (!socket_.ready(0)) return std::nullopt;
    auto frame = socket_.receive();
    return frame ? std::move(frame) : pack(failure_message(cause_of_end()));
  }

 protected:
  virtual std::string cause_of_end() { return "its worker has stopped"; }
  FrameSocket socket_;
};

class ThreadLink : public SocketLink {
 public:
  ThreadLink(int ours, int theirs) : SocketLink(ours), thread_(run_worker_thread, theirs) {}
  ~ThreadLink() override {
    socket_.hang_up();
    thread_.join();
  }

 private:
  std::thread thread_;
};

class ProcessLink : public SocketLink {
 public:
  ProcessLink(int ours, int theirs) : SocketLink(ours) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs, kWorkerSocket);
    std::string program = program_file();
    std::string argument = kWorkerArgument;
    const std::array<char*, 3> arguments{program.data(), argument.data(), nullptr};
    const int error =
        posix_spawn(&pid_, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(theirs);
    if (error != 0)
      throw std::system_error(error, std::generic_category(), "cannot start a worker");
  }

  ~ProcessLink() override { end(); }

 private:
  /// Gives the worker a moment to leave by itself, and returns its wait status.
  int end() {
    socket_.hang_up();
    for (const Stopwatch watch; pid_ > 0; std::this_thread::sleep_for(100us)) {
      if (watch.seconds() > 0.2) kill(pid_, SIGKILL);
      if (waitpid(pid_, &status_, WNOHANG) != 0) pid_ = 0;
    }
    return status_;
  }

  std::string cause_of_end() override {
    const int status = end();
    if (WIFEXITED(status)) return fmt::format("ended its worker by exit({})", WEXITSTATUS(status));
    const int signal = WTERMSIG(status);
    return fmt::format(
        "{} signal SIG{} ({})",
        signal == SIGKILL || signal == SIGTERM ? "its worker was ended by" : "crashed with",
        sigabbrev_np(signal) ? sigabbrev_np(signal) : "RT", strsignal(signal));
  }

  pid_t pid_ = 0;
  int status_ = 0;
};

}  // namespace

std::optional<Json> WorkerConnection::receive() {
  const auto frame = take();
  check_interrupt();  // the signal that ends a worker may be meant for us all
  if (!frame) return std::nullopt;
  Json message = unpack(*frame);
  if (message.contains("error")) message["text"] = message.at("text").get<std::string>() + where();
  throw_if_error(message);
  return message;
}

Json WorkerConnection::await(double limit) {
  for (double waited = 0; waited < limit;) {
    if (auto message = receive()) return std::move(*message);
    const Stopwatch watch;
    wait_for_any(std::array<WorkerConnection*, 1>{this});
    waited += std::min(watch.seconds(), 0.2);  // Ctrl-Z stops the worker too
  }
  throw ScannerError(
      fmt::format("hangs: no answer within the time limit of {} s{}", limit, where()));
}

std::unique_ptr<WorkerConnection> start_worker(bool in_process) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  }
  if (in_process) return std::make_unique<ThreadLink>(ends[0], ends[1]);
  return std::make_unique<ProcessLink>(ends[0], ends[1]);
}

void wait_for_any(std::span<WorkerConnection* const> links, bool briefly) {
  std::vector<pollfd> watched;
  for (const WorkerConnection* link : links) {
    if (link->fd() >= 0) watched.push_back({link->fd(), POLLIN, 0});
  }
  const timespec longest{0, briefly || watched.size() < links.size() ? 900'000 : 100'000'000};
  ppoll(watched.data(), watched.size(), &longest, nullptr);
}

}  // namespace slimelab::host
