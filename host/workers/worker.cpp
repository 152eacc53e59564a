#include "workers/worker.hpp"

#include <fmt/format.h>

#include <array>

#include "base/stopwatch.hpp"
#include "os/frame_socket.hpp"

namespace slimelab::host {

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

}  // namespace slimelab::host
