// The back end that every plugin runs in unless the user asks otherwise: a process behind a socket.
#include "workers/process_worker.hpp"

#include <fmt/format.h>

#include <array>

#include "os/frame_socket.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "plugin/wire.hpp"
#include "workers/worker.hpp"

namespace slimelab::host {
namespace {

class ProcessWorker : public Worker {
 public:
  ProcessWorker(int ours, const Descriptor& theirs, std::vector<std::string> words)
      : socket_(ours), process_(std::move(words), {{theirs.fd(), kWorkerSocket}}) {
    socket_.set_time_limit(kDefaultTimeLimit);
  }

  ~ProcessWorker() override { socket_.hang_up(); }

  void send(const Request& request) override {
    if (const auto* assignment = std::get_if<Assignment>(&request))
      socket_.set_time_limit(assignment->time_limit + 1);
    socket_.send(encode(request));
  }

  int fd() const override { return socket_.fd(); }

  std::optional<Reply> take() override {
    if (!wait_to_read(std::array{fd()}, 0)) return std::nullopt;
    const auto frame = socket_.receive();
    return frame ? decode_reply(*frame) : Failure{cause_of_end()};
  }

 private:
  std::string cause_of_end() {
    socket_.hang_up();
    const Process::Ending& ending = process_.end();
    if (ending.status) return fmt::format("ended its worker by exit({})", *ending.status);
    if (ending.was_killed_here) return "hangs: its worker stopped in the middle of a message";
    return (ending.was_asked_to ? "its worker was ended by signal " : "crashed with signal ") +
           ending.signal;
  }

  FrameSocket socket_;
  Process process_;
};

}  // namespace

std::unique_ptr<Worker> start_process_worker(OnTermination on_termination) {
  std::vector<std::string> words = {installation_root() / "bin/slimelab-worker"};
  if (on_termination == OnTermination::kWaitForHost) words.emplace_back(kWaitForHostArgument);
  const auto [ours, theirs] = FrameSocket::new_pair();
  return std::make_unique<ProcessWorker>(ours, Descriptor(theirs), std::move(words));
}

}  // namespace slimelab::host
