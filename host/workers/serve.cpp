#include "workers/serve.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "base/files.hpp"
#include "base/text.hpp"
#include "workers/frame_socket.hpp"
#include "workers/scan_threads.hpp"

namespace slimelab::host {
namespace {

class Worker {
 public:
  /// `printed` is the pipe that standard output leads to, or -1 inside the host.
  Worker(int socket, int printed) : socket_(socket), printed_(printed) {}

  void serve() {
    constexpr int kTickMilliseconds = 100;
    for (Stopwatch tick;;) {
      if (socket_.ready(kTickMilliseconds)) {
        const auto frame = socket_.receive();
        if (!frame) return;
        handle(unpack(*frame));
      }
      if (tick.seconds() * 1000 < kTickMilliseconds) continue;
      tick.restart();
      watch_for_hangs(kTickMilliseconds / 1000.0);  // in ticks, so that Ctrl-Z makes no part late
    }
  }

 private:
  void handle(const Json& request) {
    try {
      const std::string verb = request.at("do");
      if (verb == "describe") send(library(request).info());
      if (verb == "devices") send(library(request).devices());
      if (verb == "plan") send(library(request).plan(request.at("query"), request.at("options")));
      if (verb == "open") send(open(request));
      if (verb == "prepare") send(prepare(request));
      if (verb == "run") lanes_->enqueue(request);
      if (verb == "raise") lanes_->raise_threshold(request.at("threshold"));
    } catch (const std::exception&) {
      send(current_error_message());
    }
  }

  const Library& library(const Json& request) {
    const std::string file = request.at("library");
    return libraries_.try_emplace(file, file).first->second;
  }

  Json open(const Json& request) {
    opened_ = &library(request);
    options_ = request.at("options");
    time_limit_ = request.at("limit");
    const Devices devices = opened_->devices();
    // Under MPI, `gpu` is the rank's number on its machine, and ranks may outnumber the GPUs.
    const uint32_t device_index = request.at("gpu").get<uint32_t>() % devices.count;
    lanes_.emplace(*opened_, options_, request.at("threads"), device_index,
                   [this](const Json& message) { send(message); });
    return {{"hash", hash_of(read_file(request.at("library").get<std::string>(), SIZE_MAX))},
            {"hardware", devices.names}};
  }

  Json prepare(const Json& request) {
    Query query = request.at("query");
    const uint64_t parts = opened_->plan(query, options_).parts;
    return {{"parts", parts},
            {"lanes", lanes_->prepare(std::move(query), parts, request.at("sample"))}};
  }

  void watch_for_hangs(double seconds_passed) {
    if (!lanes_ || printed_ < 0) return;
    if (const auto part = lanes_->overdue_part(seconds_passed, time_limit_)) {
      send(failure_message(
          fmt::format("hangs: part {} ran past the time limit of {} s, which --time-limit sets",
                      *part, time_limit_)));
    }
  }

  std::string printed_text() const {
    if (printed_ < 0) return "";
    std::cout.flush();
    std::fflush(stdout);
    std::string text(1 << 16, '\0');
    text.resize(std::max<ssize_t>(read(printed_, text.data(), text.size()), 0));
    return text;
  }

  void send(const Json& message) {
    const std::scoped_lock lock(send_mutex_);
    const std::string text = printed_text();
    if (text.empty()) return socket_.send(pack(message));
    socket_.send(pack(failure_message(
        fmt::format("printed {} to standard output, which is for results; use standard error",
                    in_quotes(text.substr(0, text.find('\n')))))));
  }

  FrameSocket socket_;
  int printed_;
  std::mutex send_mutex_;
  std::map<std::string, Library> libraries_;
  const Library* opened_ = nullptr;
  OptionValues options_;
  double time_limit_ = 0;
  std::optional<ScanThreads> lanes_;
};

}  // namespace

void run_worker_process() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGINT, SIG_IGN);  // the host decides what Ctrl-C means
  fcntl(kWorkerSocket, F_SETFD, FD_CLOEXEC);
  std::array<int, 2> printed{};
  if (pipe2(printed.data(), O_NONBLOCK | O_CLOEXEC) != 0) _exit(kFailed);
  dup2(printed[1], STDOUT_FILENO);

  Worker worker(kWorkerSocket, printed[0]);
  worker.serve();
  _exit(kDone);  // without waiting for parts that are still running
}

void run_worker_thread(int socket) {
  Worker(socket, -1).serve();
}

}  // namespace slimelab::host
