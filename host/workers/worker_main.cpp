// bin/slimelab-worker: serves shared libraries, in a process that one of them may crash.
#include <iostream>

#include "os/frame_socket.hpp"
#include "workers/plugin_sources.hpp"
#include "workers/server.hpp"
#include "workers/worker.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace slimelab::host;
  if (!FrameSocket::is_one(kWorkerSocket)) {
    std::cerr << "slimelab starts this program to run its plugins. Run slimelab itself.\n";
    return 2;
  }
  serve_host(argc > 1 ? argv[1] : "", load_plugin);
}
