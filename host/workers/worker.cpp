#include "workers/worker.hpp"

#include <fmt/format.h>

#include <array>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "base/stopwatch.hpp"
#include "os/frame_socket.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "workers/plugin_sources.hpp"
#include "workers/server.hpp"

namespace slimelab::host {
namespace {

// The back end that needs no bytes: requests are calls, and replies wait in a queue.

class LocalWorker : public Worker {
 public:
  ~LocalWorker() override {
    const std::scoped_lock lock(mutex_);
    is_ending_ = true;
    has_room_.notify_all();
  }

  void send(const Request& request) override { server_.handle(request); }
  int fd() const override { return count_.fd(); }

  std::optional<Reply> take() override {
    const std::scoped_lock lock(mutex_);
    if (!count_.try_to_lower()) return std::nullopt;
    Reply reply = std::move(replies_.front());
    replies_.pop_front();
    has_room_.notify_one();
    return reply;
  }

 private:
  static constexpr size_t kMostWaiting = 8;

  /// Makes the scan threads wait while the host is behind with their hits.
  void push(Reply reply) {
    std::unique_lock lock(mutex_);
    if (std::holds_alternative<BatchHits>(reply))
      has_room_.wait(lock, [this] { return is_ending_ || replies_.size() < kMostWaiting; });
    if (is_ending_) return;
    replies_.push_back(std::move(reply));
    count_.raise();
  }

  Semaphore count_;
  std::mutex mutex_;
  std::condition_variable has_room_;
  std::deque<Reply> replies_;
  bool is_ending_ = false;
  PluginServer server_{load_plugin,
                       [this](Reply reply) { push(std::move(reply)); }};  ///< its threads end first
};

// The back end that every plugin runs in unless the user asks otherwise: a process behind a socket.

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

std::optional<Reply> Worker::poll(const Context& context) {
  std::optional<Reply> reply = take();
  check_interrupt(context);  // the signal that ends a worker may be meant for us all
  const auto* failure = reply ? std::get_if<Failure>(&*reply) : nullptr;
  if (failure == nullptr) return reply;
  const std::string text = failure->text + where();
  switch (failure->kind) {
    case Failure::Kind::kDeclined: throw Declined(text);
    case Failure::Kind::kNoDevice: throw NoDevice(text);
    case Failure::Kind::kBadOption: throw BadOption(text);
    case Failure::Kind::kBadInput: throw BadInput(text);
    default: throw ScannerError(text);
  }
}

Reply Worker::await_any(double limit, const Context& context) {
  for (double waited = 0; waited < limit;) {
    if (waited > 0 || !linger_on(fd())) waited += wait_for_any(std::array{this});
    auto reply = poll(context);
    if (reply && !std::holds_alternative<Heartbeat>(*reply)) return std::move(*reply);
  }
  throw hang(limit);
}

ScannerError Worker::hang(double limit) const {
  return ScannerError{
      fmt::format("hangs: no answer within the time limit of {} s{}", limit, where())};
}

bool Worker::is_alive() {
  std::optional<Reply> reply = take();
  while (reply && std::holds_alternative<Heartbeat>(*reply)) reply = take();
  return !reply;
}

double wait_for_any(std::span<Worker* const> workers, bool briefly) {
  std::vector<int> watched;
  for (const Worker* worker : workers) {
    if (worker->fd() >= 0) watched.push_back(worker->fd());
  }
  const Stopwatch watch;
  wait_to_read(watched, briefly || watched.size() < workers.size() ? 9e-4 : 0.1);
  return std::min(watch.seconds(), 0.2);
}

std::unique_ptr<Worker> start_worker(const fs::path& plugin, bool in_process,
                                     OnTermination on_termination) {
  const PluginSource& source = source_of(plugin);
  if (in_process && !source.is_script) return std::make_unique<LocalWorker>();
  std::vector<std::string> words = {installation_root() / source.worker};
  if (source.is_script && !fs::exists(words[0]))
    throw NoDevice("slimelab was built without its Python package, which runs such scanners");
  if (on_termination == OnTermination::kWaitForHost) words.emplace_back(kWaitForHostArgument);
  const auto [ours, theirs] = FrameSocket::new_pair();
  return std::make_unique<ProcessWorker>(ours, Descriptor(theirs), std::move(words));
}

}  // namespace slimelab::host
