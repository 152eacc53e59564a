// bin/slimelab-worker: a Server behind a socket, in a process that a plugin may crash.
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <iostream>

#include "base/text.hpp"
#include "os/frame_socket.hpp"
#include "os/system.hpp"
#include "plugin/wire.hpp"
#include "workers/process_worker.hpp"
#include "workers/server.hpp"

namespace slimelab::host {
namespace {

/// Leads standard output into a pipe, since the host's results may go there.
class OutputTrap {
 public:
  OutputTrap() {
    if (pipe2(ends_.data(), O_NONBLOCK | O_CLOEXEC) != 0) _exit(1);
    dup2(ends_[1], STDOUT_FILENO);
  }

  /// The first line that was printed since the last call, if anything was.
  std::optional<std::string> caught() {
    std::cout.flush();
    std::fflush(stdout);
    const ssize_t size = read(ends_[0], buffer_.data(), buffer_.size());
    if (size <= 0) return std::nullopt;
    const std::string_view text(buffer_.data(), size);
    return std::string(text.substr(0, text.find('\n')));
  }

 private:
  std::array<int, 2> ends_{};
  std::array<char, 1 << 16> buffer_{};
};

/// Ends the process, even from inside a plugin's call, once the host hangs up or dies. A child that
/// the host has forked may keep the socket open, so the host itself is watched too.
void end_with(pid_t host) {
  constexpr int kMilliseconds = 500;
  pollfd socket{kWorkerSocket, POLLRDHUP, 0};
  while (poll(&socket, 1, kMilliseconds) <= 0 && getppid() == host) {
  }
  _exit(0);
}

[[noreturn]] void serve_host() {
  fcntl(kWorkerSocket, F_SETFD, FD_CLOEXEC);
  std::thread(end_with, getppid()).detach();
  const FrameSocket socket(kWorkerSocket);
  OutputTrap output;
  std::mutex sending;
  Server server([&](Reply reply) {
    const std::scoped_lock lock(sending);
    if (const auto line = output.caught()) {
      reply = Failure{
          fmt::format("printed {} to standard output, which is for results; use standard error",
                      in_quotes(*line))};
    }
    socket.send(encode(reply));
  });

  constexpr int kTickMilliseconds = 100;
  for (Stopwatch tick;;) {
    if (socket.ready(kTickMilliseconds)) {
      const auto frame = socket.receive();
      if (!frame) _exit(0);  // without waiting for parts that are still running
      const Request request = decode_request(*frame);
      server.handle(request);
      if (std::holds_alternative<AskPlan>(request)) linger_on(kWorkerSocket);
    }
    if (tick.seconds() * 1000 < kTickMilliseconds) continue;
    tick.restart();
    server.watch_for_hangs(kTickMilliseconds / 1000.0);  // in ticks, so Ctrl-Z makes no part late
  }
}

bool has_host() {
  int domain = 0;
  socklen_t size = sizeof domain;
  return getsockopt(kWorkerSocket, SOL_SOCKET, SO_DOMAIN, &domain, &size) == 0 && domain == AF_UNIX;
}

}  // namespace
}  // namespace slimelab::host

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace slimelab::host;
  if (!has_host()) {
    std::cerr << "slimelab starts this program to run its plugins. Run slimelab itself.\n";
    return 2;
  }
  keep_freed_memory();
  std::signal(SIGINT, SIG_IGN);  // the host decides what Ctrl-C means
  if (argc > 1 && std::string_view(argv[1]) == kWaitForHostArgument) std::signal(SIGTERM, SIG_IGN);
  serve_host();
}
