// bin/slimelab-worker: a Server behind a socket, in a process that a plugin may crash.
#include <fmt/format.h>

#include <iostream>
#include <utility>

#include "base/text.hpp"
#include "os/frame_socket.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "os/terminal.hpp"
#include "plugin/messages.hpp"
#include "workers/server.hpp"
#include "workers/worker.hpp"

namespace slimelab::host {
namespace {

[[noreturn]] void serve_host() {
  end_with_parent(kWorkerSocket);
  const FrameSocket socket(kWorkerSocket);
  const OutputTrap output;  // the host's results may go there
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
  bool has_planned = false;
  for (Stopwatch tick;;) {
    if ((std::exchange(has_planned, false) && linger_on(kWorkerSocket)) ||
        wait_to_read({&kWorkerSocket, 1}, kTickMilliseconds / 1000.0)) {
      const auto frame = socket.receive();
      if (!frame) end_at_once();  // without waiting for parts that are still running
      const Request request = decode_request(*frame);
      server.handle(request);
      has_planned = std::holds_alternative<AskPlan>(request);
    }
    if (tick.seconds() * 1000 < kTickMilliseconds) continue;
    tick.restart();
    server.watch_for_hangs(kTickMilliseconds / 1000.0);  // in ticks, so Ctrl-Z makes no part late
  }
}

}  // namespace
}  // namespace slimelab::host

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace slimelab::host;
  if (!FrameSocket::is_one(kWorkerSocket)) {
    std::cerr << "slimelab starts this program to run its plugins. Run slimelab itself.\n";
    return 2;
  }
  keep_freed_memory();
  ignore_interrupts(argc > 1 &&
                    std::string_view(argv[1]) == kWaitForHostArgument);  // the host decides
  serve_host();
}
